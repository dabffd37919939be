'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { assertSameBytes } = require('../../support/assertions');
const { DATA_REFUSED, NOT_AUTHENTIC } = require('../../support/errors');
const { assertNoPlaintext, coded, filled, fitLength, inPlace } = require('../../support/keys');
const {
  finish,
  flipBit,
  randomMessage,
  sampleMessage,
  startCipher,
  startDecipher,
} = require('../../support/messages');
const { cipherOf, describeModes, everyMode, isProvided } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { referenceEncrypt } = require('../../support/reference');

const LAYOUTS = { apart: (data, room) => ({ data, output: filled(room) }), 'in place': inPlace };

function finishInto(instance, pieces, layout) {
  const outputs = pieces.map((piece) => {
    const { data, output } = layout(piece, piece.length + 16);
    return output.subarray(0, instance.updateInto(data, output));
  });
  return Buffer.concat([...outputs, instance.final()]);
}

describe('updateInto', () => {
  describeModes(everyMode, (cipher) => {
    for (const [name, layout] of Object.entries(LAYOUTS)) {
      it(`matches the reference ${name}, with bytes pending`, () => {
        const random = createRandom(`updateInto ${cipher.name}`);
        const message = randomMessage(random, cipher, fitLength(cipher, 2003));
        const expected = referenceEncrypt(message);
        for (const longest of [20, 700]) {
          const split = (data) => (cipher.oneShot ? [data] : random.split(data, longest));
          const encryption = startCipher(aesni, message);
          assertSameBytes(
            finishInto(encryption, split(message.plaintext), layout),
            expected.ciphertext,
          );
          if (expected.tag) assertSameBytes(encryption.getAuthTag(), expected.tag);
          assertSameBytes(
            finishInto(startDecipher(aesni, message, expected), split(expected.ciphertext), layout),
            message.plaintext,
          );
        }
      });
    }

    it('changes nothing when it refuses an output', () => {
      const message = sampleMessage(cipher);
      const instance = startCipher(aesni, message);
      const memory = filled(100);
      assert.throws(
        () => instance.updateInto(message.plaintext, memory.subarray(0, 47)),
        coded('OUTPUT_TOO_SMALL'),
      );
      assert.throws(() => instance.updateInto(memory.subarray(1, 49), memory), coded('OVERLAP'));
      assert.throws(() => instance.updateInto('text', memory), coded('INVALID_ARGUMENT'));
      assert.throws(() => instance.updateInto(message.plaintext), coded('INVALID_ARGUMENT'));
      assertSameBytes(memory, filled(100));
      assertSameBytes(finish(instance, message.plaintext), referenceEncrypt(message).ciphertext);
      assert.throws(() => instance.updateInto(message.plaintext, memory), DATA_REFUSED);
    });
  });

  for (const mode of ['gcm', 'ocb', 'gcm-siv'].filter(isProvided)) {
    it(`leaves the verdict on a forged ${mode} message to final, as update does`, () => {
      const message = sampleMessage(cipherOf(mode));
      const { ciphertext, tag } = referenceEncrypt(message);
      const [decipher, twin] = [0, 1].map(() =>
        startDecipher(aesni, message, { ciphertext, tag: flipBit(tag, 0) }),
      );
      const output = filled(48);
      assertSameBytes(
        output.subarray(0, decipher.updateInto(ciphertext, output)),
        twin.update(ciphertext),
      );
      assert.throws(() => decipher.final(), NOT_AUTHENTIC);
    });
  }

  for (const mode of ['ccm', 'siv'].filter(isProvided)) {
    it(`releases nothing of a forged ${mode} message`, () => {
      const message = sampleMessage(cipherOf(mode));
      const { ciphertext, tag } = referenceEncrypt(message);
      const decipher = startDecipher(aesni, message, { ciphertext, tag: flipBit(tag, 0) });
      const output = filled(48);
      assert.equal(decipher.updateInto(ciphertext, output), 0);
      assertNoPlaintext(output);
      assert.throws(() => decipher.final(), NOT_AUTHENTIC);
    });
  }
});
