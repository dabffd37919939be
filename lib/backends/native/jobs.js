'use strict';
// Runs work on the addon's threads.
const { lengthOf } = require('../../core/bytes.js');
const { status } = require('../../core/interface.js');
const { withFixedLengths } = require('../../core/resizable.js');
const { HOLDS_STORES, runOnCopies } = require('./job-memory.js');
const { addon, passText, putJob, putThreads, results } = require('./mailbox.js');

/** @type {Map<number, (result: number) => void>} */
const running = new Map();
let lastId = 0;

/**
 * @param {number} id
 * @param {number} outcome
 */
const onFinished = (id, outcome) => running.get(id)?.(outcome);

/**
 * A signal's jobs share one listener, since adding or removing one searches all the others.
 * @type {WeakMap<AbortSignal, { ids: Set<number>, cancel(): void }>}
 */
const watches = new WeakMap();

/**
 * @param {AbortSignal} signal
 * @param {number} id
 */
function watch(signal, id) {
  const known = watches.get(signal);
  if (known) {
    known.ids.add(id);
    return;
  }
  const ids = new Set([id]);
  function cancel() {
    watches.delete(signal);
    for (const each of ids) {
      putJob(each);
      addon.cancelJob();
    }
  }
  signal.addEventListener('abort', cancel, { once: true });
  watches.set(signal, { ids, cancel });
}

/**
 * @param {AbortSignal} signal
 * @param {number} id
 */
function unwatch(signal, id) {
  const known = watches.get(signal);
  if (!known?.ids.delete(id) || known.ids.size > 0) return;
  watches.delete(signal);
  signal.removeEventListener('abort', known.cancel);
}

/**
 * @typedef {object} Job
 * @property {Uint8Array} data
 * @property {Uint8Array} [aad]
 * @property {Uint8Array} output
 * @property {number} size the most that is written to `output`
 * @property {boolean} ownsInput no code outside the package can reach `data` or `aad`
 * @property {boolean} ownsOutput
 * @property {AbortSignal} [signal]
 * @property {(aad: Uint8Array | undefined) => void} fillMailbox
 */

/**
 * Gives the bytes written, or a status.
 * @param {Job} job
 */
function runJob(job) {
  if (job.ownsInput && job.ownsOutput) return start(job, false);
  return withFixedLengths(
    job.data,
    job.aad,
    job.ownsOutput ? undefined : job.output,
    (data, aad) =>
      HOLDS_STORES
        ? start({ ...job, data, aad }, true)
        : runOnCopies({ ...job, data, aad }, (own) => start(own, false)),
  );
}

/**
 * @param {Job} job
 * @param {boolean} holdsStores
 * @returns {Promise<number>}
 */
async function start({ data, output, aad, signal, fillMailbox }, holdsStores) {
  const totalLength = () => lengthOf(data) + lengthOf(output) + (aad ? lengthOf(aad) : 0);
  const lengthBefore = totalLength();
  addon.listen(onFinished);

  const id = (lastId = (lastId + 1) & 0x3fffffff);
  try {
    if (signal) watch(signal, id);
    /** @type {Promise<number>} */
    const finished = new Promise((resolve) => running.set(id, resolve));
    if (!running.has(id)) return await finished; // Its executor overflowed the stack.
    if (signal?.aborted) return status.ABORTED;
    putThreads(Infinity);
    // The last of the caller's code has run.
    if (totalLength() !== lengthBefore) return status.BAD_ARGUMENT;
    fillMailbox(aad);
    passText();
    putJob(id, holdsStores);
    addon.startJob(data, output, aad);
    // No call here: if it overflowed the stack, the promise would settle while the job still ran.
    if (results[0] < 0) return results[0];
    const outcome = await finished;
    return totalLength() === lengthBefore ? outcome : status.BAD_ARGUMENT;
  } finally {
    running.delete(id);
    if (signal) unwatch(signal, id);
  }
}

module.exports = { runJob };
