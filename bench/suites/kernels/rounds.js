'use strict';

const { checkOutput, shuffled, summarize } = require('../../harness/measure.js');
const { unshared } = require('../../harness/unshared.js');

/**
 * @typedef {import('../../harness/measure.js').Contender} Contender
 * @typedef {import('../../harness/measure.js').Timing} Timing
 *
 * A contender, here or in another process, whose output has been checked.
 * @typedef {object} Entrant
 * @property {string} name
 * @property {(calls: number) => number | Promise<number>} time gives the nanoseconds of that many
 *   calls
 * @property {number} [roundMs]
 */

// Short enough to fit between a neighbour's bursts.
const ROUND_MS = 1;
const WARM_UP_PASSES = 5;

/**
 * @param {() => unknown} call
 * @param {number} calls
 */
function timeCalls(call, calls) {
  // Other rounds have had the caches since the last one.
  call();
  const start = process.hrtime.bigint();
  for (let i = 0; i < calls; i++) call();
  return { elapsedNs: Number(process.hrtime.bigint() - start), startNs: Number(start) };
}

/** @param {Contender} contender */
function createTimer({ call, prepare }) {
  const loop = unshared(timeCalls);
  return (/** @type {number} */ calls) => {
    prepare?.();
    return loop(call, calls);
  };
}

/**
 * @param {Contender} contender
 * @returns {Promise<Entrant>}
 */
async function enter(contender) {
  await checkOutput(contender);
  const timer = createTimer(contender);
  return { name: contender.name, time: (calls) => timer(calls).elapsedNs };
}

/** @param {Entrant} entrant */
function createLane({ name, time, roundMs = ROUND_MS }) {
  let calls = 1;
  let bestMs = Infinity;
  /** @type {import('../../harness/measure.js').Round[]} */
  const rounds = [];
  async function runRound() {
    const callsMs = (await time(calls)) / 1e6;
    rounds.push({ calls, callsMs, totalMs: callsMs });
    bestMs = Math.min(bestMs, callsMs / calls);
    calls = Math.max(1, Math.min(16 * calls, Math.round(roundMs / bestMs)));
  }
  return { name, rounds, runRound };
}

/**
 * Gives every entrant of every row one round in each pass, so that all of them meet the same quiet
 * moments.
 * @param {Entrant[][]} rows
 * @param {number} timeMs for each entrant
 * @returns {Promise<Record<string, Timing>[]>} for each row, by name
 */
async function race(rows, timeMs) {
  const lanes = rows.map((entrants) => entrants.map(createLane));
  for (let pass = -WARM_UP_PASSES; pass < timeMs / ROUND_MS; pass++) {
    for (const { runRound } of shuffled(lanes.flat())) await runRound();
  }
  return lanes.map((row) =>
    Object.fromEntries(
      row.map(({ name, rounds }) => [name, summarize(rounds.slice(WARM_UP_PASSES))]),
    ),
  );
}

module.exports = { createTimer, enter, race };
