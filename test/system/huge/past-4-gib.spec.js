'use strict';

// `npm run test:system -- huge`. It needs Node 22 or later, and 5 GB of memory.

const assert = require('node:assert/strict');
const { constants } = require('node:buffer');
const crypto = require('node:crypto');
const aesni = require('aesni');
const { assertSameBytes } = require('../../support/assertions');
const { coded } = require('../../support/keys');
const { MIB } = require('../../support/modes');
const { createRandom } = require('../../support/random');

const BYTES = 2 ** 32 + 3 * MIB + 5;
const random = createRandom('huge');
/** Its length does not divide 2^32, so an offset that wraps lands on other bytes. */
const PATTERN = random.bytes(MIB + 1);

describe('one message of more than 4 GiB', () => {
  let memory;

  function forEachPiece(visit) {
    for (let at = 0; at < BYTES; at += PATTERN.length) {
      const plaintext = PATTERN.subarray(0, Math.min(PATTERN.length, BYTES - at));
      visit(memory.subarray(at, at + plaintext.length), plaintext, `the piece at ${at}`);
    }
  }

  before(function () {
    if (constants.MAX_LENGTH < BYTES + 16) this.skip();
    memory = Buffer.allocUnsafeSlow(BYTES + 16);
    forEachPiece((piece, plaintext) => piece.set(plaintext));
  });

  it('is encrypted with GCM as node:crypto does it, and decrypted in the background', async () => {
    const [secret, iv] = [32, 12].map(random.bytes);
    const key = aesni.createKey('aes-256-gcm', secret);
    assert.ok(key.encrypt(iv, memory.subarray(0, BYTES), { output: memory }) === memory);
    const reference = crypto.createCipheriv('aes-256-gcm', secret, iv);
    forEachPiece((piece, plaintext, what) =>
      assertSameBytes(piece, reference.update(plaintext), what),
    );
    reference.final();
    assertSameBytes(memory.subarray(BYTES), reference.getAuthTag(), 'tag');
    assert.equal((await key.decryptAsync(iv, memory, { output: memory })).length, BYTES);
    forEachPiece(assertSameBytes);
  });

  it('is refused by the modes whose limit it passes', () => {
    for (const [name, ivBytes] of [
      ['aes-256-wrap-pad', 4],
      ['aes-256-ccm', 11],
      ['aes-128-xts', 16],
    ]) {
      assert.throws(
        () => aesni.createKey(name, random.bytes(32)).encrypt(random.bytes(ivBytes), memory),
        coded('INVALID_LENGTH'),
      );
    }
  });
});
