'use strict';

const { assertMatchesReference } = require('../support/assertions');
const { counterBeforeCarry, gcmIvSolver } = require('../support/counters');
const { randomMessage } = require('../support/messages');
const { BLOCK_BYTES, KIB, MIB, STRIDE_BYTES, describeCiphers, range } = require('../support/modes');
const { createRandom } = require('../support/random');

const STRIDE_BLOCKS = STRIDE_BYTES / BLOCK_BYTES;
const PAGE_BLOCKS = 256;
/** From here on, every tier uses the counter cache. */
const CACHED_BYTES = 32 * KIB;

// Besides the widths of registers: a carry out of 40 bits reaches byte 10, which ends what the
// first two rounds have in common. GCM's counter must wrap at 32 bits, without a carry.
const CARRY_BITS = { ctr: [8, 16, 32, 40, 48, 64, 96, 128], gcm: [8, 16, 32] };

describe('counter carries', () => {
  describeCiphers(['ctr', 'gcm'], (cipher) => {
    const key = createRandom(cipher.name).bytes(cipher.keyBytes);
    const ivFor = cipher.mode === 'gcm' ? gcmIvSolver(key) : (counter) => counter;
    let random;
    beforeEach(function () {
      random = createRandom(this.currentTest.fullTitle());
    });

    const ivBeforeCarry = (bits, blocks) => ivFor(counterBeforeCarry(random, bits, blocks));
    const check = (iv, length, split) => {
      assertMatchesReference(randomMessage(random, cipher, length, { key, iv }), split);
    };

    for (const bits of CARRY_BITS[cipher.mode]) {
      it(`out of ${bits} bits, at every block of two strides`, () => {
        for (const block of range(0, 2 * STRIDE_BLOCKS + 1)) {
          const iv = ivBeforeCarry(bits, block);
          const carryAt = block * BLOCK_BYTES;
          for (const length of [carryAt, carryAt + 1, carryAt + BLOCK_BYTES, 3 * STRIDE_BYTES + 7])
            check(iv, length);
        }
      });

      it(`out of ${bits} bits, next to the end of an update`, () => {
        for (const block of [2, 4, 16, STRIDE_BLOCKS, STRIDE_BLOCKS + 3]) {
          const iv = ivBeforeCarry(bits, block);
          for (const cut of [-17, -16, -1, 0, 1, 16].map(
            (distance) => block * BLOCK_BYTES + distance,
          )) {
            check(iv, 3 * STRIDE_BYTES, (data) => [data.subarray(0, cut), data.subarray(cut)]);
          }
        }
      });

      it(`out of ${bits} bits, at every block of a stride between two cached runs`, () => {
        for (const block of range(8 * PAGE_BLOCKS, 8 * PAGE_BLOCKS + STRIDE_BLOCKS)) {
          check(ivBeforeCarry(bits, block), 2 * CACHED_BYTES + 4 * KIB + 5);
        }
      });

      it(`out of ${bits} bits, at the start, middle and end of long messages`, () => {
        for (const length of [CACHED_BYTES + KIB, 288 * KIB]) {
          const blocks = length / BLOCK_BYTES;
          for (const block of [1, PAGE_BLOCKS, blocks / 2, random.integer(1, blocks), blocks - 1]) {
            check(ivBeforeCarry(bits, block), length);
          }
        }
        const iv = ivBeforeCarry(bits, random.integer(1, MIB / BLOCK_BYTES));
        check(iv, MIB + 3);
        check(iv, MIB + 3, (data) => random.split(data, 400 * KIB));
      });
    }

    it('from every position in a page of the counter', () => {
      for (const block of range(1, PAGE_BLOCKS))
        check(ivBeforeCarry(8, block), CACHED_BYTES + 4 * KIB + random.integer(0, 600));
    });

    it('from every position in a page, reached by an earlier update', () => {
      for (const block of range(1, PAGE_BLOCKS)) {
        const cut = block * BLOCK_BYTES - random.pick([0, 0, 5]);
        check(random.bytes(cipher.ivBytes), cut + CACHED_BYTES + 4 * KIB, (data) => [
          data.subarray(0, cut),
          data.subarray(cut),
        ]);
      }
    });
  });
});
