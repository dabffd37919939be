'use strict';

const aesni = require('aesni');
const {
  assertEncryptsTo,
  assertMatchesReference,
  assertSameBytes,
} = require('../support/assertions');
const { randomMessage, startCipher } = require('../support/messages');
const {
  KIB,
  MIB,
  STRIDE_BYTES,
  describeCiphers,
  everyMode,
  range,
  usableLengths,
} = require('../support/modes');
const { createRandom } = require('../support/random');
const { referenceEncrypt } = require('../support/reference');

const MARGIN_BYTES = 64;
const MARGIN_FILL = 0xa5;

/** A copy of `data` that starts `offset` bytes into an ArrayBuffer of its own. */
function viewAt(offset, data) {
  const view = Buffer.alloc(offset + data.length + MARGIN_BYTES, MARGIN_FILL).subarray(
    offset,
    offset + data.length,
  );
  view.set(data);
  return view;
}

describe('misaligned views', () => {
  describeCiphers(everyMode, (cipher) => {
    it('are read at every offset, and neither they nor their surroundings change', () => {
      const random = createRandom(`${cipher.name} offsets`);
      for (const offset of range(0, 63)) {
        const longer = offset % 16 === 1 ? [8 * KIB + 40, 32 * KIB + 40] : [];
        for (const length of usableLengths(cipher, [
          24,
          64,
          200,
          cipher.sweepBytes - 24,
          ...longer,
        ])) {
          const snapshots = [];
          const misalign = (data) => {
            const view = viewAt(offset, data);
            const memory = Buffer.from(view.buffer);
            snapshots.push([memory, Buffer.from(memory)]);
            return view;
          };
          const { key, iv, aad, ...rest } = randomMessage(random, cipher, length);
          const message = {
            ...rest,
            key: misalign(key),
            iv: misalign(iv),
            aad: aad && misalign(aad),
          };
          assertMatchesReference(message, (data) => [misalign(data)]);
          for (const [memory, before] of snapshots)
            assertSameBytes(memory, before, `input at offset ${offset}`);
        }
      }
    });
  });
});

describe('messages in several updates', () => {
  describeCiphers(
    (row) => !row.oneShot,
    (cipher) => {
      it('cut in two at every byte', () => {
        const random = createRandom(`${cipher.name} cuts`);
        const message = randomMessage(
          random,
          cipher,
          Math.min(cipher.sweepBytes, STRIDE_BYTES + 71),
        );
        const expected = referenceEncrypt(message);
        for (const cut of range(0, message.plaintext.length)) {
          assertEncryptsTo(message, expected, (data) => [
            data.subarray(0, cut),
            data.subarray(cut),
          ]);
        }
      });

      const PLANS = [
        { length: 100, longestPiece: 3, repeats: 5 },
        { length: 700, longestPiece: 80, repeats: 20 },
        { length: 4 * KIB, longestPiece: 600, repeats: 10 },
        { length: 64 * KIB, longestPiece: 20 * KIB, repeats: 5 },
        { length: 2 * MIB, longestPiece: 700 * KIB, repeats: 1 },
      ];
      for (const { length, longestPiece, repeats } of PLANS.filter(
        (plan) => plan.length <= cipher.longestBytes,
      )) {
        it(`cut at random into pieces of up to ${longestPiece} bytes`, () => {
          const random = createRandom(`${cipher.name} pieces ${longestPiece}`);
          for (let repeat = 0; repeat < repeats; repeat++) {
            const message = randomMessage(random, cipher, random.integer(length / 2, length));
            assertMatchesReference(message, (data) => random.split(data, longestPiece));
          }
        });
      }

      it('interleaved with other messages under other keys', () => {
        const random = createRandom(`${cipher.name} interleaved`);
        const length = Math.min(40 * KIB, cipher.longestBytes);
        const jobs = range(1, 4).map(() => {
          const message = randomMessage(random, cipher, length);
          const pieces = random
            .split(message.plaintext, 12 * KIB)
            .flatMap((piece) => [piece.subarray(0, 21), piece.subarray(21)]);
          return { message, pieces, instance: startCipher(aesni, message), outputs: [] };
        });
        while (jobs.some(({ pieces }) => pieces.length > 0)) {
          const { pieces, instance, outputs } = random.pick(jobs);
          if (pieces.length > 0) outputs.push(instance.update(pieces.shift()));
        }
        for (const { message, instance, outputs } of jobs) {
          const { ciphertext, tag } = referenceEncrypt(message);
          assertSameBytes(Buffer.concat([...outputs, instance.final()]), ciphertext);
          if (tag) assertSameBytes(instance.getAuthTag(), tag, 'tag');
        }
      });
    },
  );
});
