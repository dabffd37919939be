'use strict';

const { assertMatchesReference, assertSameBytes } = require('../support/assertions');
const { randomMessage } = require('../support/messages');
const {
  BLOCK_BYTES,
  KIB,
  MIB,
  STRIDE_BYTES,
  describeCiphers,
  describeIfProvided,
  everyMode,
  range,
  usableLengths,
} = require('../support/modes');
const { createRandom } = require('../support/random');

// The sizes at which a mode may change method or split its input.
const THRESHOLDS = [4 * KIB, 8 * KIB, 16 * KIB, 32 * KIB, 256 * KIB];
const DISTANCES = [-STRIDE_BYTES, -17, -16, -1, 0, 1, 16, 17, STRIDE_BYTES + 24];
const LONG_LENGTHS = [MIB, 3 * MIB + 4 * KIB + 41];

function checkLengths(cipher, candidates, overrides) {
  const random = createRandom(`${cipher.name} ${candidates[0]}`);
  for (const length of usableLengths(cipher, candidates)) {
    assertMatchesReference(randomMessage(random, cipher, length, overrides));
  }
}

describe('message lengths', () => {
  describeCiphers(everyMode, (cipher) => {
    it(`every length up to ${cipher.sweepBytes} bytes`, () =>
      checkLengths(cipher, range(0, cipher.sweepBytes)));

    for (const threshold of THRESHOLDS.filter((length) => length <= cipher.longestBytes)) {
      it(`around ${threshold / KIB} KiB`, () => {
        checkLengths(
          cipher,
          DISTANCES.map((distance) => threshold + distance),
        );
      });
    }

    if (cipher.longestBytes >= MIB) {
      it('every number of blocks left over after 8 and 32 KiB', () => {
        for (const start of [8 * KIB, 32 * KIB])
          checkLengths(cipher, range(start, start + STRIDE_BYTES, BLOCK_BYTES));
      });

      it('a few MiB', () => checkLengths(cipher, LONG_LENGTHS));
    }

    if (cipher.padded) {
      it('whole blocks without padding', () => {
        checkLengths(cipher, [...range(0, cipher.sweepBytes, BLOCK_BYTES), ...THRESHOLDS], {
          padding: false,
        });
      });
    }

    if (cipher.mode === 'cbc-cts') {
      for (const ctsMode of ['CS1', 'CS2', 'CS3']) {
        it(`every length up to 320 bytes as ${ctsMode}`, () =>
          checkLengths(cipher, range(0, 320), { ctsMode }));
      }
    }
  });

  describeIfProvided('cmac', 'cmac()', () => {
    const { cmac } = require('aesni');
    const noble = require('@noble/ciphers/aes.js');

    for (const keyBytes of [16, 24, 32]) {
      it(`every length up to a stride, and longer ones, with a key of ${keyBytes} bytes`, () => {
        const random = createRandom(`cmac ${keyBytes}`);
        for (const length of [...range(0, STRIDE_BYTES + 1), ...THRESHOLDS]) {
          const [key, data] = [random.bytes(keyBytes), random.bytes(length)];
          assertSameBytes(cmac(key, data), noble.cmac(data, key), `CMAC of ${length} bytes`);
        }
      });
    }
  });
});
