'use strict';

const assert = require('node:assert/strict');
const os = require('node:os');
const aesni = require('aesni');
const { assertMatchesReference, assertSameBytes } = require('../support/assertions');
const { counterBeforeCarry, gcmIvSolver } = require('../support/counters');
const {
  assertNoPlaintext,
  coded,
  filled,
  inPlace,
  keyFor,
  randomCase,
  referenceSealed,
  restoreThreadsAfterEach,
} = require('../support/keys');
const { flipBit, randomMessage } = require('../support/messages');
const { KIB, cipherOf, describeModes, everyMode } = require('../support/modes');
const { createRandom } = require('../support/random');
const { assertSectors } = require('./sectors');

// As in src/parallel/splitter.cc: a thread is taken on for each SHARE_BYTES, and pieces start at
// multiples of PIECE_BLOCKS.
const SHARE_BYTES = 256 * KIB;
const PIECE_BLOCKS = 4096;
const THREADS = Math.min(os.availableParallelism() + 2, 32);
const BYTES = THREADS * SHARE_BYTES + 53;
/** The first piece ends at one of these. */
const AROUND_SPLITS = [1, 2, 3].flatMap((piece) =>
  [-1, 0, 1].map((beside) => piece * PIECE_BLOCKS + beside),
);

describe('one message on more threads than cores', () => {
  restoreThreadsAfterEach();
  beforeEach(() => aesni.configure({ threads: THREADS }));

  describeModes(everyMode, (cipher) => {
    it('equals the serial result, apart and in place', () => {
      const length = cipher.mode === 'cfb1' ? 2 * SHARE_BYTES + 5 : BYTES;
      const { key, iv, plaintext, aad } = randomCase(
        createRandom(`threads ${cipher.name}`),
        cipher,
        length,
      );
      aesni.configure({ threads: 1 });
      const serial = key.encrypt(iv, plaintext, { aad });
      aesni.configure({ threads: THREADS });
      for (const [method, from, to] of [
        ['encrypt', plaintext, serial],
        ['decrypt', serial, plaintext],
      ]) {
        assertSameBytes(key[method](iv, from, { aad }), to, method);
        const { data, output } = inPlace(from, to.length);
        assertSameBytes(key[method](iv, data, { aad, output }), to, `${method} in place`);
      }
    });
  });

  describeModes(['ecb', 'cbc', 'cfb', 'ctr', 'gcm', 'ocb', 'xts'], (cipher) => {
    it('matches node:crypto through update, from the middle of a block', () => {
      const message = randomMessage(createRandom(`update ${cipher.name}`), cipher, BYTES + 40);
      assertMatchesReference(
        message,
        cipher.oneShot
          ? undefined
          : (data) => [data.subarray(0, 21), data.subarray(21, -9), data.subarray(-9)],
      );
    });
  });

  describeModes(
    ({ authenticated }) => authenticated,
    (cipher) => {
      it('finds a changed bit in any piece, and leaves no plaintext', () => {
        const { key, iv, plaintext, aad } = randomCase(
          createRandom(`forged ${cipher.name}`),
          cipher,
          BYTES,
        );
        const sealed = key.encrypt(iv, plaintext, { aad });
        for (const byte of [20, BYTES >> 1, BYTES - 100]) {
          const output = filled(BYTES);
          assert.throws(
            () => key.decrypt(iv, flipBit(sealed, 8 * byte), { aad, output }),
            coded('AUTH_FAILED'),
          );
          assertNoPlaintext(output);
        }
      });
    },
  );

  describeModes(['xts'], (cipher) => {
    it('numbers the sectors of every piece, across a carry', () => {
      for (const sectorSize of [4096, 4104]) {
        const sectors = Math.ceil(BYTES / sectorSize);
        const first = 2n ** 64n - BigInt(sectors >> 1);
        assertSectors(createRandom('sectors'), cipher, { sectorSize, sectors, first });
      }
    });
  });

  function assertCarries(message, what) {
    const { data, output } = inPlace(message.plaintext, BYTES + 16);
    assertSameBytes(
      keyFor(message).encrypt(message.iv, data, { aad: message.aad, output }),
      referenceSealed(message),
      what,
    );
  }

  for (const bits of [32, 40, 64, 128]) {
    it(`carries ${bits} bits of CTR's counter on and beside a split`, () => {
      const random = createRandom(`carry ${bits}`);
      const message = randomMessage(random, cipherOf('ctr', 128), BYTES);
      for (const blocks of AROUND_SPLITS)
        assertCarries(
          { ...message, iv: counterBeforeCarry(random, bits, blocks) },
          `carry at ${blocks}`,
        );
    });
  }

  it("wraps the 32 bits of GCM's counter on and beside a split", () => {
    const random = createRandom('gcm carry');
    const message = randomMessage(random, cipherOf('gcm', 192), BYTES);
    const ivFor = gcmIvSolver(message.key);
    for (const blocks of AROUND_SPLITS)
      assertCarries(
        { ...message, iv: ivFor(counterBeforeCarry(random, 32, blocks)) },
        `wrap at ${blocks}`,
      );
  });
});
