'use strict';
// The steps that the search takes from one schedule to another.

/** @import { Move, Rig, Variant } from '../types.js' */
/**
 * From 0 to 1.
 * @typedef {() => number} Random
 */

/** The tests try every length up to a few iterations of this many blocks, so none may be longer. */
const MAX_ITERATION_BLOCKS = 32;

/**
 * A xorshift32 generator, seeded from a string.
 * @param {string} seed
 * @returns {Random}
 */
function seededRandom(seed) {
  let state =
    [...seed].reduce(
      (hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 0x01000193),
      0x811c9dc5,
    ) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** @param {Random} random */
const dice = (random) => ({
  /**
   * @template T
   * @param {T[]} values
   */
  pick: (values) => values[Math.floor(random() * values.length)],
  /**
   * @param {number} low
   * @param {number} high
   */
  between: (low, high) => Math.round(100 * (low + random() * (high - low))) / 100,
});

/**
 * @param {Variant} variant
 * @param {Random} random
 * @param {Rig} rig
 * @returns {Move[]}
 */
function movesFor(variant, random, rig) {
  const { description, rounds, tier } = variant;
  const { pick, between } = dice(random);
  const { shape, hashes, period, narrow } = description;
  /**
   * @param {number} value
   * @param {number} reach
   * @param {number} low
   * @param {number} high
   */
  const near = (value, reach, low, high) =>
    between(Math.max(low, value - reach), Math.min(high, value + reach));

  /** @type {Move[]} */
  const moves = [
    (s) => ({ distance: near(s.distance, s.distance / 4, 0.5, 2 * rounds) }),
    (s) => ({ distance: near(s.distance, s.distance / 12, 0.5, 2 * rounds) }),
    (s) => ({ pipeline: !s.pipeline }),
    () => ({ lead: pick([0, 0, between(0, 0.5), between(0, 3)]) }),
    () => ({ lag: pick([0, 0, between(0, 0.5), between(0, 3)]) }),
    () => ({ pinned: pick([32, 32, 0, 2, 4, 6, 8]) }),
    (s) => ({ fold: !s.fold }),
  ];
  moves.push(...(rig.ownMoves?.(variant, pick) ?? []));
  if (shape === 'serial') return moves;

  // Callers tend to pass a power of two of messages, and a remainder would leave most lanes empty.
  const widths = (
    shape === 'multiBuffer' ? [4, 8] : period ? [4, 8, 8, 16] : [4, 6, 8, 8, 10, 12, 16]
  ).filter((unroll) => unroll * tier.lanes <= MAX_ITERATION_BLOCKS);
  /**
   * A new shape starts with about as many vectors in flight as the AES unit needs.
   * @param {number} unroll
   */
  function reshape(unroll) {
    const batch = pick([1, 2, 3, 4, 4, 5, 6, 8, unroll].filter((size) => size <= unroll));
    const inFlight = between(
      Math.max(batch, 3),
      Math.min(Math.max(unroll, batch), tier.registers - 4),
    );
    const distance = Math.round((100 * batch * (rounds + 1)) / inFlight) / 100;
    return {
      unroll,
      batch,
      distance,
      hashVectors: unroll,
      pipeline: Boolean(hashes) || inFlight > batch,
    };
  }
  moves.push(
    (s) => reshape(s.unroll),
    () => ({ reach: pick([0, 2, 4, 8, 12, 20, 40]) }),
  );
  if (!narrow) moves.push(() => reshape(pick(widths)));
  if (hashes) {
    moves.push(
      (s) => ({ karatsuba: !s.karatsuba }),
      (s) => ({ hashVectors: pick([s.unroll, s.unroll, Math.ceil(s.unroll / 2)]) }),
      () => ({
        hashStart: between(hashes === 'input' ? -0.8 : 0.3, hashes === 'input' ? 0.5 : 1.7),
      }),
      (s) => ({ hashStart: near(s.hashStart, 0.08, -1, 2) }),
      (s) => ({ hashSpan: near(s.hashSpan, 0.2, 0.2, 1.3) }),
      () => ({ hashJoin: between(0, 1) }),
    );
  }
  return moves;
}

module.exports = { movesFor, seededRandom };
