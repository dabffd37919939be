'use strict';

const assert = require('node:assert/strict');
const { setImmediate: nextTurn } = require('node:timers/promises');
const aesni = require('aesni');
const { assertMatchesReference, assertSameBytes } = require('../../support/assertions');
const { DATA_REFUSED } = require('../../support/errors');
const {
  finish,
  randomMessage,
  sampleMessage,
  startCipher,
  startDecipher,
} = require('../../support/messages');
const {
  KIB,
  cipherOf,
  describeModes,
  everyMode,
  range,
  usableLengths,
} = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { chunksOf } = require('../../support/references/blocks');
const { referenceEncrypt } = require('../../support/reference');

const LENGTHS = [0, 1, 16, 48, 64, 65, 80, 256, 272, 1000, 9 * KIB, 288 * KIB];

function assertOwnsItsMemory(result) {
  assert.equal(Object.getPrototypeOf(result), Buffer.prototype);
  assert.deepEqual([result.byteOffset, result.buffer.byteLength], [0, result.length]);
  const content = Buffer.from(result);
  const moved = structuredClone(result.buffer, { transfer: [result.buffer] });
  assertSameBytes(Buffer.from(moved), content);
  assert.equal(result.length, 0, 'the ArrayBuffer was copied, not transferred');
}

/** Passes a copy of `data` to `use`, and wipes the copy afterwards. */
function lend(data, use) {
  const copy = Buffer.from(data);
  const result = use(copy);
  copy.fill(0);
  return result;
}

describe('memory shared with the caller', () => {
  describeModes(everyMode, (cipher) => {
    it('returns Buffers on transferable ArrayBuffers of their own', () => {
      for (const length of usableLengths(cipher, LENGTHS)) {
        const message = sampleMessage(cipher, length);
        const encrypted = referenceEncrypt(message);
        const [encrypting, decrypting] = [
          startCipher(aesni, message),
          startDecipher(aesni, message, encrypted),
        ];
        const results = [
          encrypting.update(message.plaintext),
          encrypting.final(),
          decrypting.update(encrypted.ciphertext),
          decrypting.final(),
          ...(cipher.authenticated ? [encrypting.getAuthTag(), encrypting.getAuthTag()] : []),
        ];
        assert.equal(new Set(results.map((result) => result.buffer)).size, results.length);
        results.forEach(assertOwnsItsMemory);
      }
    });

    it('lets the caller overwrite key, IV, AAD and tag after the call', () => {
      const message = sampleMessage(
        cipher,
        48,
        cipher.authenticated ? { aad: Buffer.alloc(21, 3) } : {},
      );
      const { ciphertext, tag } = referenceEncrypt(message);
      const decipher = lend(message.key, (key) =>
        lend(message.iv, (iv) => startDecipher(aesni, { ...message, key, iv, aad: undefined })),
      );
      if (tag) {
        lend(tag, (copy) => decipher.setAuthTag(copy));
        lend(message.aad, (copy) => decipher.setAAD(copy, { plaintextLength: 48 }));
      }
      assert.deepEqual(finish(decipher, ciphertext), message.plaintext);
    });

    if (!cipher.oneShot) {
      it('lets the caller overwrite inputs and outputs between updates', () => {
        const message = sampleMessage(cipher, 3000);
        const encrypted = referenceEncrypt(message);
        for (const pieceBytes of [7, 16, 100, 512]) {
          const run = (instance, data) =>
            Buffer.concat([
              ...chunksOf(data, pieceBytes).map((piece) => {
                const output = lend(piece, (copy) => instance.update(copy));
                const kept = Buffer.from(output);
                output.fill(0);
                return kept;
              }),
              instance.final(),
            ]);
          assertSameBytes(
            run(startCipher(aesni, message), message.plaintext),
            encrypted.ciphertext,
          );
          assertSameBytes(
            run(startDecipher(aesni, message, encrypted), encrypted.ciphertext),
            message.plaintext,
          );
        }
      });
    }
  });
});

describe('the life of a cipher', () => {
  const CIPHERS = ['gcm', 'ctr', 'cbc', 'ecb'].flatMap((mode) => [
    cipherOf(mode, 128),
    cipherOf(mode, 256),
  ]);

  /** Starts a message and returns a function that ends and checks it. */
  function startAndPause(random) {
    const message = randomMessage(random, random.pick(CIPHERS), 700);
    const cut = random.integer(0, 600);
    const instance = startCipher(aesni, message);
    const head = instance.update(message.plaintext.subarray(0, cut));
    return () => {
      const { ciphertext, tag } = referenceEncrypt(message);
      assertSameBytes(
        Buffer.concat([head, finish(instance, message.plaintext.subarray(cut))]),
        ciphertext,
      );
      if (tag) assertSameBytes(instance.getAuthTag(), tag, 'tag');
    };
  }

  function abandon(count) {
    const { cipher, key, iv, plaintext } = sampleMessage(cipherOf('ctr'));
    for (let index = 0; index < count; index++)
      aesni.createCipheriv(cipher.name, key, iv).update(plaintext);
  }

  it('is independent of thousands of others that are alive', () => {
    const random = createRandom('many alive');
    const paused = range(1, 5000).map(() => startAndPause(random));
    while (paused.length > 0) paused.splice(random.integer(0, paused.length - 1), 1)[0]();
  });

  it('outlasts others that are abandoned and collected', async () => {
    const random = createRandom('long-lived');
    const paused = [];
    for (let round = 0; round < 4; round++) {
      for (let batch = 0; batch < 50; batch++) {
        paused.push(startAndPause(random));
        abandon(500);
      }
      globalThis.gc();
      await nextTurn();
    }
    for (const resume of paused) resume();
  });

  it('keeps its tag, and reaches no other cipher, after final()', () => {
    const random = createRandom('after final');
    const message = randomMessage(random, cipherOf('gcm'), 100);
    const ended = startCipher(aesni, message);
    finish(ended, message.plaintext);
    const paused = range(1, 100).map(() => startAndPause(random));
    assert.throws(() => ended.update(message.plaintext), DATA_REFUSED);
    ended.destroy();
    for (const resume of paused) resume();
    assert.deepEqual(ended.getAuthTag(), referenceEncrypt(message).tag);
  });

  it('is not disturbed by a getter of its options that uses another cipher', () => {
    const random = createRandom('reentrant');
    const message = randomMessage(random, cipherOf('gcm'), 100);
    const encryptOther = () => assertMatchesReference(randomMessage(random, cipherOf('gcm'), 30));
    const options = Object.defineProperties(
      {},
      {
        authTagLength: { get: encryptOther },
        plaintextLength: { get: encryptOther },
      },
    );
    const instance = aesni.createCipheriv(message.cipher.name, message.key, message.iv, options);
    const ciphertext = finish(instance.setAAD(message.aad, options), message.plaintext);
    assert.deepEqual({ ciphertext, tag: instance.getAuthTag() }, referenceEncrypt(message));
  });
});
