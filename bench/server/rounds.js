'use strict';

// Rounds that are measured in CPU time, which also counts timers, collections and other threads.

const { shuffled, summarizeSingles } = require('../measure.js');

const INTERVAL_MS = 3;
const MIN_ROUNDS = 3;

/** The CPU time of this process so far, in milliseconds. */
function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * @param {number} count
 * @param {() => void} work runs `count` times, once in each interval
 * @returns {Promise<void>}
 */
function pace(count, work) {
  return new Promise((resolve) => {
    let done = 0;
    const timer = setInterval(() => {
      work();
      if (++done < count) return;
      clearInterval(timer);
      resolve();
    }, INTERVAL_MS);
  });
}

/**
 * Gives every contender a turn in each round, in random order.
 * @param {{ name: string, runRound: () => Promise<number> }[]} runners a round gives one call's ms
 * @param {number} roundCount
 */
async function alternate(runners, roundCount) {
  const entries = runners.map((runner) => ({ ...runner, times: /** @type {number[]} */ ([]) }));
  for (let round = 0; round < Math.max(MIN_ROUNDS, roundCount); round++) {
    for (const { runRound, times } of shuffled(entries)) times.push(await runRound());
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, summarizeSingles(times)]));
}

module.exports = { INTERVAL_MS, alternate, cpuMs, pace };
