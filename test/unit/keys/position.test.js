'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const aesni = require('aesni');
const { coded } = require('../../support/keys');
const { finish } = require('../../support/messages');
const { createRandom } = require('../../support/random');

const NAME = 'aes-256-ctr';
const [secret, randomIv, data] = [32, 16, 300].map(createRandom('position').bytes);

function referenceAt(iv, position) {
  const counter = BigInt.asUintN(128, BigInt(`0x${iv.toString('hex')}`) + BigInt(position) / 16n);
  const cipher = crypto.createCipheriv(
    NAME,
    secret,
    Buffer.from(counter.toString(16).padStart(32, '0'), 'hex'),
  );
  cipher.update(Buffer.alloc(Number(BigInt(position) % 16n)));
  return cipher.update(data);
}

const CALLS = {
  encrypt: (iv, position) => aesni.createKey(NAME, secret).encrypt(iv, data, { position }),
  decrypt: (iv, position) => aesni.createKey(NAME, secret).decrypt(iv, data, { position }),
  encryptMany: (iv, position) =>
    aesni.encryptMany([{ key: aesni.createKey(NAME, secret), iv, data, position }])[0],
  createCipheriv: (iv, position) =>
    finish(
      aesni.createCipheriv(NAME, secret, iv, { position }),
      data.subarray(0, 3),
      data.subarray(3),
    ),
  createDecipheriv: (iv, position) =>
    finish(aesni.createDecipheriv(NAME, secret, iv, { position }), data),
};

describe('position', () => {
  for (const [name, call] of Object.entries(CALLS)) {
    it(`starts ${name} at that byte of the key stream`, () => {
      for (const iv of [randomIv, Buffer.alloc(16, 0xff)]) {
        for (const position of [
          0,
          1,
          15,
          16,
          17n,
          2 ** 31 + 5,
          2 ** 32,
          2 ** 36 - 7,
          2 ** 53 - 1,
          2n ** 63n,
          2n ** 64n - 1n,
        ]) {
          assert.deepEqual(call(iv, position), referenceAt(iv, position), `position ${position}`);
        }
      }
    });

    it(`is checked by ${name}`, () => {
      for (const position of [-1, 0.5, NaN, 2 ** 53, -1n, 2n ** 64n, '1'])
        assert.throws(() => call(randomIv, position), coded('INVALID_ARGUMENT'));
    });
  }

  it('is refused by the drop-in outside CTR', () => {
    assert.throws(
      () => aesni.createCipheriv('aes-256-ofb', secret, randomIv, { position: 16 }),
      coded('INVALID_ARGUMENT'),
    );
  });
});
