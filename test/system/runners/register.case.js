'use strict';
// Run as several files. In Jest the first one's copy of the package serves the later ones, so the
// first leaves it unused.
/* global expect, jest */
const { Buffer } = require('node:buffer');
const crypto = require('node:crypto');
const { buffer: collect } = require('node:stream/consumers');

const SEEN = Symbol.for('an earlier test file');
const staysIdle = typeof jest !== 'undefined' && !crypto[SEEN];
crypto[SEEN] = true;

it('serves node:crypto', async () => {
  expect(Object.hasOwn(crypto, Symbol.for('aesni.originals'))).toBe(true);
  if (staysIdle) return;
  const [key, iv, data] = [32, 16, 4 << 20].map((size) => Buffer.alloc(size, 'aesni'));
  for (const name of ['aes-256-ctr', 'aes-256-cbc', 'aes-256-gcm']) {
    const openssl = new crypto.Cipheriv(name, key, iv);
    const expected = openssl.update(data);
    expect(crypto.createCipheriv(name, key, iv).update(data).equals(expected)).toBe(true);
    const stream = crypto.createCipheriv(name, key, iv, { async: true }).end(data);
    expect((await collect(stream)).equals(Buffer.concat([expected, openssl.final()]))).toBe(true);
  }
  expect(() => crypto.createCipheriv('aes-256-cbc', iv, iv)).toThrow('Invalid key length');
});
