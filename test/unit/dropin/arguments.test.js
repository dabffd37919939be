'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const aesni = require('aesni');
const {
  assertBehavesLikeNode,
  assertReturnsLikeNode,
  assertSameBytes,
  assertThrowsLikeNode,
} = require('../../support/assertions');
const { evaluateInChild } = require('../../support/child');
const errors = require('../../support/errors');
const { finish, sampleMessage, startCipher } = require('../../support/messages');
const {
  cipherOf,
  describeCiphers,
  describeModes,
  everyMode,
  range,
} = require('../../support/modes');
const { referenceEncrypt } = require('../../support/reference');

const FACTORIES = ['createCipheriv', 'createDecipheriv'];
const GCM = sampleMessage(cipherOf('gcm'), 96, {
  iv: Buffer.alloc(16, 7),
  aad: Buffer.alloc(24, 9),
});
const { key: KEY, iv: IV } = GCM;

/** A view of `data` in the middle of a larger buffer. */
function embed(data, View, Memory = ArrayBuffer) {
  const memory = new Memory(data.length + 16);
  new Uint8Array(memory).fill(0xee).set(data, 8);
  return new View(memory, 8, data.length / (View.BYTES_PER_ELEMENT ?? 1));
}

function copyInto(Memory, data) {
  const memory = new Memory(data.length);
  new Uint8Array(memory).set(data);
  return memory;
}

const VIEWS = {
  ...Object.fromEntries(
    [Uint8Array, Int8Array, Uint16Array, Float64Array, BigUint64Array, DataView].map((View) => [
      View.name,
      (data) => embed(data, View),
    ]),
  ),
  'a view of shared memory': (data) => embed(data, Uint8Array, SharedArrayBuffer),
};
const MEMORIES = {
  ArrayBuffer: (data) => copyInto(ArrayBuffer, data),
  SharedArrayBuffer: (data) => copyInto(SharedArrayBuffer, data),
};

describe('binary arguments', () => {
  const expected = referenceEncrypt(GCM);

  for (const [type, convert] of Object.entries({ ...VIEWS, ...MEMORIES })) {
    it(`key, IV, AAD and tag may be ${type}`, () => {
      const start = (factory) =>
        aesni[factory]('aes-256-gcm', convert(KEY), convert(IV)).setAAD(convert(GCM.aad));
      assertSameBytes(finish(start('createCipheriv'), GCM.plaintext), expected.ciphertext);
      const decipher = start('createDecipheriv').setAuthTag(convert(expected.tag));
      assertSameBytes(finish(decipher, expected.ciphertext), GCM.plaintext);
    });
  }

  for (const [type, convert] of Object.entries(VIEWS)) {
    it(`data may be ${type}`, () => {
      for (const length of [0, 8, 64, 200, 2048]) {
        const message = sampleMessage(cipherOf('ctr'), length);
        const actual = finish(startCipher(aesni, message), convert(message.plaintext));
        assertSameBytes(actual, referenceEncrypt(message).ciphertext);
      }
    });
  }

  it('a detached view counts as empty data', () => {
    const view = new Uint8Array(100);
    structuredClone(view.buffer, { transfer: [view.buffer] });
    assert.equal(startCipher(aesni, GCM).update(view).length, 0);
  });
});

