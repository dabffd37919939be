'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const aesni = require('aesni');
const {
  assertBehavesLikeNode,
  assertEncryptsTo,
  assertThrowsLikeNode,
} = require('../../support/assertions');
const { evaluateInChild } = require('../../support/child');
const { encrypt, finish, sampleMessage, startCipher } = require('../../support/messages');
const { MODES, cipherOf } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { referenceEncrypt } = require('../../support/reference');

const GCM = sampleMessage(cipherOf('gcm'));
const isProvided = ({ name }) => aesni.getCiphers().includes(name);

describe('a KeyObject that is used again and again', () => {
  it('serves every mode that takes its length, in turns and in both directions', () => {
    for (const keyBytes of [16, 32, 64]) {
      const secret = createRandom('kept').bytes(keyBytes);
      const key = crypto.createSecretKey(secret);
      if (keyBytes === 16) Object.freeze(key);
      const ciphers = MODES.flatMap(({ mode }) =>
        [128, 256].map((bits) => cipherOf(mode, bits)),
      ).filter((cipher) => cipher.keyBytes === keyBytes && isProvided(cipher));
      for (const cipher of [...ciphers, ...ciphers]) {
        const message = sampleMessage(cipher, 320, { key: secret });
        assertEncryptsTo({ ...message, key }, referenceEncrypt(message));
      }
    }
  });

  it('is refused each time where node:crypto refuses it', () => {
    const [short, halves] = [16, 64].map((length) =>
      crypto.createSecretKey(Buffer.alloc(length, 1)),
    );
    const { publicKey } = crypto.generateKeyPairSync('ed25519');
    for (let use = 0; use < 3; use++) {
      assertThrowsLikeNode((api) => api.createCipheriv('aes-256-gcm', short, GCM.iv));
      assertThrowsLikeNode((api) => api.createCipheriv('aes-256-gcm', publicKey, GCM.iv));
      assertThrowsLikeNode((api) => api.createCipheriv('aes-256-xts', halves, Buffer.alloc(16)));
      assertBehavesLikeNode((api) =>
        api.createDecipheriv('aes-256-xts', halves, Buffer.alloc(16)).update(GCM.plaintext),
      );
    }
  });

  it('may be collected while its ciphers are unfinished', async () => {
    const start = () => {
      const key = crypto.createSecretKey(GCM.key);
      return Array.from({ length: 40 }, () => startCipher(aesni, { ...GCM, key }));
    };
    const ciphers = start();
    for (let turn = 0; turn < 3; turn++) {
      global.gc();
      await require('node:timers/promises').setTimeout(1);
      for (let count = 0; count < 300; count++)
        aesni.createKey('aes-256-gcm', Buffer.alloc(32, count));
    }
    for (const cipher of ciphers)
      assert.deepEqual(finish(cipher, GCM.plaintext), referenceEncrypt(GCM).ciphertext);
  });

  it('shows no trace of its use', () => {
    const key = crypto.createSecretKey(GCM.key);
    const before = Reflect.ownKeys(key);
    for (let use = 0; use < 3; use++) encrypt(aesni, { ...GCM, key });
    assert.deepEqual(Reflect.ownKeys(key), before);
  });

  it('is exported for its first message and to be kept, and never through a replaced accessor', () => {
    const { exports, tags, backend } = evaluateInChild(() => {
      const node = require('node:crypto');
      const key = node.createSecretKey(Buffer.alloc(32));
      const prototype = Object.getPrototypeOf(key);
      const exportKey = prototype.export;
      let count = 0;
      prototype.export = function counted() {
        count++;
        return exportKey.call(this);
      };
      const { createCipheriv, createKey, info } = require('aesni');
      Object.defineProperty(node.KeyObject.prototype, 'type', { get: () => 'public' });
      prototype.export = () => Buffer.alloc(32, 1);
      const found = Array.from({ length: 20 }, () => {
        const cipher = createCipheriv('aes-256-gcm', key, Buffer.alloc(12));
        cipher.final();
        return cipher.getAuthTag().toString('hex');
      });
      const result = { exports: count, backend: info().backend };
      found.push(createKey('aes-256-gcm', key).encrypt(Buffer.alloc(12), '').toString('hex'));
      return { ...result, tags: [...new Set(found)] };
    });
    assert.notEqual(backend, 'node');
    assert.equal(exports, 2);
    assert.deepEqual(tags, ['530f8afbc74536b9a963b4f1c4cb738b']);
  });
});

describe('a CryptoKey, on the running Node', () => {
  it('is treated as node:crypto treats it, even after a private one came first', () => {
    const [ours, stock] = evaluateInChild(async () => {
      const node = require('node:crypto');
      const { privateKey } = await node.subtle.generateKey('Ed25519', true, ['sign']);
      const secret = await node.subtle.generateKey({ name: 'AES-CBC', length: 128 }, true, [
        'encrypt',
      ]);
      return [require('aesni'), node].map((api) =>
        [privateKey, secret].map((key) => {
          try {
            return api.createCipheriv('aes-128-ecb', key, null).final('hex');
          } catch ({ code }) {
            return code;
          }
        }),
      );
    });
    assert.deepEqual(ours, stock);
  });
});
