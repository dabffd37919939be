'use strict';

const crypto = require('node:crypto');
const aesni = require('aesni');
const { assertSameBytes } = require('../support/assertions');

const tweakOf = (number) =>
  Buffer.from(BigInt.asUintN(128, number).toString(16).padStart(32, '0'), 'hex').reverse();

/** Compares one call with node:crypto's for each sector, both ways, apart and in place. */
function assertSectors(random, { name, keyBytes }, { sectorSize, sectors, first }) {
  const [secret, plaintext] = [random.bytes(keyBytes), random.bytes(sectorSize * sectors)];
  const ciphertext = Buffer.concat(
    Array.from({ length: sectors }, (_, index) =>
      crypto
        .createCipheriv(name, secret, tweakOf(first + BigInt(index)))
        .update(plaintext.subarray(index * sectorSize, (index + 1) * sectorSize)),
    ),
  );
  const key = aesni.createKey(name, secret);
  for (const [method, from, to] of [
    ['encrypt', plaintext, ciphertext],
    ['decrypt', ciphertext, plaintext],
  ]) {
    const what = `${method}, ${sectors} sectors of ${sectorSize} from ${first}`;
    assertSameBytes(key[method](tweakOf(first), from, { sectorSize }), to, what);
    const output = Buffer.from(from);
    key[method](tweakOf(first), output, { sectorSize, output });
    assertSameBytes(output, to, `${what}, in place`);
  }
}

module.exports = { assertSectors };
