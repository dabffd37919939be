'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { BAD_PADDING, PARTIAL_BLOCK } = require('../../support/errors');
const { finish, sampleMessage, startCipher, startDecipher } = require('../../support/messages');
const { describeModes, range } = require('../../support/modes');
const { referenceEncrypt } = require('../../support/reference');

const outputLengths = (instance, lengths) =>
  lengths.map((length) => instance.update(Buffer.alloc(length)).length);

describe('padding', () => {
  describeModes(
    (row) => row.padded,
    (cipher) => {
      const message = sampleMessage(cipher, 32);
      const encryptUnpadded = (plaintext) =>
        referenceEncrypt({ ...message, plaintext, padding: false }).ciphertext;
      const unpad = (lastBlock) =>
        finish(startDecipher(aesni, message), encryptUnpadded(lastBlock));

      it('lets encryption return whole blocks as soon as it has them', () => {
        assert.deepEqual(
          outputLengths(startCipher(aesni, message), [15, 1, 0, 33, 15]),
          [0, 16, 0, 32, 16],
        );
      });

      it('makes decryption hold a block back only while the total is a multiple of 16', () => {
        assert.deepEqual(
          outputLengths(startDecipher(aesni, message), [32, 0, 1, 15, 16, 17]),
          [16, 0, 16, 0, 16, 32],
        );
      });

      it('is turned off by any falsy argument, or none, and on by any other', () => {
        for (const [args, padBytes] of [
          [[], 0],
          [[0], 0],
          [[''], 0],
          [[null], 0],
          [[1], 16],
          [['false'], 16],
        ]) {
          assert.equal(
            startCipher(aesni, message)
              .setAutoPadding(...args)
              .final().length,
            padBytes,
          );
        }
      });

      it('releases the held block when it is turned off in mid-message', () => {
        for (const release of [
          (decipher) => decipher.update(Buffer.alloc(0)),
          (decipher) => decipher.final(),
        ]) {
          const decipher = startDecipher(aesni, message);
          decipher.update(encryptUnpadded(message.plaintext));
          assert.deepEqual(release(decipher.setAutoPadding(false)), message.plaintext.subarray(16));
        }
      });

      it('needs a held block when it is turned on in mid-message', () => {
        const decipher = startDecipher(aesni, { ...message, padding: false });
        assert.equal(decipher.update(message.plaintext).length, 32);
        assert.throws(() => decipher.setAutoPadding(true).final(), PARTIAL_BLOCK);
      });

      it('refuses a partial block, except in padded encryption', () => {
        const unpadded = { ...message, padding: false };
        for (const data of [1, 15, 17, 47].map((length) => Buffer.alloc(length))) {
          assert.throws(() => finish(startCipher(aesni, unpadded), data), PARTIAL_BLOCK);
          assert.throws(() => finish(startDecipher(aesni, unpadded), data), PARTIAL_BLOCK);
          assert.throws(() => finish(startDecipher(aesni, message), data), PARTIAL_BLOCK);
        }
      });

      it('refuses an empty ciphertext', () => {
        assert.throws(() => startDecipher(aesni, message).final(), PARTIAL_BLOCK);
      });

      it('accepts a last byte of 1 to 16 only', () => {
        for (const value of range(0, 255)) {
          const block = Buffer.alloc(16, value);
          if (value >= 1 && value <= 16) assert.deepEqual(unpad(block), block.subarray(value));
          else assert.throws(() => unpad(block), BAD_PADDING);
        }
      });

      it('checks every byte of the padding, and no other', () => {
        for (const padBytes of range(1, 16)) {
          for (const index of range(0, 14)) {
            const block = Buffer.alloc(16, padBytes);
            block[index] ^= 0x80;
            if (index < 16 - padBytes)
              assert.deepEqual(unpad(block), block.subarray(0, 16 - padBytes));
            else assert.throws(() => unpad(block), BAD_PADDING);
          }
        }
      });
    },
  );

  describeModes(
    (row) => !row.padded,
    (cipher) => {
      it('is not affected by setAutoPadding()', () => {
        const message = sampleMessage(cipher, 40);
        for (const padding of [false, true]) {
          const actual = finish(startCipher(aesni, { ...message, padding }), message.plaintext);
          assert.deepEqual(actual, referenceEncrypt(message).ciphertext);
        }
      });
    },
  );
});
