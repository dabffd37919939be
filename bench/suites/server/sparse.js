'use strict';

// Messages that come one at a time, to a sleeping thread with cold caches.

const { collectAllGarbage } = require('../../harness/garbage.js');
const {
  WrongOutputError,
  alternate,
  measure,
  summarizeSingles,
} = require('../../harness/measure.js');
const { cpuMs, pace } = require('./rounds.js');

const MESSAGES_A_ROUND = 20;
const IDLE = { name: 'idle', call() {}, isCorrect: () => true };

/** @param {import('../../harness/measure.js').Contender} contender */
function createRunner({ name, call, isCorrect }) {
  async function runRound() {
    /** @type {unknown} */
    let output;
    const start = cpuMs();
    await pace(MESSAGES_A_ROUND, () => {
      output = call();
    });
    const spent = cpuMs() - start;
    if (!isCorrect(output)) throw new WrongOutputError(`${name} gave a wrong output`);
    return spent / MESSAGES_A_ROUND;
  }
  return { name, runRound };
}

/**
 * @param {import('../../harness/measure.js').Contender[]} contenders aesni and node:crypto
 * @param {number} timeMs
 * @returns {Promise<import('../../harness/run.js').Measured>}
 */
async function measureSparse(contenders, timeMs) {
  // Checks the outputs, and leaves the code compiled as in a server that has been up for a while.
  await measure(contenders, { timeMs });
  await collectAllGarbage();
  const { idle, ...gross } = await alternate([...contenders, IDLE].map(createRunner), timeMs / 6);
  const timings = Object.fromEntries(
    Object.entries(gross).map(([name, { roundsNs }]) => [
      name,
      summarizeSingles(roundsNs.map((ns, round) => (ns - idle.roundsNs[round]) / 1e6)),
    ]),
  );

  // One round's difference can be zero or less, so this row divides the medians.
  const [ours, theirs] = Object.values(timings).map(({ medianNs }) => medianNs);
  if (ours > 0 && theirs > 0) return { timings, ratios: { 'node:crypto': theirs / ours } };
  return { timings: {}, ratios: {}, problems: ['lost in the noise; raise --time'] };
}

module.exports = { measureSparse };