describe('keys', () => {
  const encryptWith = (key, options) => (api) =>
    finish(api.createCipheriv('aes-256-cbc', key, IV, options), 'text');

  it('may be UTF-8 strings', () => assertReturnsLikeNode(encryptWith('é'.repeat(16))));

  it('may be strings in options.encoding', () => {
    for (const encoding of ['hex', 'base64', 'base64url', 'latin1']) {
      assertReturnsLikeNode(encryptWith(KEY.toString(encoding), { encoding }));
    }
  });

  it('may be secret KeyObjects', () =>
    assertReturnsLikeNode(encryptWith(crypto.createSecretKey(KEY))));

  it('may be secret CryptoKeys, whatever their algorithm and usages', async () => {
    const algorithm = { name: 'HMAC', hash: 'SHA-256' };
    assertReturnsLikeNode(
      encryptWith(await crypto.subtle.importKey('raw', KEY, algorithm, false, ['sign'])),
    );
  });

  it('may not be public or private keys', () => {
    for (const key of Object.values(crypto.generateKeyPairSync('ed25519')))
      assertThrowsLikeNode(encryptWith(key));
  });

  it('are read again when the same Buffer holds a new key', () => {
    const key = Buffer.alloc(32);
    for (const fill of [1, 2, 1]) assertReturnsLikeNode(encryptWith(key.fill(fill)));
  });

  describeCiphers(everyMode, (cipher) => {
    it('refuses every other length', () => {
      const message = sampleMessage(cipher);
      for (const length of [0, 15, 16, 17, 24, 32, 33, 48, 64, 65, 4096].filter(
        (bytes) => bytes !== cipher.keyBytes,
      )) {
        assert.throws(
          () => startCipher(aesni, { ...message, key: Buffer.alloc(length) }),
          errors.INVALID_KEY_LENGTH,
        );
      }
    });
  });
});

describe('IVs', () => {
  it('are UTF-8 as strings, whatever options.encoding says', () => {
    const key = KEY.toString('hex');
    assertReturnsLikeNode((api) =>
      api
        .createCipheriv('aes-256-ctr', key, '0123456789abcdef', { encoding: 'hex' })
        .update('text'),
    );
  });

  it('may be null or empty for ECB, but not undefined', () => {
    for (const iv of [null, '', Buffer.alloc(0)]) {
      assertReturnsLikeNode((api) => api.createCipheriv('aes-256-ecb', KEY, iv).final());
    }
    assertThrowsLikeNode((api) => api.createCipheriv('aes-256-ecb', KEY));
  });

  describeModes(everyMode, (cipher) => {
    it('refuses every other length', () => {
      const message = sampleMessage(cipher);
      const ivs = [...range(0, 17), 128, 129, 4096].map((length) => Buffer.alloc(length));
      for (const iv of [null, ...ivs].filter(
        (candidate) => !cipher.ivLengths.includes(candidate?.length ?? 0),
      )) {
        assert.throws(
          () => startCipher(aesni, { ...message, iv }),
          errors.INVALID_IV,
          `${iv?.length} bytes`,
        );
      }
    });
  });
});

describe('options', () => {
  it('may be null or a primitive', () => {
    for (const options of [null, 0, 7, 'text', true]) {
      assertReturnsLikeNode((api) =>
        api.createCipheriv('aes-256-gcm', KEY, IV, options).update('text'),
      );
    }
  });

  it('count a nullish or maximal authTagLength as absent', () => {
    for (const tagLength of [undefined, null, 2 ** 32 - 1]) {
      const cipher = startCipher(aesni, { ...GCM, tagLength });
      cipher.final();
      assert.equal(cipher.getAuthTag().length, 16);
    }
  });

  it('ignore authTagLength in a mode without a tag', () => {
    assertReturnsLikeNode((api) =>
      api.createCipheriv('aes-256-cbc', KEY, IV, { authTagLength: 99 }).final(),
    );
  });

  it('refuse lengths that are not uint32', () => {
    for (const length of [-1, 1.5, NaN, 2 ** 32, '16', {}]) {
      assertThrowsLikeNode((api) =>
        api.createCipheriv('aes-256-gcm', KEY, IV, { authTagLength: length }),
      );
      assertThrowsLikeNode((api) =>
        startCipher(api, GCM).setAAD(GCM.aad, { plaintextLength: length }),
      );
    }
  });

  it('check ctsMode and xtsStandard if the running Node does', () => {
    for (const options of [
      { ctsMode: 'CS1' },
      { ctsMode: 'CS4' },
      { ctsMode: 1 },
      { xtsStandard: 'IEEE' },
    ]) {
      assertBehavesLikeNode((api) => api.createCipheriv('aes-256-cbc', KEY, IV, options).final());
    }
  });
});

