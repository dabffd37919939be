'use strict';
// The chain of the serial modes: y = E(chain ^ before), then chain = y ^ after.
//
// With the schedule's `fold`, no XOR stands between one block's rounds and the next's. How that is
// done depends on where the processor's round takes its key, so the target supplies it.

/** @import { Builder, Carried, Chain, Description, Operand } from '../types.js' */
/** @import { Direction } from '../describe.js' */

/** @type {Chain} */
const PLAIN_CHAIN = {
  enter: (b) => ({ chain: b.state('chain') }),
  step(b, carried, { before = [], after = [], output }, direction) {
    const y = b.aes(direction, [carried.chain, ...before]);
    carried.chain = b.xor(y, ...after);
    return output && (output === after ? carried.chain : b.xor(y, ...output));
  },
  value: (_, carried) => carried.chain,
};

/** @param {Builder} b */
const chainOf = (b) => (b.schedule.fold && b.ownParts.foldedChain) || PLAIN_CHAIN;

/** @type {(b: Builder, direction?: Direction) => Carried} */
const enterChain = (b, direction = 'enc') => chainOf(b).enter(b, direction);

/**
 * @param {Builder} b
 * @param {Carried} carried
 * @param {import('../types.js').Mixes} mixes
 * @param {Direction} [direction]
 */
const stepChain = (b, carried, mixes, direction = 'enc') =>
  chainOf(b).step(b, carried, mixes, direction);

/** @type {(b: Builder, carried: Carried, direction?: Direction) => void} */
const leaveChain = (b, carried, direction = 'enc') =>
  b.setState('chain', chainOf(b).value(b, carried, direction));

/**
 * @param {string} name
 * @param {string} summary
 * @param {Description['step']} step
 * @returns {Description}
 */
const chained = (name, summary, step) => ({
  name,
  summary,
  shape: 'serial',
  results: ['chain'],
  enter: enterChain,
  step,
  leave: leaveChain,
});

/**
 * The block of input before each of this vector's.
 * @param {Builder} b
 * @param {Carried} carried
 */
function previousInput(b, carried) {
  const input = b.input();
  // When working in place, the previous iteration has already overwritten its input, so its last
  // vector is kept in a register.
  const previous =
    b.index === 0 ? b.shiftLanes(carried.previous, input) : { ...input, offset: input.offset - 16 };
  if (b.isLast) carried.previous = input;
  return previous;
}

/**
 * A parallel mode in which a block needs the input block before it; the first needs `chain`.
 * @param {string} name
 * @param {string} summary
 * @param {(b: Builder, previous: Operand) => Operand} output
 * @returns {Description}
 */
const lookingBack = (name, summary, output) => ({
  name,
  summary,
  shape: 'parallel',
  results: [],
  maskable: true,
  enter: (b) => ({ previous: b.state('chain') }),
  step: (b, carried) => b.store(output(b, previousInput(b, carried))),
  leave: (b, carried) => b.setState('chain', b.lastLane(carried.previous)),
});

module.exports = { chained, enterChain, leaveChain, lookingBack, stepChain };
