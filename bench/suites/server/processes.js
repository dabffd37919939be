'use strict';

// Runs one program twice: as it is, and with `aesni/register` preloaded.

const { fork } = require('node:child_process');
const { alternate, speedups } = require('../../harness/measure.js');

/** @typedef {(question: object) => Promise<any>} Ask sends a message, and gives the reply */

const EXEC_ARGV = {
  aesni: ['--require', require.resolve('../../../lib/register.js')],
  'node:crypto': [],
};

/**
 * @param {string} program
 * @param {string} name
 * @param {string[]} execArgv
 */
function start(program, name, execArgv) {
  const child = fork(program, { execArgv, serialization: 'advanced' });
  /** @type {Promise<never>} */
  const ended = new Promise((_, reject) => {
    child.on('error', reject);
    child.once('exit', () => reject(new Error(`The process with ${name} ended early`)));
  });
  // An exit matters only while a reply is awaited.
  ended.catch(() => {});
  /** @type {Ask} */
  const ask = (question) =>
    Promise.race([ended, new Promise((resolve) => child.once('message', resolve).send(question))]);
  return { name, child, ask };
}

/**
 * @param {string} program
 * @param {(ask: Ask, name: string) => Promise<() => Promise<number>>} prepare warms a process up,
 *   and gives the function that runs a round in it
 * @param {number} roundCount
 * @returns {Promise<import('../../harness/run.js').Measured>}
 */
async function compareProcesses(program, prepare, roundCount) {
  const processes = Object.entries(EXEC_ARGV).map(([name, argv]) => start(program, name, argv));
  try {
    const runners = await Promise.all(
      processes.map(async ({ name, ask }) => ({ name, runRound: await prepare(ask, name) })),
    );
    const timings = await alternate(runners, roundCount);
    return { timings, ratios: speedups(timings) };
  } finally {
    for (const { child } of processes) child.kill();
  }
}

module.exports = { compareProcesses };
