'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { assertBehavesLikeNode } = require('../../support/assertions');
const { sampleMessage } = require('../../support/messages');
const { cipherOf } = require('../../support/modes');
const { createRandom } = require('../../support/random');

const { key, iv, plaintext } = sampleMessage(cipherOf('gcm'));

function updateInto(cipher, data) {
  if (!cipher.updateInto) return cipher.update(data);
  const output = Buffer.alloc(data.length);
  return output.subarray(0, cipher.updateInto(data, output));
}

const CALLS = [
  (cipher) => cipher.update('é€', 'utf8', 'base64'),
  (cipher) => cipher.update(plaintext),
  (cipher) => updateInto(cipher, plaintext),
  (cipher) => void cipher.setAAD('header'),
  (cipher) => void cipher.setAAD('header', { plaintextLength: 5 }),
  (cipher) => void cipher.setAuthTag?.(Buffer.alloc(22)),
  (cipher) => void cipher.setAutoPadding(false),
  (cipher) => cipher.final('base64'),
  (cipher) => (cipher.getAuthTag ? cipher.getAuthTag() : void cipher.setAuthTag(Buffer.alloc(12))),
];

describe('updateInto() among the calls of node:crypto', () => {
  it('changes none of their results or errors, at any point', () => {
    const random = createRandom('among calls');
    for (let round = 0; round < 400; round++) {
      const create = random.pick(['createCipheriv', 'createDecipheriv']);
      const [name, nonce] = random.pick([
        ['aes-256-gcm', iv],
        ['aes-256-ctr', key.subarray(16)],
      ]);
      const calls = Array.from({ length: 7 }, () => random.pick(CALLS));
      assertBehavesLikeNode((api) => {
        const cipher = api[create](name, key, nonce, { authTagLength: 12 });
        return calls.map((call) => {
          try {
            return call(cipher);
          } catch ({ code, message }) {
            return { code, message };
          }
        });
      });
    }
  });

  it('comes with the guards against what aborts node:crypto', () => {
    const start = (options) => aesni.createCipheriv('aes-256-gcm', key, iv, options);
    assert.throws(() => start({ authTagLength: -0 }), { code: 'ERR_CRYPTO_INVALID_AUTH_TAG' });
    assert.throws(() => start({ objectMode: true }).write({}), { code: 'ERR_INVALID_ARG_TYPE' });
    assert.equal(
      start()
        .setAAD('header', { plaintextLength: 2 ** 31 })
        .update('text').length,
      4,
    );
  });
});
