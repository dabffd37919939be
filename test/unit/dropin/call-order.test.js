'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { assertBehavesLikeNode } = require('../../support/assertions');
const errors = require('../../support/errors');
const {
  finish,
  flipBit,
  sampleMessage,
  startCipher,
  startDecipher,
} = require('../../support/messages');
const { describeModes, everyMode, range } = require('../../support/modes');
const { referenceEncrypt } = require('../../support/reference');

const { DATA_REFUSED, INVALID_STATE, NOT_AUTHENTIC, invalidStateFor, invalidTagLength } = errors;
const BLOCK = Buffer.alloc(16);

function assertEnded(instance) {
  assert.throws(() => instance.update(BLOCK), DATA_REFUSED);
  assert.throws(() => instance.final(), INVALID_STATE);
  assert.throws(() => instance.setAAD(BLOCK, { plaintextLength: 16 }), invalidStateFor('setAAD'));
  assert.throws(() => instance.setAutoPadding(true), invalidStateFor('setAutoPadding'));
  if (instance.setAuthTag)
    assert.throws(() => instance.setAuthTag(BLOCK), invalidStateFor('setAuthTag'));
}

describe('final()', () => {
  describeModes(everyMode, (cipher) => {
    const message = sampleMessage(cipher);
    const encrypted = referenceEncrypt(message);

    it('ends the object', () => {
      const [encrypting, decrypting] = [
        startCipher(aesni, message),
        startDecipher(aesni, message, encrypted),
      ];
      finish(encrypting, message.plaintext);
      finish(decrypting, encrypted.ciphertext);
      assertEnded(encrypting);
      assertEnded(decrypting);
    });

    if (cipher.padded || cipher.authenticated) {
      it('ends the object even when it throws', () => {
        const decipher = startDecipher(aesni, message, encrypted);
        decipher.update(encrypted.ciphertext.subarray(1));
        assert.throws(() => decipher.final(), cipher.padded ? errors.PARTIAL_BLOCK : NOT_AUTHENTIC);
        assertEnded(decipher);
      });
    }
  });
});

describe('update()', () => {
  describeModes(
    (row) => !row.oneShot && !row.padded,
    (cipher) => {
      const lengths = [0, 1, 15, 17, 64, 3];
      const expected = cipher.mode === 'ocb' ? [0, 0, 16, 16, 64, 0] : lengths;

      it(`returns ${cipher.mode === 'ocb' ? 'whole blocks' : 'every byte'} at once`, () => {
        for (const instance of [startCipher, startDecipher].map((start) =>
          start(aesni, sampleMessage(cipher)),
        )) {
          assert.deepEqual(
            lengths.map((length) => instance.update(Buffer.alloc(length)).length),
            expected,
          );
        }
      });
    },
  );
});

describe('modes without a tag', () => {
  describeModes(
    (row) => !row.authenticated,
    (cipher) => {
      it('refuses AAD and tags', () => {
        const message = sampleMessage(cipher);
        const instance = startCipher(aesni, message);
        assert.throws(() => instance.setAAD(BLOCK), invalidStateFor('setAAD'));
        finish(instance, message.plaintext);
        assert.throws(() => instance.getAuthTag(), invalidStateFor('getAuthTag'));
        assert.throws(
          () => startDecipher(aesni, message).setAuthTag(BLOCK),
          invalidStateFor('setAuthTag'),
        );
      });
    },
  );
});

