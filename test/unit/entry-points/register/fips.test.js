'use strict';
// Stock builds of Node have no FIPS provider: the mode can be switched on, but OpenSSL then has no
// cipher to offer.

const assert = require('node:assert/strict');
const { runWithSpy, skipWithoutAddon } = require('./run');

describe('FIPS mode', () => {
  before(skipWithoutAddon);

  it('takes effect at once under aesni/register, on and off', () => {
    const { stock, registered } = runWithSpy(async () => {
      const crypto = require('node:crypto');
      const attempt = (create) => {
        try {
          return spy.servedBy(create);
        } catch ({ code }) {
          return code;
        }
      };
      const original = crypto.createCipheriv;
      require('aesni/register');
      const { setFips } = await import('node:crypto');
      const before = attempt(crypto.createCipheriv);
      setFips(true);
      const during = [crypto.createCipheriv, crypto.createDecipheriv].map(attempt);
      const stock = attempt(original);
      setFips(false);
      return { stock, registered: [before, ...during, attempt(crypto.createCipheriv)] };
    });
    assert.notEqual(stock, 'addon');
    assert.deepEqual(registered, ['addon', stock, stock, 'addon']);
  });

  it('is noticed by aesni/register when it began just before', () => {
    const served = runWithSpy(() => {
      const crypto = require('node:crypto');
      const before = spy.servedBy(require('aesni').createCipheriv);
      crypto.getFips = () => 1;
      require('aesni/register');
      return [before, spy.servedBy(crypto.createCipheriv)];
    });
    assert.deepEqual(served, ['addon', 'openssl']);
  });

  it('takes effect at once without aesni/register', () => {
    const served = runWithSpy(() => {
      const { createCipheriv } = require('aesni');
      const before = spy.servedBy(createCipheriv);
      require('node:crypto').getFips = () => 1;
      return [before, spy.servedBy(createCipheriv)];
    });
    assert.deepEqual(served, ['addon', 'openssl']);
  });

  it('is reported by info(), and hides the ciphers that the package adds', () => {
    const { info, listed, described } = runWithSpy(() => {
      const aesni = require('aesni');
      require('node:crypto').setFips(true);
      return {
        info: aesni.info(),
        listed: aesni.getCiphers().includes('aes-128-pcbc'),
        described: aesni.getCipherInfo('aes-128-pcbc') !== undefined,
      };
    });
    assert.equal(info.backend, 'node');
    assert.match(info.reason, /FIPS/);
    assert.deepEqual([listed, described], [false, false]);
  });
});
