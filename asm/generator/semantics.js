'use strict';
// What each vector operation computes, for the verifier. A block is a little-endian 128-bit
// integer. AES rounds are stand-in permutations that end, as the real ones do, with an XOR of the
// key: the verifier follows dataflow, and the test vectors check the cipher.

const BLOCK_MASK = (1n << 128n) - 1n;
const HALF_MASK = (1n << 64n) - 1n;
const SCRAMBLE = 0x9e3779b97f4a7c15f39cc0605cedc835n;

/** @param {bigint} odd */
function inverseModBlock(odd) {
  let inverse = odd;
  for (let i = 0; i < 7; i++) inverse = (inverse * (2n - odd * inverse)) & BLOCK_MASK;
  return inverse;
}
const UNSCRAMBLE = inverseModBlock(SCRAMBLE);

/**
 * Its own inverse.
 * @param {bigint} block
 */
const stir = (block) => block ^ (block >> 64n);
/**
 * @param {bigint} block
 * @param {bigint} factor
 */
const permute = (block, factor) => stir((stir(block) * factor) & BLOCK_MASK);
/**
 * @param {bigint} block
 * @param {number} index
 * @param {number} bits
 */
const part = (block, index, bits) => BigInt.asUintN(bits, block >> BigInt(index * bits));

/**
 * @param {number} bits
 * @param {(index: number) => bigint} element
 */
function build(bits, element) {
  let block = 0n;
  for (let index = 0; index < 128 / bits; index++)
    block |= BigInt.asUintN(bits, element(index)) << BigInt(index * bits);
  return block;
}

/**
 * @param {bigint} a
 * @param {bigint} b
 */
function carrylessProduct(a, b) {
  const multiples = [0n];
  for (let i = 1; i < 16; i++) multiples.push((multiples[i >> 1] << 1n) ^ (i & 1 ? a : 0n));
  let product = 0n;
  for (const digit of b.toString(16)) product = (product << 4n) ^ multiples[parseInt(digit, 16)];
  return product;
}

/** @param {bigint} block */
const toBytes = (block) => Buffer.from(block.toString(16).padStart(32, '0'), 'hex').reverse();
/** @param {Uint8Array} bytes */
const fromBytes = (bytes) => BigInt(`0x${Buffer.from(bytes).reverse().toString('hex')}`);

/** @typedef {(blocks: bigint[], immediate: number) => bigint} LaneOperation */
/**
 * @param {number} bits
 * @param {(a: bigint, b: bigint) => bigint} combine
 * @returns {LaneOperation}
 */
const elementwise =
  (bits, combine) =>
  ([a, b]) =>
    build(bits, (i) => combine(part(a, i, bits), part(b, i, bits)));
/**
 * @param {number} bits
 * @returns {LaneOperation}
 */
const insert =
  (bits) =>
  ([a, b], index) =>
    build(bits, (i) => (i === index ? b : part(a, i, bits)));

/** @type {Record<string, LaneOperation>} */
const WITHIN_LANES = {
  pxor: (blocks) => blocks.reduce((a, b) => a ^ b),
  pternlogq: ([a, b, c], table) => (table === 0x96 ? a ^ b ^ c : 0n),
  aesenc: ([a, key]) => permute(a, SCRAMBLE + 2n) ^ key,
  aesdec: ([a, key]) => permute(a, SCRAMBLE + 4n) ^ key,
  aesenclast: ([a, key]) => permute(a, SCRAMBLE) ^ key,
  aesdeclast: ([a, key]) => permute(a, UNSCRAMBLE) ^ key,
  pclmulqdq: ([a, b], halves) =>
    carrylessProduct(part(a, halves & 1, 64), part(b, halves >> 4, 64)),
  paddb: elementwise(8, (a, b) => a + b),
  psubb: elementwise(8, (a, b) => a - b),
  paddd: elementwise(32, (a, b) => a + b),
  paddq: elementwise(64, (a, b) => a + b),
  pcmpgtb: elementwise(8, (a, b) => (BigInt.asIntN(8, a) > BigInt.asIntN(8, b) ? -1n : 0n)),
  pshufb([a, order]) {
    const bytes = toBytes(a);
    return fromBytes(toBytes(order).map((index) => (index & 0x80 ? 0 : bytes[index & 15])));
  },
  pshufd: ([a], order) => build(32, (i) => part(a, (order >> (2 * i)) & 3, 32)),
  pblendw: ([a, b], choice) => build(16, (i) => part((choice >> i) & 1 ? b : a, i, 16)),
  pslldq: ([a], bytes) => (a << BigInt(8 * bytes)) & BLOCK_MASK,
  psrldq: ([a], bytes) => a >> BigInt(8 * bytes),
  psllq: ([a], bits) => build(64, (i) => part(a, i, 64) << BigInt(bits)),
  psrlq: ([a], bits) => build(64, (i) => part(a, i, 64) >> BigInt(bits)),
  palignr: ([a, b], bytes) => (((a << 128n) | b) >> BigInt(8 * bytes)) & BLOCK_MASK,
  punpcklqdq: ([a, b]) => (a & HALF_MASK) | ((b & HALF_MASK) << 64n),
  punpckhqdq: ([a, b]) => (a >> 64n) | ((b >> 64n) << 64n),
  pinsrb: insert(8),
  pinsrq: insert(64),
  pextrb: ([a], index) => part(a, index, 8),
  pextrq: ([a], index) => part(a, index, 64),
};

/** @type {Record<string, (vectors: bigint[][], immediate: number) => bigint[]>} */
const ACROSS_LANES = {
  perm2i128: ([a, b], choice) => [choice & 3, choice >> 4].map((index) => [...a, ...b][index]),
  alignq: ([high, low], halves) => [...low, ...high].slice(halves / 2, halves / 2 + low.length),
  shufi64x2: ([a, b], order) =>
    [a, a, b, b].map((source, lane) => source[(order >> (2 * lane)) & 3]),
  permq: ([a], order) =>
    [0, 2].map((first) =>
      build(64, (i) => {
        const index = (order >> (2 * (first + i))) & 3;
        return part(a[index >> 1], index & 1, 64);
      }),
    ),
};

/**
 * @param {string} name
 * @param {bigint[][]} vectors
 * @param {number} immediate
 * @returns {bigint[]}
 */
function compute(name, vectors, immediate) {
  if (Object.hasOwn(ACROSS_LANES, name)) return ACROSS_LANES[name](vectors, immediate);
  if (!Object.hasOwn(WITHIN_LANES, name)) throw new Error(`${name} is not an allowed instruction`);
  return vectors[0].map((_, lane) =>
    WITHIN_LANES[name](
      vectors.map((vector) => vector[lane]),
      immediate,
    ),
  );
}

module.exports = { compute, fromBytes, toBytes };
