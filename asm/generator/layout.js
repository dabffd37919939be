'use strict';
// Where kernels find their data. The generated header lets C++ assert that its structs agree.

const BLOCK = 16;
const MAX_POWERS = 32;
const MAX_MESSAGES = 16;
const PAGE_BLOCKS = 256;
const LONG_TWEAK_BLOCKS = 128;

/** @type {Record<string, number>} */
const STATE = { chain: 0, counter: 16, hash: 32, step: 48, pages: 64 };
/** Both tables end with H, so that a run of n blocks uses their last n entries. */
const HASH = { powers: 256, halves: 256 + MAX_POWERS * BLOCK };
/**
 * In a multi-buffer kernel's state every field has a block for each message. The pointers to
 * their inputs and outputs follow.
 */
const MULTI_BUFFER_STATE = {
  in: 2 * MAX_MESSAGES * BLOCK,
  out: 2 * MAX_MESSAGES * BLOCK + 8 * MAX_MESSAGES,
};

/** @param {(lane: bigint) => bigint} block */
const everyLane = (block) => [0n, 1n, 2n, 3n].map(block);
/**
 * Each constant is four blocks, as little-endian integers.
 * @type {Record<string, bigint[]>}
 */
const CONSTANTS = {
  zero: everyLane(() => 0n),
  byte_swap: everyLane(() => 0x000102030405060708090a0b0c0d0e0fn),
  lane_numbers: everyLane((lane) => lane),
  count_1: everyLane(() => 1n),
  count_2: everyLane(() => 2n),
  count_4: everyLane(() => 4n),
  lane_pages: everyLane((lane) => lane << 8n),
  pages_1: everyLane(() => 0x100n),
  pages_2: everyLane(() => 0x200n),
  pages_4: everyLane(() => 0x400n),
  hash_polynomial: everyLane(() => 0xc200000000000000n),
  xts_polynomial: everyLane(() => 0x87n),
  lane_powers: everyLane((lane) => 1n << lane),
};

module.exports = {
  BLOCK,
  CONSTANTS,
  HASH,
  LONG_TWEAK_BLOCKS,
  MAX_POWERS,
  MAX_MESSAGES,
  PAGE_BLOCKS,
  STATE,
  MULTI_BUFFER_STATE,
};
