'use strict';

const assert = require('node:assert/strict');
const { assertSameBytes } = require('../../support/assertions');
const {
  assertNoPlaintext,
  coded,
  filled,
  inPlace,
  keyFor,
  randomCase,
  referenceSealed,
} = require('../../support/keys');
const { flipBit } = require('../../support/messages');
const { describeModes, everyMode } = require('../../support/modes');
const { createRandom } = require('../../support/random');

/**
 * Calls `check(run, from, to)` for both directions of a few messages. `run(data, output)` is the
 * key's call.
 */
function forEachCall(cipher, check) {
  const random = createRandom(`output ${cipher.name}`);
  for (const length of [21, 32, 300]) {
    const { message, key, iv, plaintext, aad } = randomCase(random, cipher, length);
    const sealed = referenceSealed(message);
    check((data, output) => key.encrypt(iv, data, { aad, output }), plaintext, sealed);
    check((data, output) => key.decrypt(iv, data, { aad, output }), sealed, plaintext);
  }
}

describe("a prepared key's output", () => {
  describeModes(everyMode, (cipher) => {
    it('is the result when it is filled exactly', () =>
      forEachCall(cipher, (run, from, to) => {
        const memory = filled(to.length + 64);
        const output = new Uint8Array(memory.buffer, 32, to.length);
        assert.equal(run(from, output), output);
        assertSameBytes(memory, Buffer.concat([filled(32), to, filled(32)]));
      }));

    it('gives a view of its start when it is larger', () =>
      forEachCall(cipher, (run, from, to) => {
        const output = filled(to.length + 50).subarray(3);
        const result = run(from, output);
        assertSameBytes(result, to);
        assert.ok(result.buffer === output.buffer && result.byteOffset === 3);
        assertNoPlaintext(output.subarray(to.length));
      }));

    it('may start where the data does', () =>
      forEachCall(cipher, (run, from, to) => {
        for (const room of [to.length, Math.max(from.length, to.length)]) {
          const { data, output } = inPlace(from, to.length);
          assertSameBytes(run(data, output.subarray(0, room)), to);
        }
      }));

    it('is left alone when it is too small', () =>
      forEachCall(cipher, (run, from, to) => {
        for (const room of [0, to.length - 1]) {
          const output = filled(room);
          assert.throws(() => run(from, output), coded('OUTPUT_TOO_SMALL'));
          assertSameBytes(output, filled(room));
        }
      }));

    it('is left alone when it overlaps the data otherwise', () =>
      forEachCall(cipher, (run, from, to) => {
        for (const room of [to.length, to.length + 32]) {
          for (const shift of [1 - room, -1, 1, from.length - 1]) {
            const memory = Buffer.concat([filled(400), from, filled(400)]);
            const before = Buffer.from(memory);
            const call = () =>
              run(
                memory.subarray(400, 400 + from.length),
                memory.subarray(400 + shift, 400 + shift + room),
              );
            assert.throws(call, coded('OVERLAP'));
            assertSameBytes(memory, before);
          }
        }
      }));

    it('may touch the data on either side', () =>
      forEachCall(cipher, (run, from, to) => {
        const memory = Buffer.concat([filled(to.length), from, filled(to.length)]);
        const data = memory.subarray(to.length, -to.length);
        assertSameBytes(run(data, memory.subarray(0, to.length)), to);
        assertSameBytes(run(data, memory.subarray(-to.length)), to);
      }));
  });

  describeModes(
    ({ authenticated, mode }) => authenticated || mode.startsWith('wrap'),
    (cipher) => {
      it('holds no plaintext after a forgery', () => {
        const random = createRandom(`forgery ${cipher.name}`);
        for (const length of [20, 1000]) {
          const { key, iv, plaintext, aad } = randomCase(random, cipher, length);
          const sealed = key.encrypt(iv, plaintext, { aad });
          for (const forged of [flipBit(sealed, 0), flipBit(sealed, 8 * sealed.length - 1)]) {
            const apart = { data: forged, output: filled(plaintext.length) };
            for (const { data, output } of [apart, inPlace(forged, 0)]) {
              assert.throws(() => key.decrypt(iv, data, { aad, output }), coded('AUTH_FAILED'));
              assertNoPlaintext(output);
            }
          }
        }
      });
    },
  );

  describeModes(
    ({ padded, mode }) => padded || mode === 'xts' || mode === 'cbc-cts',
    (cipher) => {
      it('is left alone when the length or an AAD is refused', () => {
        const { message, iv } = randomCase(createRandom(`refused ${cipher.name}`), cipher, 32);
        const key = keyFor({ ...message, padding: cipher.padded ? false : undefined });
        for (const method of ['encrypt', 'decrypt']) {
          for (const [length, aad, code] of [
            [cipher.padded ? 33 : 15, undefined, 'INVALID_LENGTH'],
            [32, Buffer.alloc(0), 'INVALID_ARGUMENT'],
          ]) {
            const output = filled(64);
            const call = () => key[method](iv ?? filled(0), filled(length), { aad, output });
            assert.throws(call, coded(code));
            assertSameBytes(output, filled(64));
          }
        }
      });
    },
  );

  describeModes(
    ({ padded }) => padded,
    (cipher) => {
      it('holds no plaintext after bad padding', () => {
        const { message, key, iv } = randomCase(createRandom(`padding ${cipher.name}`), cipher, 0);
        const unpadded = keyFor({ ...message, padding: false }).encrypt(iv, Buffer.alloc(160, 17));
        for (const output of [undefined, filled(150), filled(200)]) {
          assert.throws(() => key.decrypt(iv, unpadded, { output }), coded('BAD_PADDING'));
          if (output) assertNoPlaintext(output);
        }
      });
    },
  );
});
