'use strict';

// Kinds of fault that other AES code has shipped. native/planted-faults/modes.spec.js shows that
// these tests see them.

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { assertMatchesReference, assertSameBytes } = require('../support/assertions');
const { counterBeforeCarry, gcmIvSolver } = require('../support/counters');
const { NOT_AUTHENTIC } = require('../support/errors');
const {
  assertNoPlaintext,
  coded,
  filled,
  inPlace,
  randomCase,
  referenceSealed,
} = require('../support/keys');
const { decrypt, encrypt, flipBit, randomMessage, startDecipher } = require('../support/messages');
const { KIB, describeCiphers, describeModes, range, usableLengths } = require('../support/modes');
const { createRandom } = require('../support/random');
const { assertSectors } = require('./sectors');
const { referenceEncrypt } = require('../support/reference');

const EMPTY = Buffer.alloc(0);
// Through the mailbox, the plain kernels, the cached ones, and the threads.
const LENGTHS = [1, 16, 40, 64, 100, 256, 1000, 1608, 9 * KIB + 8, 600 * KIB + 8];
const isAuthenticated = (row) => row.authenticated;

let random;
beforeEach(function () {
  random = createRandom(this.currentTest.fullTitle());
});

describe('trailing bytes', () => {
  describeCiphers(['ocb'], (cipher) => {
    it('are encrypted and authenticated after any number of blocks', () => {
      for (const blocks of [...range(0, 70), 255, 256, 257]) {
        for (const residue of [0, 1, 1 + (blocks % 15), 15]) {
          const message = randomMessage(random, cipher, 16 * blocks + residue);
          assertMatchesReference(message);
          assertMatchesReference(message, (data) => [data.subarray(0, 5), data.subarray(5)]);
          if (message.plaintext.length === 0) continue;
          const { ciphertext, tag } = referenceEncrypt(message);
          const changed = flipBit(ciphertext, 8 * ciphertext.length - 1);
          assert.throws(() => decrypt(aesni, message, { ciphertext: changed, tag }), NOT_AUTHENTIC);
        }
      }
    });
  });
});

// A read that changes nothing shows only under ASan, in the scenario 'stealing'.
describe('stealing', () => {
  describeCiphers(['xts', 'cbc-cts'], (cipher) => {
    it('neither uses nor changes the bytes past the end, at any residue', () => {
      for (const length of [1, 2, 5, 6, 17, 33].flatMap((blocks) =>
        range(16 * blocks, 16 * blocks + 15),
      )) {
        const { key, iv, plaintext, message } = randomCase(random, cipher, length);
        const sealed = referenceSealed(message);
        for (const [method, from, to] of [
          ['encrypt', plaintext, sealed],
          ['decrypt', sealed, plaintext],
        ]) {
          const { data, output } = inPlace(from, length + 32);
          key[method](iv, data, { output: data });
          assertSameBytes(output, Buffer.concat([to, filled(32)]));
        }
      }
    });
  });
});

describe('the counter', () => {
  describeCiphers(['gcm'], (cipher) => {
    it('wraps in 32 bits, in one piece, in two, and on several threads', () => {
      const secret = random.bytes(cipher.keyBytes);
      const ivFor = gcmIvSolver(secret);
      for (const length of [40, 1000, 9 * KIB + 3, 600 * KIB + 3]) {
        for (const block of [1, length >> 5, length >> 4]) {
          const overrides = { key: secret, iv: ivFor(counterBeforeCarry(random, 32, block)) };
          const { key, iv, aad, plaintext, message } = randomCase(
            random,
            cipher,
            length,
            overrides,
          );
          assertMatchesReference(message, (data) => [
            data.subarray(0, 16 * block),
            data.subarray(16 * block),
          ]);
          assertSameBytes(key.encrypt(iv, plaintext, { aad }), referenceSealed(message));
        }
      }
    });
  });
});

describe('the number of a sector', () => {
  describeCiphers(['xts'], (cipher) => {
    it('carries through 128 bits, with and without stealing', () => {
      for (const [sectorSize, sectors] of [
        [16, 70],
        [31, 33],
        [512, 34],
        [40 * KIB + 1, 3],
      ]) {
        for (const bits of [32n, 64n, 128n]) {
          const first = 2n ** bits - 2n;
          assertSectors(random, cipher, { sectorSize, sectors, first });
        }
      }
    });
  });
});

describe('empty AAD components', () => {
  describeCiphers(['siv'], (cipher) => {
    it('count wherever they stand', () => {
      const word = random.bytes(5);
      const base = randomMessage(random, cipher, 40);
      const messages = [[], [EMPTY], [EMPTY, EMPTY], [word], [EMPTY, word], [word, EMPTY]].map(
        (aad) => ({ ...base, aad }),
      );
      for (const message of messages) {
        assertMatchesReference(message);
        for (const other of messages.filter((each) => each !== message)) {
          assert.throws(() => decrypt(aesni, other, encrypt(aesni, message)), /unsupported state/i);
        }
      }
    });

    it('differ from none under a prepared key', () => {
      const { key, plaintext, message } = randomCase(random, cipher, 40, { aad: EMPTY });
      const sealed = key.encrypt(null, plaintext, { aad: EMPTY });
      assertSameBytes(sealed, referenceSealed(message));
      assert.throws(() => key.decrypt(null, sealed), coded('AUTH_FAILED'));
    });
  });
});

describe('a bad tag', () => {
  describeModes(
    (row) => row.authenticated || row.mode.startsWith('wrap'),
    (cipher) => {
      it('leaves no plaintext in the output', async () => {
        for (const length of usableLengths(cipher, LENGTHS)) {
          const { key, iv, aad, plaintext } = randomCase(random, cipher, length);
          const sealed = key.encrypt(iv, plaintext, { aad });
          const forged = flipBit(sealed, cipher.mode === 'siv' ? 63 + 8 : 8 * sealed.length - 1);
          const calls = [
            async (data, output) => key.decrypt(iv, data, { aad, output }),
            (data, output) => key.decryptAsync(iv, data, { aad, output }),
            async (data, output) => {
              const item = { key, iv, data, aad };
              throw aesni.decryptMany([
                { ...item, data: sealed },
                { ...item, output },
                { ...item, data: sealed },
              ])[1];
            },
          ];
          for (const call of calls) {
            const output = filled(forged.length);
            await assert.rejects(call(forged, output), coded('AUTH_FAILED'));
            assertNoPlaintext(output);
            const shared = Buffer.from(forged);
            await assert.rejects(call(shared, shared), coded('AUTH_FAILED'));
            assert.ok(
              shared.every((byte, index) => byte === 0 || byte === forged[index]),
              `${length} bytes in place`,
            );
          }
        }
      });
    },
  );
});

describe('decryption in place', () => {
  describeCiphers(isAuthenticated, (cipher) => {
    it('authenticates what was there before', () => {
      for (const length of usableLengths(cipher, LENGTHS)) {
        const { key, iv, aad, plaintext, message } = randomCase(random, cipher, length);
        const sealed = referenceSealed(message);
        assertSameBytes(key.decrypt(iv, sealed, { aad, output: sealed }), plaintext);

        const encrypted = referenceEncrypt(message);
        const decipher = startDecipher(aesni, message, encrypted);
        const { data, output } = inPlace(encrypted.ciphertext, length + 16);
        const written = decipher.updateInto(data, output);
        assertSameBytes(Buffer.concat([output.subarray(0, written), decipher.final()]), plaintext);
      }
    });
  });
});
