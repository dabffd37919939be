'use strict';
// Runs work on the addon's threads, which read and write the caller's memory directly.
const { isSharedArrayBuffer } = require('node:util').types;
const { bufferOf, lengthOf } = require('../../core/bytes.js');
const { status } = require('../../core/interface.js');
const { withFixedLengths } = require('../../core/resizable.js');
const { structuredClone, workerThreads } = require('../../core/worker-threads.js');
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

const byteLengthOf = Object.getOwnPropertyDescriptor(ArrayBuffer.prototype, 'byteLength')?.get;

/**
 * How a transfer that names `buffer` twice fails. It transfers nothing.
 * @param {any} buffer
 */
function refusalOf(buffer) {
  try {
    return structuredClone('', { transfer: [buffer, buffer] });
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    if (name === 'RangeError') throw error;
    return message;
  }
}

const WASM_PAGE = 65536;
/** @type {WeakSet<object>} */
const pinned = new WeakSet();
/** @type {string | false | undefined} */
let usualRefusal;

/**
 * WebAssembly's memory cannot be transferred, and V8 ends the process if it grows once it is
 * marked.
 * @param {ArrayBufferLike} buffer
 */
function needsMark(buffer) {
  if (pinned.has(buffer) || isSharedArrayBuffer(buffer)) return false;
  if (byteLengthOf?.call(buffer) % WASM_PAGE !== 0) return true;
  if (usualRefusal === undefined) {
    const sample = new ArrayBuffer(1);
    const refusal = refusalOf(sample);
    // Deno detaches the buffer instead, so there WebAssembly's memory cannot be told from others.
    usualRefusal = sample.byteLength === 1 && refusal;
  }
  return usualRefusal !== false && refusalOf(buffer) === usualRefusal;
}

/**
 * A transfer would hand the memory to an owner that may free it. Node has no way to lift this mark.
 * @param {Uint8Array} bytes
 */
function pin(bytes) {
  try {
    const buffer = bufferOf(bytes);
    if (needsMark(buffer)) workerThreads().markAsUntransferable(buffer);
    pinned.add(buffer);
  } catch (error) {
    // Other runtimes lack it, but a stack overflow must not leave the buffer unmarked.
    if (/** @type {Error} */ (error).name === 'RangeError') throw error;
  }
}

/**
 * @typedef {{ data: Uint8Array, output: Uint8Array, fresh: boolean, aad?: Uint8Array, signal?:
 *   AbortSignal }} Job
 * @typedef {(aad: Uint8Array | undefined) => void} FillMailbox
 */

/**
 * Gives the bytes written, or a status.
 * @param {Job} job
 * @param {FillMailbox} fillMailbox
 */
const runJob = (job, fillMailbox) =>
  withFixedLengths(job.data, job.aad, job.fresh ? undefined : job.output, (data, aad) =>
    runFixedJob({ ...job, data, aad }, fillMailbox),
  );

/**
 * @param {Job} job
 * @param {FillMailbox} fillMailbox
 * @returns {Promise<number>}
 */
async function runFixedJob({ data, output, fresh, aad, signal }, fillMailbox) {
  // Nobody else has a fresh output, so nobody can transfer it.
  if (!fresh || data !== output) pin(data);
  if (aad) pin(aad);
  if (!fresh) pin(output);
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
    putJob(id);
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
