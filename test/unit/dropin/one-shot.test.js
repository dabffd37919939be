'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { assertBehavesLikeNode, assertMatchesReference } = require('../../support/assertions');
const errors = require('../../support/errors');
const {
  decrypt,
  finish,
  flipBit,
  sampleMessage,
  startCipher,
  startDecipher,
} = require('../../support/messages');
const { describeModes, range } = require('../../support/modes');
const { nodeHas, referenceEncrypt } = require('../../support/reference');

const { DATA_REFUSED, NOT_AUTHENTIC, invalidStateFor } = errors;
const BLOCK = Buffer.alloc(16);
const EMPTY = BLOCK.subarray(16);

describe('modes that take one update()', () => {
  describeModes(
    (row) => row.oneShot && row.mode !== 'ccm',
    (cipher) => {
      const message = sampleMessage(cipher);

      if (nodeHas(cipher)) {
        it('treats a second update(), or none, as the running Node does', () => {
          assertBehavesLikeNode((api) =>
            finish(startCipher(api, message), message.plaintext, message.plaintext),
          );
          assertBehavesLikeNode((api) => startCipher(api, message).final());
        });
      } else {
        it('refuses a second update(), and still finishes', () => {
          const instance = startCipher(aesni, message);
          instance.update(message.plaintext);
          assert.throws(() => instance.update(message.plaintext), DATA_REFUSED);
          assert.equal(instance.final().length, 0);
        });
      }

      if (cipher.minBytes > 1) {
        it('refuses a short message, which does not use up the update()', () => {
          const instance = startCipher(aesni, message);
          for (const length of [1, 8, 15])
            assert.throws(() => instance.update(Buffer.alloc(length)), DATA_REFUSED);
          assert.deepEqual(
            finish(instance, message.plaintext),
            referenceEncrypt(message).ciphertext,
          );
        });
      }
    },
  );

  describeModes(
    (row) => row.mode.startsWith('wrap'),
    (cipher) => {
      const message = sampleMessage(cipher);
      const { ciphertext } = referenceEncrypt(message);

      it('fails in update() on a changed or cut ciphertext, or another IV', () => {
        for (const changed of [
          flipBit(ciphertext, 0),
          flipBit(ciphertext, 200),
          ciphertext.subarray(1),
        ]) {
          assert.throws(() => startDecipher(aesni, message).update(changed), DATA_REFUSED);
        }
        const otherIv = { ...message, iv: flipBit(message.iv, 0) };
        assert.throws(() => startDecipher(aesni, otherIv).update(ciphertext), DATA_REFUSED);
      });

      it('turns empty input into empty output', () => {
        assert.equal(startCipher(aesni, message).update(EMPTY).length, 0);
      });

      it('counts its steps past 16 bits', () =>
        assertMatchesReference(sampleMessage(cipher, 88_000)));
    },
  );

  describeModes(['xts'], (cipher) => {
    it('refuses equal key halves when encrypting only', () => {
      const message = sampleMessage(cipher, 16, { key: Buffer.alloc(cipher.keyBytes, 1) });
      assert.throws(() => startCipher(aesni, message), errors.EQUAL_XTS_KEYS);
      assertBehavesLikeNode((api) => decrypt(api, message, { ciphertext: BLOCK }));
    });

    it('takes at most 2^24 bytes', () => {
      assertMatchesReference(sampleMessage(cipher, 2 ** 24));
      assert.throws(
        () => startCipher(aesni, sampleMessage(cipher)).update(Buffer.alloc(2 ** 24 + 1)),
        DATA_REFUSED,
      );
    });
  });

  describeModes(['siv', 'gcm-siv'], (cipher) => {
    const message = sampleMessage(cipher);
    const encrypted = referenceEncrypt(message);

    it('refuses AAD and tags after update()', () => {
      const decipher = startDecipher(aesni, message);
      decipher.update(encrypted.ciphertext);
      assert.throws(() => decipher.setAAD(BLOCK), invalidStateFor('setAAD'));
      assert.throws(() => decipher.setAuthTag(encrypted.tag), invalidStateFor('setAuthTag'));
    });

    it('needs an update() even for an empty message', () => {
      assert.throws(() => startCipher(aesni, message).final(), NOT_AUTHENTIC);
    });

    if (cipher.mode === 'siv') {
      it('takes 126 components of AAD and no more', () => {
        const full = {
          ...message,
          aad: range(1, 126).map((length) => Buffer.alloc(length, length)),
        };
        assertMatchesReference(full);
        assert.throws(() => startCipher(aesni, full).setAAD(BLOCK), invalidStateFor('setAAD'));
      });
    }
  });

  describeModes(['ccm'], (cipher) => {
    const message = sampleMessage(cipher, 48, { aad: BLOCK });
    const encrypted = referenceEncrypt(message);

    it('needs plaintextLength with AAD, and holds update() to it', () => {
      assert.throws(
        () => startCipher(aesni, sampleMessage(cipher)).setAAD(BLOCK),
        errors.PLAINTEXT_LENGTH_REQUIRED,
      );
      assert.throws(() => startCipher(aesni, message).update(BLOCK), DATA_REFUSED);
      const decipher = startDecipher(aesni, message, encrypted);
      assert.equal(decipher.update(BLOCK).length, 0);
      assert.throws(() => decipher.final(), NOT_AUTHENTIC);
    });

    it('takes 65535 bytes with a 13-byte IV, and stays usable after more', () => {
      const longest = sampleMessage(cipher, 65535, { iv: Buffer.alloc(13) });
      const instance = startCipher(aesni, longest);
      assert.throws(() => instance.update(Buffer.alloc(65536)), errors.INVALID_MESSAGE_LENGTH);
      assert.deepEqual(finish(instance, longest.plaintext), referenceEncrypt(longest).ciphertext);
    });

    it('treats encryption without update() as the running Node does', () => {
      assertBehavesLikeNode((api) => startCipher(api, sampleMessage(cipher)).final());
      assertBehavesLikeNode((api) => startCipher(api, message).final());
    });
  });
});

