'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { binaryInUse } = require('../../../support/binary');
const { ROOT } = require('../../../support/child');
const { SPY, runForJson, runWithSpy, skipWithoutAddon } = require('./run');

const REGISTERED = { flags: ['--require', 'aesni/register'] };

describe('aesni/register', () => {
  before(skipWithoutAddon);

  function whoServes() {
    const { createCipheriv, createDecipheriv } = require('node:crypto');
    return [createCipheriv, createDecipheriv].map((create) => spy.servedBy(create));
  }

  it('is needed for node:crypto to reach the addon', () => {
    assert.deepEqual(runWithSpy(whoServes, { flags: ['--require', 'aesni'] }), [
      'openssl',
      'openssl',
    ]);
  });

  for (const flag of ['--require', '--import']) {
    it(`works with ${flag}`, () => {
      assert.deepEqual(runWithSpy(whoServes, { flags: [flag, 'aesni/register'] }), [
        'addon',
        'addon',
      ]);
    });

    it(`works with ${flag}, for the named imports of an ES module`, () => {
      const source = `import { createCipheriv } from 'crypto'; console.log(JSON.stringify(spy.servedBy(createCipheriv)))`;
      assert.equal(
        runForJson([
          '--require',
          SPY,
          flag,
          'aesni/register',
          '--input-type=module',
          '--eval',
          source,
        ]),
        'addon',
      );
    });
  }

  it('updates names that were imported before it', () => {
    const source = `
      import { createCipheriv, createDecipheriv } from 'node:crypto';
      const before = spy.servedBy(createCipheriv);
      await import('aesni/register');
      console.log(JSON.stringify([before, spy.servedBy(createCipheriv), spy.servedBy(createDecipheriv)]));`;
    assert.deepEqual(runForJson(['--require', SPY, '--input-type=module', '--eval', source]), [
      'openssl',
      'addon',
      'addon',
    ]);
  });

  it('changes two functions, and no attribute of any property', () => {
    const changes = runWithSpy(() => {
      const crypto = require('node:crypto');
      const before = Object.getOwnPropertyDescriptors(crypto);
      require('aesni/register');
      return Object.entries(Object.getOwnPropertyDescriptors(crypto)).flatMap(([name, after]) =>
        Object.keys(after)
          .filter((field) => after[field] !== before[name]?.[field])
          .map((field) => `${name}.${field}`),
      );
    });
    assert.deepEqual(changes.sort(), ['createCipheriv.value', 'createDecipheriv.value']);
  });

  it('gives instances of the classes of node:crypto, with or without `new`', () => {
    const found = runWithSpy(() => {
      const crypto = require('node:crypto');
      const args = ['aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)];
      return ['Cipheriv', 'Decipheriv'].map((name) => {
        const create = crypto[`create${name}`];
        return [
          create(...args) instanceof crypto[name],
          new create(...args) instanceof crypto[name],
          spy.servedBy((...given) => new create(...given)),
        ];
      });
    }, REGISTERED);
    assert.deepEqual(found, [
      [true, true, 'addon'],
      [true, true, 'addon'],
    ]);
  });

  it('leaves other ciphers to OpenSSL', () => {
    assert.equal(
      runWithSpy(
        () => spy.servedBy(require('node:crypto').createCipheriv, 'chacha20', 32),
        REGISTERED,
      ),
      'openssl',
    );
  });

  it('leaves AES to OpenSSL when the backend is node', () => {
    assert.deepEqual(runWithSpy(whoServes, { ...REGISTERED, env: { AESNI_BACKEND: 'node' } }), [
      'openssl',
      'openssl',
    ]);
  });

  it('throws the errors of node:crypto', () => {
    const errors = () =>
      [
        ['aes-128-ctr', 7],
        ['aes-128-ctr', 'short'],
        ['none', 'key'],
        [7, 'key'],
      ].map(([name, key]) => {
        try {
          return require('node:crypto').createCipheriv(name, key, Buffer.alloc(16));
        } catch ({ code, message }) {
          return [code, message];
        }
      });
    assert.deepEqual(runWithSpy(errors, REGISTERED), runWithSpy(errors));
  });

  it('keeps the same functions when it is loaded again', () => {
    const same = runWithSpy(async () => {
      const crypto = require('node:crypto');
      const first = { createCipheriv: crypto.createCipheriv, setFips: crypto.setFips };
      delete require.cache[require.resolve('aesni/register')];
      require('aesni/register');
      await import('aesni/register');
      return [
        crypto.createCipheriv === first.createCipheriv,
        crypto.setFips === first.setFips,
        crypto.createCipheriv === require('aesni').createCipheriv,
      ];
    }, REGISTERED);
    assert.deepEqual(same, [true, true, true]);
  });

  describe('with a second copy of the package', () => {
    let copy;
    before(() => {
      copy = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-copy-'));
      for (const name of ['lib', binaryInUse(), 'package.json']) {
        fs.cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true });
      }
    });
    after(() => fs.rmSync(copy, { recursive: true }));

    it('keeps the first, and both copies work', () => {
      const found = runWithSpy(
        (folder) => {
          const crypto = require('node:crypto');
          require(`${folder}/lib/register.js`);
          const creators = [crypto.createCipheriv, require(folder).createCipheriv];
          return {
            first: creators.map((create) => create === require('aesni').createCipheriv),
            aes: creators.map((create) => spy.servedBy(create)),
            other: creators.map((create) => spy.servedBy(create, 'chacha20', 32)),
          };
        },
        { ...REGISTERED, args: [copy] },
      );
      assert.deepEqual(found, {
        first: [true, false],
        aes: ['addon', 'addon'],
        other: ['openssl', 'openssl'],
      });
    });

    it('tells both of a change to FIPS mode', () => {
      const found = runWithSpy(
        (folder) => {
          const crypto = require('node:crypto');
          let fips = 0;
          Object.assign(crypto, {
            getFips: () => fips,
            setFips: (enabled) => {
              fips = Number(enabled);
            },
          });
          require('aesni/register');
          require(`${folder}/lib/register.js`);
          const whoServesEach = () =>
            ['aesni', folder].map((name) => spy.servedBy(require(name).createCipheriv));
          const before = whoServesEach();
          crypto.setFips(true);
          return [before, whoServesEach()];
        },
        { args: [copy] },
      );
      assert.deepEqual(found, [
        ['addon', 'addon'],
        ['openssl', 'openssl'],
      ]);
    });
  });
});
