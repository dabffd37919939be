'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { inspect } = require('node:util');
const { cmac, createKey } = require('aesni');
const { coded, randomCase } = require('../../support/keys');
const { MIB, cipherOf, describeModes, everyMode, isProvided } = require('../../support/modes');
const { createRandom } = require('../../support/random');

const random = createRandom('key');
const [secret, iv, data] = [32, 12, 40].map(random.bytes);
const gcm = () => createKey('aes-256-gcm', secret);
const caseOf = (mode, overrides) => randomCase(createRandom(mode), cipherOf(mode), 32, overrides);
const arrayBufferOf = (bytes) => Uint8Array.from(bytes).buffer;

describe('createKey', () => {
  it('takes a secret in any binary form, and any name of the cipher', async () => {
    const cryptoKey = await crypto.subtle.importKey('raw', secret, 'AES-GCM', true, ['encrypt']);
    const memory = arrayBufferOf(secret);
    for (const form of [
      memory,
      new DataView(memory),
      new Uint32Array(memory),
      crypto.createSecretKey(secret),
      cryptoKey,
    ]) {
      assert.deepEqual(createKey('ID-AES256-GCM', form).encrypt(iv, data), gcm().encrypt(iv, data));
      assert.deepEqual(cmac(form, 'é'), cmac(secret, Buffer.from('é')));
    }
  });

  it('keeps its own copy of the secret', () => {
    const mine = Buffer.from(secret);
    const key = createKey('aes-256-gcm', mine);
    assert.deepEqual(mine, secret);
    mine.fill(0);
    assert.deepEqual(key.encrypt(iv, data), gcm().encrypt(iv, data));
  });

  it('takes strings as UTF-8, and any binary form of IV, data and AAD', () => {
    const bytes = Buffer.from('déjà');
    const expected = gcm().encrypt(iv, bytes, { aad: bytes });
    assert.deepEqual(gcm().encrypt(iv, 'déjà', { aad: 'déjà' }), expected);
    const memory = arrayBufferOf(bytes);
    assert.deepEqual(
      gcm().encrypt(arrayBufferOf(iv), new Uint16Array(memory), { aad: new DataView(memory) }),
      expected,
    );
  });

  it('shows no secret', () => {
    const key = gcm();
    assert.equal(inspect(key, { showHidden: true }), 'AesKey <aes-256-gcm>');
    assert.equal(inspect(key, { customInspect: false, depth: null }), 'AesKey {}');
    assert.equal(JSON.stringify(key), '{}');
    assert.deepEqual(Reflect.ownKeys(key), []);
    key.destroy();
    assert.equal(inspect(key), 'AesKey <aes-256-gcm, destroyed>');
  });

  describeModes(everyMode, ({ mode }) => {
    it('refuses all work once destroyed or disposed of, though another key has its slot', async () => {
      for (const end of ['destroy', Symbol.dispose]) {
        const { key, iv, plaintext } = caseOf(mode);
        const sealed = key.encrypt(iv, plaintext);
        key[end]();
        const successor = caseOf(mode).key;
        key[end]();
        assert.throws(() => key.encrypt(iv, plaintext), coded('KEY_DESTROYED'));
        assert.throws(() => key.decrypt(iv, sealed), coded('KEY_DESTROYED'));
        await assert.rejects(key.encryptAsync(iv, plaintext), coded('KEY_DESTROYED'));
        assert.deepEqual(successor.decrypt(iv, sealed), plaintext);
      }
    });

    it('refuses an IV that is too long', () => {
      const { key, cipher, plaintext } = caseOf(mode);
      const most = mode === 'siv' ? 128 : cipher.ivLengths.at(-1);
      assert.throws(() => key.encrypt(Buffer.alloc(most + 1), plaintext), coded('INVALID_IV'));
    });
  });

  const crypt = (method, mode, length, overrides) => () => {
    const { key, iv } = caseOf(mode, overrides);
    return key[method](iv, Buffer.alloc(length));
  };
  const REFUSALS = {
    UNKNOWN_CIPHER: {
      'a cipher that is not AES': () => createKey('chacha20-poly1305', secret),
      'no name': () => createKey(undefined, secret),
    },
    INVALID_KEY: {
      'a secret of another size': () => createKey('aes-128-gcm', secret),
      'equal XTS halves': () => createKey('aes-128-xts', Buffer.alloc(32, 1)),
      'a CMAC secret of 12 bytes': () => cmac(iv, data),
    },
    INVALID_ARGUMENT: {
      'a string as secret': () => createKey('aes-128-gcm', 'sixteen letters!'),
      'a tag length that the mode lacks': () =>
        createKey('aes-256-gcm', secret, { authTagLength: 5 }),
      'padding that is no boolean': () => createKey('aes-256-cbc', secret, { padding: 0 }),
      'an unknown ctsMode': () => createKey('aes-256-cbc-cts', secret, { ctsMode: 'CS4' }),
      'a string as IV': () => gcm().encrypt('twelve chars', data),
      'a number as data': () => gcm().encrypt(iv, 5),
      'a string as ciphertext': () => gcm().decrypt(iv, 'text'),
      'AAD in place of the options': () => gcm().encrypt(iv, data, data),
      'AAD that would go unauthenticated': () =>
        createKey('aes-256-ecb', secret).encrypt(null, data, { aad: data }),
      'an ArrayBuffer as output': () => gcm().encrypt(iv, data, { output: new ArrayBuffer(99) }),
      'a position outside CTR': () => gcm().encrypt(iv, data, { position: 0 }),
      'a method without its key': () => gcm().encrypt.call({}, iv, data),
      'CMAC of nothing': () => cmac(secret),
    },
    INVALID_IV: { 'a missing IV': () => gcm().encrypt(null, data) },
    INVALID_LENGTH: {
      'a partial block without padding': crypt('encrypt', 'cbc', 17, { padding: false }),
      'a partial block of ciphertext': crypt('decrypt', 'cbc', 17),
      'no block to hold the padding': crypt('decrypt', 'ecb', 0),
      'less than a block of XTS': crypt('encrypt', 'xts', 15),
      'more than 2^20 blocks of XTS': crypt('encrypt', 'xts', 16 * MIB + 1),
      ...(isProvided('cbc-cts') && {
        'less than a block of CBC-CTS': crypt('decrypt', 'cbc-cts', 15),
      }),
      'more than CCM can count': crypt('encrypt', 'ccm', 65536, { iv: Buffer.alloc(13) }),
      'a wrap of 20 bytes': crypt('encrypt', 'wrap', 20),
      'an unwrap of 16 bytes': crypt('decrypt', 'wrap', 16),
      'a padded wrap of nothing': crypt('encrypt', 'wrap-pad', 0),
    },
    AUTH_FAILED: {
      'less than a tag': crypt('decrypt', 'gcm', 15),
      'other AAD': () => gcm().decrypt(iv, gcm().encrypt(iv, data, { aad: 'a' }), { aad: 'b' }),
    },
    UNSUPPORTED: {
      'seal without authentication': () => caseOf('ctr').key.seal(data),
      'open without authentication': () => caseOf('cbc').key.open(data),
      'its constructor': () => new (gcm().constructor)(),
    },
  };
  for (const [code, calls] of Object.entries(REFUSALS)) {
    for (const [what, call] of Object.entries(calls))
      it(`refuses ${what} with ${code}`, () => assert.throws(call, coded(code)));
  }

  it('takes the longest messages of XTS and CCM', () => {
    assert.equal(crypt('encrypt', 'xts', 16 * MIB)().length, 16 * MIB);
    assert.equal(crypt('encrypt', 'ccm', 65535, { iv: Buffer.alloc(13) })().length, 65535 + 16);
  });
});
