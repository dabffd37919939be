'use strict';

const { createCipheriv, createHash } = require('node:crypto');

const SEED = process.env.TEST_SEED ?? '1';
const POOL_BYTES = 64 * 1024;

/**
 * Randomness that depends only on TEST_SEED and `label`, so a test fails the same way when run
 * alone.
 */
function createRandom(label) {
  const key = createHash('sha256').update(`${SEED}:${label}`).digest();
  const keystream = createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
  let pool = Buffer.alloc(0);

  function bytes(length) {
    if (pool.length <= length) pool = keystream.update(Buffer.alloc(Math.max(length, POOL_BYTES)));
    const taken = pool.subarray(0, length);
    pool = pool.subarray(length);
    return taken;
  }

  const integer = (low, high) => low + (bytes(4).readUInt32LE() % (high - low + 1));
  const pick = (choices) => choices[integer(0, choices.length - 1)];

  /** Cuts `data` into at least one piece; pieces may be empty. */
  function split(data, longestPiece) {
    const pieces = [];
    let offset = 0;
    do {
      const length = integer(0, longestPiece);
      pieces.push(data.subarray(offset, offset + length));
      offset += length;
    } while (offset < data.length);
    return pieces;
  }

  return { bytes, integer, pick, split };
}

module.exports = { createRandom };
