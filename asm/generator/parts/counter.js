'use strict';
// Sources of key stream. The state holds the counter as a little-endian integer.
const { PAGE_BLOCKS } = require('../layout.js');

/** @import { Builder, Carried, CounterForm, Operand } from '../types.js' */
/**
 * @typedef {object} KeyStream
 * @property {number} [period]
 * @property {(b: Builder) => Carried} enter
 * @property {(b: Builder, carried: Carried) => Operand} apply the input XORed with the next key
 *   stream
 * @property {(b: Builder, carried: Carried) => void} leave
 */

/** @type {CounterForm} */
const PLAIN_COUNTER = {
  convert: (_, counter) => counter,
  increment: (b) => b.constant(`count_${b.multiBuffer ? 1 : b.lanes}`),
  bigEndian: (b, counter) => b.byteSwap(counter),
};

/**
 * @param {'add32' | 'add64'} add wraps in 32 or in 64 bits
 * @param {boolean} bigEndian
 * @returns {KeyStream}
 */
function counting(add, bigEndian) {
  /** @param {Builder} b */
  const formFor = (b) => (bigEndian && b.ownParts.bigEndianCounter) || PLAIN_COUNTER;
  return {
    enter(b) {
      const counter = formFor(b).convert(b, b.state('counter'));
      const isOneLane = b.lanes === 1 || b.multiBuffer;
      return { counter: isOneLane ? counter : b.op(add, [counter, b.constant('lane_numbers')]) };
    },
    apply(b, carried) {
      const block = bigEndian ? formFor(b).bigEndian(b, carried.counter) : carried.counter;
      const output = b.aes('enc', [block], [b.input()]);
      carried.counter = b.op(add, [carried.counter, formFor(b).increment(b)]);
      return output;
    },
    leave: (b, carried) => b.setState('counter', formFor(b).convert(b, carried.counter)),
  };
}

/**
 * Skips two rounds: after them the state is table[counter's last byte] ^ page[its other bytes]. The
 * table is read in order, so no address depends on a secret. src/modes/counter_cache.h fills both.
 * @type {KeyStream}
 */
const cached = {
  period: PAGE_BLOCKS,
  enter: () => ({}),
  apply(b) {
    const page = b.once('page', () => b.op('load', [b.page()]));
    return b.lastRound('enc', b.middleRounds('enc', b.xor(page, b.table()), 3), [b.input()]);
  },
  leave() {},
};

module.exports = { cached, counting };
