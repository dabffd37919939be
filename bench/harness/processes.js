'use strict';

// Runs one program in several processes: as it is, and with an entry point preloaded.

const { fork } = require('node:child_process');
const { alternate, speedups } = require('./measure.js');

/** @typedef {(question: object) => Promise<any>} Ask sends a message, and gives the reply */

/** @param {string} entry such as `register` */
const preloading = (entry) => ['--require', require.resolve(`../../lib/${entry}.js`)];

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
 * @template T
 * @param {string} program
 * @param {Record<string, string[]>} execArgvs by the name of each process
 * @param {(processes: { name: string, ask: Ask }[]) => Promise<T>} use
 */
async function withProcesses(program, execArgvs, use) {
  const processes = Object.entries(execArgvs).map(([name, argv]) => start(program, name, argv));
  try {
    return await use(processes);
  } finally {
    for (const { child } of processes) child.kill();
  }
}

/**
 * With `aesni/register` against without.
 * @param {string} program
 * @param {(ask: Ask, name: string) => Promise<() => Promise<number>>} prepare warms a process up,
 *   and gives the function that runs a round in it
 * @param {number} roundCount
 * @returns {Promise<import('./run.js').Measured>}
 */
function compareProcesses(program, prepare, roundCount) {
  const execArgvs = { aesni: preloading('register'), 'node:crypto': [] };
  return withProcesses(program, execArgvs, async (processes) => {
    const runners = await Promise.all(
      processes.map(async ({ name, ask }) => ({ name, runRound: await prepare(ask, name) })),
    );
    const timings = await alternate(runners, roundCount);
    return { timings, ratios: speedups(timings) };
  });
}

module.exports = { compareProcesses, preloading, withProcesses };
