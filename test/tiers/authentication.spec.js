'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { assertEncryptsTo, assertMatchesReference } = require('../support/assertions');
const { NOT_AUTHENTIC } = require('../support/errors');
const { decrypt, flipBit, randomMessage } = require('../support/messages');
const { KIB, STRIDE_BYTES, describeCiphers, range } = require('../support/modes');
const { createRandom } = require('../support/random');
const { referenceEncrypt } = require('../support/reference');

// CCM encodes the length of its AAD differently from 0xff00 bytes on.
const LONG_AAD_LENGTHS = [4 * KIB - 1, 8 * KIB + 1, 0xfeff, 0xff00, 0x10000, 256 * KIB + 5];

describe('authenticated modes', () => {
  describeCiphers(
    (row) => row.authenticated,
    (cipher) => {
      let random;
      beforeEach(function () {
        random = createRandom(this.currentTest.fullTitle());
      });

      it('every AAD length up to two strides, and longer ones', () => {
        for (const aadBytes of [...range(0, 2 * STRIDE_BYTES + 17), ...LONG_AAD_LENGTHS]) {
          const length = random.pick([0, 1, 16, 64, 100, 600]);
          assertMatchesReference(
            randomMessage(random, cipher, length, { aad: random.bytes(aadBytes) }),
          );
        }
      });

      it('no AAD', () => {
        for (const length of [0, 1, 64, 256, 1000]) {
          assertMatchesReference(randomMessage(random, cipher, length, { aad: undefined }));
        }
      });

      if (cipher.mode !== 'ccm') {
        it('AAD in several pieces', () => {
          for (const longestPiece of [5, 20, 70, 300, 1500]) {
            for (let repeat = 0; repeat < 10; repeat++) {
              const aad = random.split(random.bytes(4 * longestPiece), longestPiece);
              assertMatchesReference(
                randomMessage(random, cipher, random.integer(0, 300), { aad }),
              );
            }
          }
        });
      }

      it('every IV length with every tag length', () => {
        for (const ivBytes of cipher.ivLengths) {
          for (const tagLength of cipher.tagLengths) {
            const length = random.pick([0, 15, 64, 257, 1100, 9 * KIB]);
            assertMatchesReference(
              randomMessage(random, cipher, length, { iv: random.bytes(ivBytes), tagLength }),
            );
          }
        }
      });

      it('inputs of all zeros and of all ones', () => {
        for (const fill of [0x00, 0xff]) {
          const filled = (length) => Buffer.alloc(length, fill);
          const [key, iv, aad, plaintext] = [cipher.keyBytes, cipher.ivBytes, 600, 1100].map(
            filled,
          );
          assertMatchesReference({ cipher, key, iv, aad, plaintext, tagLength: 16 });
        }
      });

      it('rejects a change to any bit of the tag', () => {
        for (const tagLength of cipher.tagLengths) {
          const message = randomMessage(random, cipher, 40, { tagLength });
          const { ciphertext, tag } = referenceEncrypt(message);
          for (const bit of range(0, 8 * tagLength - 1)) {
            assert.throws(
              () => decrypt(aesni, message, { ciphertext, tag: flipBit(tag, bit) }),
              NOT_AUTHENTIC,
            );
          }
        }
      });

      it('rejects a change to the ciphertext or the AAD', () => {
        for (const length of [1, 64, 250, 1100, 9 * KIB, 280 * KIB]) {
          const message = randomMessage(random, cipher, length, { aad: random.bytes(length) });
          const { ciphertext, tag } = referenceEncrypt(message);
          assertEncryptsTo(message, { ciphertext, tag });
          for (const bit of [0, random.integer(0, 8 * length - 1), 8 * length - 1]) {
            const otherAad = { ...message, aad: flipBit(message.aad, bit) };
            assert.throws(() => decrypt(aesni, otherAad, { ciphertext, tag }), NOT_AUTHENTIC);
            assert.throws(
              () => decrypt(aesni, message, { ciphertext: flipBit(ciphertext, bit), tag }),
              NOT_AUTHENTIC,
            );
          }
        }
      });
    },
  );
});
