'use strict';

const assert = require('node:assert/strict');
const { createKey } = require('aesni');
// Made once by `seal`. Never remake them: users hold boxes like these.
const BOXES = require('../../fixtures/boxes.json');
const { assertOwnsItsMemory, coded, randomCase, referenceSealed } = require('../../support/keys');
const { flipBit } = require('../../support/messages');
const { describeCiphers, range } = require('../../support/modes');
const { createRandom } = require('../../support/random');

describe('seal and open', () => {
  describeCiphers(
    ({ authenticated }) => authenticated,
    (cipher) => {
      const nonceBytes = cipher.mode === 'siv' ? 16 : 12;
      const caseOf = (length) =>
        randomCase(createRandom(`box ${cipher.name} ${length}`), cipher, length);

      it('make and take a nonce followed by what the reference gives', () => {
        for (const { message, key, plaintext, aad } of [0, 1, 32, 33, 36, 37, 64, 65, 1000].map(
          caseOf,
        )) {
          const box = key.seal(plaintext, { aad });
          assert.deepEqual(
            box.subarray(nonceBytes),
            referenceSealed({ ...message, iv: box.subarray(0, nonceBytes) }),
          );
          const opened = key.open(box, { aad });
          assert.deepEqual(opened, plaintext);
          [box, opened].forEach(assertOwnsItsMemory);
        }
      });

      it('draw a new nonce for each box', () => {
        const { key } = caseOf(0);
        assert.equal(
          new Set(range(1, 400).map(() => key.seal('').toString('hex', 0, nonceBytes))).size,
          400,
        );
      });

      it('refuse a box that is changed or cut anywhere, or has other AAD', () => {
        const { key, plaintext, aad } = caseOf(40);
        const box = key.seal(plaintext, { aad });
        for (const at of box.keys()) {
          assert.throws(() => key.open(flipBit(box, 8 * at), { aad }), coded('AUTH_FAILED'));
          assert.throws(() => key.open(box.subarray(0, at), { aad }), coded('AUTH_FAILED'));
        }
        assert.throws(() => key.open(box, { aad: 'other' }), coded('AUTH_FAILED'));
      });

      it('open the boxes of earlier releases', () => {
        const boxes = BOXES.filter(({ name }) => name === cipher.name);
        assert.ok(boxes.length > 0);
        for (const { name, secret, authTagLength, aad, text, box } of boxes) {
          const key = createKey(name, Buffer.from(secret, 'hex'), { authTagLength });
          assert.equal(key.open(Buffer.from(box, 'hex'), { aad }).toString(), text);
        }
      });
    },
  );
});