describe('tags', () => {
  describeModes(
    (row) => row.authenticated,
    (cipher) => {
      const message = sampleMessage(cipher);
      const { ciphertext, tag } = referenceEncrypt(message);

      it('are given after final() only, as a new Buffer each time', () => {
        const instance = startCipher(aesni, message);
        instance.update(message.plaintext);
        assert.throws(() => instance.getAuthTag(), invalidStateFor('getAuthTag'));
        instance.final();
        instance.getAuthTag().fill(0);
        assert.deepEqual(instance.getAuthTag(), tag);
      });

      it('are set once, though a wrong length may be retried', () => {
        const decipher = startDecipher(aesni, message);
        for (const length of [0, 12, 17, 4096]) {
          assert.throws(() => decipher.setAuthTag(Buffer.alloc(length)), invalidTagLength(length));
        }
        decipher.setAuthTag(tag);
        assert.throws(() => decipher.setAuthTag(tag), invalidStateFor('setAuthTag'));
        assert.deepEqual(finish(decipher, ciphertext), message.plaintext);
      });

      it('are required for decryption', () => {
        assert.throws(() => finish(startDecipher(aesni, message), ciphertext), NOT_AUTHENTIC);
      });

      it('fail in final(), not in update()', () => {
        const decipher = startDecipher(aesni, message, { tag: flipBit(tag, 0) });
        const withholdsPlaintext = ['ccm', 'siv'].includes(cipher.mode);
        assert.equal(
          decipher.update(ciphertext).length,
          withholdsPlaintext ? 0 : ciphertext.length,
        );
        assert.throws(() => decipher.final(), NOT_AUTHENTIC);
      });

      it('have the lengths that the mode allows', () => {
        // OCB takes a length of 0 at creation, and fails later.
        const refused = range(cipher.mode === 'ocb' ? 1 : 0, 18).filter(
          (bytes) => !cipher.tagLengths.includes(bytes),
        );
        for (const tagLength of refused) {
          assert.throws(
            () => startCipher(aesni, { ...message, tagLength }),
            invalidTagLength(tagLength),
          );
        }
      });

      if (['ccm', 'ocb'].includes(cipher.mode)) {
        it('need authTagLength', () => {
          const name = cipher.name.toUpperCase();
          assert.throws(
            () => aesni.createCipheriv(name, message.key, message.iv),
            errors.tagLengthRequired(name),
          );
        });
      }

      if (!cipher.oneShot) {
        it('may be set after the data', () => {
          const decipher = startDecipher(aesni, message);
          const plaintext = decipher.update(ciphertext);
          assert.deepEqual(
            Buffer.concat([plaintext, decipher.setAuthTag(tag).final()]),
            message.plaintext,
          );
        });
      }
    },
  );
});

describe('rules of one mode', () => {
  describeModes(['gcm'], (cipher) => {
    const message = sampleMessage(cipher, 48, { tagLength: undefined });

    it('refuses AAD after a byte of data, unless the AAD is empty', () => {
      const instance = startCipher(aesni, message);
      instance.update(Buffer.alloc(0));
      instance.setAAD(BLOCK).update(message.plaintext);
      assert.throws(() => instance.setAAD(BLOCK), invalidStateFor('setAAD'));
      instance.setAAD(Buffer.alloc(0)).final();
      assert.deepEqual(instance.getAuthTag(), referenceEncrypt({ ...message, aad: BLOCK }).tag);
    });

    it('takes a short tag without authTagLength if the running Node does', () => {
      const { ciphertext, tag } = referenceEncrypt(message);
      for (const shortTag of range(0, 16).map((length) => tag.subarray(0, length))) {
        assertBehavesLikeNode((api) =>
          finish(startDecipher(api, message, { tag: shortTag }), ciphertext),
        );
      }
    });

    it('authenticates AAD alone, without update()', () => {
      const instance = startCipher(aesni, { ...message, aad: BLOCK });
      instance.final();
      const { tag } = referenceEncrypt({ ...message, aad: BLOCK, plaintext: Buffer.alloc(0) });
      assert.deepEqual(instance.getAuthTag(), tag);
    });
  });

  describeModes(['ocb'], (cipher) => {
    const message = sampleMessage(cipher);

    it('joins AAD that comes after data', () => {
      const instance = startCipher(aesni, message).setAAD('before, ');
      instance.update(message.plaintext);
      instance.setAAD('and then after').final();
      const aad = Buffer.from('before, and then after');
      assert.deepEqual(instance.getAuthTag(), referenceEncrypt({ ...message, aad }).tag);
    });

    it('is unusable with a tag length of 0', () => {
      const instance = startCipher(aesni, { ...message, tagLength: 0 });
      assert.throws(() => instance.setAAD(BLOCK), invalidStateFor('setAAD'));
      assert.throws(() => instance.update(BLOCK), DATA_REFUSED);
      assert.throws(() => instance.final(), NOT_AUTHENTIC);
    });
  });
});