describe('defects of node:crypto that are not copied', () => {
  describeModes(['ccm'], (cipher) => {
    const message = sampleMessage(cipher);
    const encrypted = referenceEncrypt(message);

    it('never accepts a tag without update()', () => {
      assert.throws(() => startDecipher(aesni, message, { tag: BLOCK }).final(), NOT_AUTHENTIC);
      assert.throws(() => startDecipher(aesni, message).final(), NOT_AUTHENTIC);
    });

    it('gives no tag after a failed final()', () => {
      const instance = startCipher(aesni, { ...message, aad: BLOCK });
      assert.throws(() => instance.final());
      assert.throws(() => instance.getAuthTag(), invalidStateFor('getAuthTag'));
    });

    it('refuses a second update(), even an empty one', () => {
      for (const second of [EMPTY, BLOCK]) {
        assert.throws(
          () => finish(startCipher(aesni, message), message.plaintext, second),
          DATA_REFUSED,
        );
        const decipher = startDecipher(aesni, message, encrypted);
        assert.throws(() => finish(decipher, encrypted.ciphertext, second), DATA_REFUSED);
      }
    });

    it('refuses AAD a second time, or after update()', () => {
      const afterUpdate = startCipher(aesni, message);
      afterUpdate.update(message.plaintext);
      for (const instance of [afterUpdate, startCipher(aesni, { ...message, aad: BLOCK })]) {
        assert.throws(
          () => instance.setAAD(BLOCK, { plaintextLength: 48 }),
          invalidStateFor('setAAD'),
        );
      }
    });

    it('treats a DataView of an empty ArrayBuffer as an empty message', () => {
      const instance = startCipher(aesni, message);
      finish(instance, new DataView(new ArrayBuffer(0)));
      assert.deepEqual(
        instance.getAuthTag(),
        referenceEncrypt({ ...message, plaintext: EMPTY }).tag,
      );
    });
  });

  describeModes(['siv'], (cipher) => {
    it('ignores setAutoPadding() after update()', () => {
      const message = sampleMessage(cipher);
      const encrypted = referenceEncrypt(message);
      const decipher = startDecipher(aesni, message, encrypted);
      assert.deepEqual(decipher.update(encrypted.ciphertext), message.plaintext);
      assert.equal(decipher.setAutoPadding(false).final().length, 0);
    });
  });
});