describe('arguments of the wrong type', () => {
  const VALUES = [
    undefined,
    null,
    42,
    42n,
    true,
    Symbol('wrong'),
    {},
    [1, 2],
    () => {},
    { length: 32 },
  ];

  for (const factory of FACTORIES) {
    it(`are refused by ${factory}() in the words of node:crypto`, () => {
      for (const value of VALUES) {
        assertThrowsLikeNode((api) => api[factory](value, KEY, IV));
        assertThrowsLikeNode((api) => api[factory]('aes-256-gcm', value, IV));
        assertThrowsLikeNode((api) => api[factory]('aes-256-gcm', KEY, value));
      }
    });
  }

  for (const method of ['update', 'setAAD', 'setAuthTag']) {
    it(`are refused by ${method}() in the words of node:crypto`, () => {
      for (const value of method === 'update' ? [...VALUES, new ArrayBuffer(16)] : VALUES) {
        assertThrowsLikeNode((api) => api.createDecipheriv('aes-256-gcm', KEY, IV)[method](value));
      }
    });
  }
});

describe('the order of checks', () => {
  for (const factory of FACTORIES) {
    it(`in ${factory}() is types, name, IV, tag length, key length`, () => {
      const create = (name, iv, authTagLength) => () =>
        aesni[factory](name, 'short', iv, { authTagLength });
      assert.throws(create('unknown', 42, 5), { code: 'ERR_INVALID_ARG_TYPE' });
      assert.throws(create('unknown', null, 5), errors.UNKNOWN_CIPHER);
      assert.throws(create('aes-256-gcm', null, 5), errors.INVALID_IV);
      assert.throws(create('aes-256-gcm', IV, 5), errors.invalidTagLength(5));
      assert.throws(create('aes-256-gcm', IV, 16), errors.INVALID_KEY_LENGTH);
    });
  }
});

describe('sizes beyond 2^31', () => {
  let huge;
  // Its pages are never touched, so it takes no memory.
  before(() => {
    huge = Buffer.allocUnsafe(2 ** 31);
  });

  after(() => {
    huge = undefined;
  });

  it('are refused as data and as AAD', () => {
    assertThrowsLikeNode((api) => startCipher(api, GCM).update(huge));
    assertThrowsLikeNode((api) => startCipher(api, GCM).setAAD(huge));
  });

  it('include the block that update() may add', () => {
    for (const [mode, length] of [
      ['ctr', 2 ** 31 - 1],
      ['cbc', 2 ** 31 - 16],
    ]) {
      const cipher = startCipher(aesni, sampleMessage(cipherOf(mode)));
      assert.throws(() => cipher.update(huge.subarray(0, length)), errors.DATA_REFUSED);
    }
  });
});

describe('calls that abort some versions of Node', () => {
  const CALLS = {
    'a plaintextLength of 2^31': (create) => create().setAAD('x', { plaintextLength: 2 ** 31 }),
    'a plaintextLength of -0': (create) => create().setAAD('x', { plaintextLength: -0 }),
    'an authTagLength of -0': (create) => create({ authTagLength: -0 }),
    'writing an object': (create) =>
      create({ objectMode: true })
        .on('error', () => {})
        .write({}),
    'writing hex of odd length': (create) =>
      create()
        .on('error', () => {})
        .write('abc', 'hex'),
  };

  for (const [title, call] of Object.entries(CALLS)) {
    it(`leave the process alive: ${title}`, () => {
      assert.ok(
        evaluateInChild(`() => {
        const { createCipheriv } = require('aesni');
        try {
          (${call})((options) => createCipheriv('aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12), options));
          return true;
        } catch (error) {
          return error instanceof Error;
        }
      }`),
      );
    });
  }
});
