'use strict';

const { blockFunction } = require('./references/blocks');

const toInteger = (block) => BigInt(`0x${block.toString('hex')}`);
const toBlock = (integer) => Buffer.from(integer.toString(16).padStart(32, '0'), 'hex');

// GHASH's field. Its bit order puts the coefficient of x^0 in the top bit.
const FIELD_ONE = 1n << 127n;
const FIELD_REDUCTION = 0xe1n << 120n;

function multiply(left, right) {
  let product = 0n;
  let shifted = right;
  for (let bit = FIELD_ONE; bit > 0n; bit >>= 1n) {
    if (left & bit) product ^= shifted;
    shifted = (shifted >> 1n) ^ (shifted & 1n ? FIELD_REDUCTION : 0n);
  }
  return product;
}

/** The power 2^128 - 2, which is the product of the powers 2, 4, ..., 2^127. */
function invert(element) {
  let inverse = FIELD_ONE;
  let power = element;
  for (let squarings = 1; squarings < 128; squarings++) {
    power = multiply(power, power);
    inverse = multiply(inverse, power);
  }
  return inverse;
}

/** A random counter block whose low `bits` become zero after `blocks` increments. */
function counterBeforeCarry(random, bits, blocks) {
  const width = BigInt(bits);
  // An even upper part stops the carry right above the low bits.
  const upper = (toInteger(random.bytes(16)) >> (width + 1n)) << (width + 1n);
  return toBlock(upper | BigInt.asUintN(bits, BigInt(-blocks)));
}

/**
 * Returns a function from a counter block to the 16-byte IV that makes GCM start its keystream
 * there. Such an IV gives J0 = (IV * H + its bit length) * H, and the keystream starts one after
 * J0.
 */
function gcmIvSolver(key) {
  const inverseHashKey = invert(toInteger(blockFunction(key)(Buffer.alloc(16))));
  return (firstCounter) => {
    const first = toInteger(firstCounter);
    const j0 = ((first >> 32n) << 32n) | BigInt.asUintN(32, first - 1n);
    return toBlock(multiply(multiply(j0, inverseHashKey) ^ 128n, inverseHashKey));
  };
}

module.exports = { counterBeforeCarry, gcmIvSolver };
