'use strict';
// XTS computes its tweaks in registers. For a long data unit it reads them from a ring buffer, and
// replaces each with the one that is the buffer's length further on.
const { BLOCK, LONG_TWEAK_BLOCKS } = require('../layout.js');
const { HIGH, LOW } = require('../operations.js');

/** @import { Builder, Description, Operand } from '../types.js' */

const COMMON = /** @type {const} */ ({
  shape: 'parallel',
  maskable: true,
  schedule: () => ({ batch: 4 }),
});

/**
 * Multiplies each lane by x^power, for a power below 64.
 * @param {Builder} b
 * @param {Operand} tweak
 * @param {number} power
 */
function advance(b, tweak, power) {
  if (power === 0) return tweak;
  const polynomial = b.constant('xts_polynomial');
  if (power % 8 === 0) {
    const top = b.op('shiftDown', [tweak], { immediate: BLOCK - power / 8 });
    return b.xor(
      b.op('multiplyHalves', [top, polynomial], { halves: [LOW, LOW] }),
      b.op('shiftUp', [tweak], { immediate: power / 8 }),
    );
  }
  const tops = b.op('shiftHalvesDown', [tweak], { immediate: 64 - power });
  return b.xor(
    b.op('multiplyHalves', [tops, polynomial], { halves: [HIGH, LOW] }),
    b.op('shiftUp', [tops], { immediate: 8 }),
    b.op('shiftHalvesUp', [tweak], { immediate: power }),
  );
}

/**
 * The tweaks of the first vector.
 * @param {Builder} b
 */
function firstTweaks(b) {
  if (b.lanes === 1) return b.state('chain');
  const tweak = b.op('load', [b.state('chain')]);
  const [low, high] = [
    [LOW, LOW],
    [HIGH, LOW],
  ].map((halves) => b.op('multiplyHalves', [tweak, b.constant('lane_powers')], { halves }));
  return b.xor(
    b.op('multiplyHalves', [high, b.constant('xts_polynomial')], { halves: [HIGH, LOW] }),
    b.op('shiftUp', [high], { immediate: 8 }),
    low,
  );
}

/**
 * In the first lane, the tweak after the last one that a masked tail uses: the differences between
 * neighbours add up to it.
 * @param {Builder} b
 * @param {Operand} tweaks
 */
const afterLiveLanes = (b, tweaks) =>
  b.xor(b.sumLanes(b.live(b.xor(advance(b, tweaks, 1), tweaks))), tweaks);

/**
 * A kernel that starts from the tweak in chain, and leaves the next one there.
 * @param {string} name
 * @param {string} summary
 * @param {(b: Builder, tweak: Operand) => Operand} output
 * @returns {Description}
 */
const withTweaks = (name, summary, output) => ({
  ...COMMON,
  name,
  summary,
  results: ['chain'],
  enter: (b) => ({ tweaks: firstTweaks(b) }),
  step(b, carried) {
    // All of an iteration's tweaks come from its first, so that none waits for its neighbour. The
    // copy frees the carried register for the next iteration.
    b.note = 'tweak';
    const first = carried.tweaks;
    const tweak = b.index === 0 ? b.op('move', [first]) : advance(b, first, b.index * b.lanes);
    b.note = '';
    b.store(output(b, tweak));
    if (!b.isLast) return;
    b.note = 'next iteration';
    carried.tweaks = b.masked ? afterLiveLanes(b, first) : advance(b, first, b.vectors * b.lanes);
  },
  leave: (b, carried) => b.setState('chain', carried.tweaks),
});

/**
 * Needs no table, so it starts at once and leaves nothing on the stack.
 * @param {string} name
 * @param {'enc' | 'dec'} direction
 */
const short = (name, direction) =>
  withTweaks(
    name,
    'XTS with the tweak in chain, which is multiplied by x after each block.',
    (b, tweak) => b.aes(direction, [b.input(), tweak], [tweak]),
  );

/** @type {Description} */
const fill = {
  ...withTweaks(
    'xts_tweaks',
    'Fills a ring: out[i] = chain * x^i. Reads no input.',
    (_, tweak) => tweak,
  ),
  anyKeySize: true,
};

/**
 * The tweaks 1, 2 and 7 places after each of this vector's.
 * @param {Builder} b
 * @param {Operand} tweak
 */
const followingTweaks = (b, tweak) =>
  b.ownParts.followingTweaks?.(b, tweak) ?? [1, 2, 7].map((blocks) => b.table(blocks));

/**
 * On some processors a multiplication takes the AES unit's ports for as long as four rounds. But
 * x^128 = x^7 + x^2 + x + 1, so tweak i + 128 is the XOR of tweaks i + 7, i + 2, i + 1 and i.
 * @param {string} name
 * @param {'enc' | 'dec'} direction
 * @returns {Description}
 */
const long = (name, direction) => ({
  ...COMMON,
  name,
  summary:
    'XTS with the tweaks in table, a ring of 128 with room for 8 more. Each is replaced once it is used.',
  period: LONG_TWEAK_BLOCKS,
  overhang: 8,
  results: [],
  step(b) {
    // The last tweaks are computed from entries past the ring buffer's end, so every iteration
    // copies its first entries there.
    for (let block = 0; b.index === 0 && block < 8; block += b.lanes) {
      b.note = 'repeat the ring';
      b.store(b.ring(block), b.ring(LONG_TWEAK_BLOCKS + block));
    }
    b.note = '';
    const whitened = b.xor(b.input(), b.table(), b.key(0));
    const tweak = b.op('load', [b.table()]);
    b.store(b.lastRound(direction, b.middleRounds(direction, whitened), [tweak]));
    b.note = 'next tweak';
    const following = followingTweaks(b, tweak);
    b.store(b.op('xor', [...following, tweak], { round: b.rounds }), b.table());
  },
});

module.exports = [
  short('xts_encrypt', 'enc'),
  short('xts_decrypt', 'dec'),
  fill,
  long('xts_long_encrypt', 'enc'),
  long('xts_long_decrypt', 'dec'),
];
