'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const aesni = require('aesni');
const {
  assertEncryptsTo,
  assertReturnsLikeNode,
  assertThrowsLikeNode,
} = require('../../support/assertions');
const { UNKNOWN_CIPHER } = require('../../support/errors');
const { finish, sampleMessage } = require('../../support/messages');
const { describeCiphers, everyMode } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { referenceEncrypt } = require('../../support/reference');

// The last number of NIST's object identifier for a 128-bit key; each longer key adds 20.
const OID_ENDINGS = { ecb: 1, cbc: 2, ofb: 3, cfb: 4, wrap: 5, gcm: 6, ccm: 7, 'wrap-pad': 8 };

function aliasesOf({ name, mode, bits }) {
  const aliases = [name.toUpperCase(), name.replace('aes', 'Aes')];
  if (mode === 'cbc') aliases.push(`aes${bits}`, `AES${bits}`);
  if (mode.startsWith('wrap')) aliases.push(`aes${bits}-${mode}`);
  if (['gcm', 'ccm', 'wrap', 'wrap-pad'].includes(mode)) aliases.push(`id-aes${bits}-${mode}`);
  if (mode in OID_ENDINGS)
    aliases.push(`2.16.840.1.101.3.4.1.${OID_ENDINGS[mode] + (20 * (bits - 128)) / 64}`);
  return aliases;
}

describe('cipher names', () => {
  describeCiphers(everyMode, (cipher) => {
    it('has its aliases', () => {
      const message = sampleMessage(cipher);
      const expected = referenceEncrypt(message);
      for (const name of aliasesOf(cipher))
        assertEncryptsTo({ ...message, cipher: { ...cipher, name } }, expected);
    });
  });

  const UNKNOWN_NAMES = [
    '',
    'aes',
    'aes-128',
    'aes128-gcm',
    'aes-128-cfb128',
    'aes-192-xts',
    'aes-512-cbc',
    'constructor',
    '__proto__',
  ];
  for (const name of UNKNOWN_NAMES) {
    it(`do not include '${name}'`, () => {
      assert.throws(
        () => aesni.createCipheriv(name, Buffer.alloc(16), Buffer.alloc(16)),
        UNKNOWN_CIPHER,
      );
      assert.throws(
        () => aesni.createDecipheriv(name, Buffer.alloc(16), Buffer.alloc(16)),
        UNKNOWN_CIPHER,
      );
    });
  }
});

describe('ciphers that are not AES', () => {
  for (const name of ['chacha20', 'des-ede3-cbc', 'camellia-128-cbc']) {
    const { keyLength, ivLength } = crypto.getCipherInfo(name);
    const [key, iv, plaintext] = [keyLength, ivLength, 50].map((length) =>
      createRandom(name).bytes(length),
    );

    it(`${name} is made by node:crypto`, () => {
      const ciphertext = finish(crypto.createCipheriv(name, key, iv), plaintext);
      assert.ok(aesni.createCipheriv(name, key, iv) instanceof crypto.Cipheriv);
      assert.deepEqual(finish(aesni.createCipheriv(name, key, iv), plaintext), ciphertext);
      assert.deepEqual(finish(aesni.createDecipheriv(name, key, iv), ciphertext), plaintext);
    });

    it(`${name} works through the constructors`, () => {
      const ciphertext = finish(crypto.createCipheriv(name, key, iv), plaintext);
      assert.deepEqual(finish(new aesni.Cipheriv(name, key, iv), plaintext), ciphertext);
      assert.deepEqual(finish(new aesni.Decipheriv(name, key, iv), ciphertext), plaintext);
    });

    it(`${name} throws what node:crypto throws`, () => {
      assertThrowsLikeNode((api) => api.createCipheriv(name, key.subarray(1), iv));
    });
  }

  it('get their options', () => {
    assertReturnsLikeNode((api) => {
      const cipher = api.createCipheriv('chacha20-poly1305', Buffer.alloc(32), Buffer.alloc(12), {
        authTagLength: 12,
      });
      return [finish(cipher.setAAD('header'), 'text'), cipher.getAuthTag()];
    });
  });
});
