'use strict';
// The ways to reach a kernel through the public API: one thread, `output` given, padding off.

const { createMessages, keyContender } = require('../../contenders/prepared.js');
const { BLOCK, createTimers, grid, modeOf } = require('../../harness/index.js');

/** @typedef {Parameters<typeof keyContender>[1]} Call */

/** @type {typeof grid} only the modes of the defaults, and only whole blocks */
const blockGrid = (options, defaults) =>
  grid(options, defaults).filter(
    ({ params }) => defaults.modes?.includes(params.mode) && params.size % BLOCK === 0,
  );

/** @type {typeof grid} any length that the mode takes without padding */
const unpaddedGrid = (options, defaults) =>
  grid(options, defaults).filter(({ params: p }) => !modeOf(p.mode).padded || p.size % BLOCK === 0);

/** @type {(call: Call, params: Bench.Params) => ReturnType<typeof createTimers>} */
async function ownTimers(call, params) {
  const messages = await createMessages(1, params, false);
  return createTimers([keyContender('aesni', call, messages, 1)]);
}

/** @type {((calls: number) => number)[]} in a child process */
const jobs = [];

/** @type {(call: Call, params: Bench.Params) => Promise<number>} the job's number */
const addJob = async (call, params) => jobs.push((await ownTimers(call, params)).aesni) - 1;

/** @type {(job: number, calls: number) => number} */
const timeJob = (job, calls) => jobs[job](calls);

/** @type {(node: Bench.RemoteCall, call: Call, params: Bench.Params) => Promise<Bench.Timers>} */
async function processTimers(node, call, params) {
  const job = await node(__filename, 'addJob', call, params);
  return { aesni: (calls) => node(__filename, 'timeJob', job, calls) };
}

module.exports = { addJob, blockGrid, ownTimers, processTimers, timeJob, unpaddedGrid };
