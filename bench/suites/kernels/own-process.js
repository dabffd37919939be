'use strict';

const { WrongOutputError } = require('../../harness/measure.js');

/** @type {import('./resident.js').Program} */
const OWN_PROGRAM = { command: process.execPath, args: [require.resolve('./own-program.js')] };

/**
 * Gives the same job to each of this package's resident processes, to run at the same time.
 * @param {import('./resident.js').Resident[]} residents
 * @param {string} route
 * @param {import('./routes.js').Params} params
 * @returns {Promise<import('./rounds.js').Entrant>}
 */
async function enterProcesses(residents, route, { mode, bits, direction, size }) {
  const jobs = await Promise.all(
    residents.map(({ add }) => add(route, mode, bits, direction, size)),
  );
  if (jobs.some(({ reply }) => reply !== 'correct'))
    throw new WrongOutputError('aesni gave a wrong output, so it was not timed');
  return {
    name: 'aesni',
    // From the first start to the last end, so that rounds that did not overlap cannot pass for
    // parallel ones.
    async time(calls) {
      const spans = await Promise.all(jobs.map(({ time }) => time(calls)));
      return (
        Math.max(...spans.map(([elapsed, start]) => start + elapsed)) -
        Math.min(...spans.map(([, start]) => start))
      );
    },
  };
}

module.exports = { OWN_PROGRAM, enterProcesses };
