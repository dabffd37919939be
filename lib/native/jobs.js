'use strict';
// Runs work on the addon's threads, which read and write the caller's memory directly.
const { isSharedArrayBuffer } = require('node:util').types;
const { bufferOf, lengthOf } = require('../bytes.js');
const status = require('../status.js');
const { withSteadyBuffers } = require('../steady.js');
const { addon, passText, putJob, putThreads, results } = require('./mailbox.js');

/** @type {Map<number, (result: number) => void>} */
const running = new Map();
let lastId = 0;
let listening = false;

const byteLengthOf = Object.getOwnPropertyDescriptor(ArrayBuffer.prototype, 'byteLength')?.get;

/** How a transfer that names `buffer` twice fails. It transfers nothing. @param {any} buffer */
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
 * WebAssembly's memory cannot be transferred, and V8 ends the process if it grows once it is marked.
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
    if (needsMark(buffer)) require('node:worker_threads').markAsUntransferable(buffer);
    pinned.add(buffer);
  } catch (error) {
    // Other runtimes lack it, but a stack overflow must not leave the buffer unmarked.
    if (/** @type {Error} */ (error).name === 'RangeError') throw error;
  }
}

/**
 * @typedef {{ data: Uint8Array, output: Uint8Array, fresh: boolean, aad?: Uint8Array, signal?: AbortSignal }} Job
 * @typedef {(aad: Uint8Array | undefined) => void} FillMailbox
 */

/** Gives the bytes written, or one of status.js. @param {Job} job @param {FillMailbox} fillMailbox */
const runJob = (job, fillMailbox) => withSteadyBuffers(job.data, job.aad, job.fresh ? undefined : job.output,
  (data, aad) => runSteadyJob({ ...job, data, aad }, fillMailbox));

/** @param {Job} job @param {FillMailbox} fillMailbox @returns {Promise<number>} */
async function runSteadyJob({ data, output, fresh, aad, signal }, fillMailbox) {
  pin(data);
  if (aad) pin(aad);
  if (!fresh) pin(output);
  const totalLength = () => lengthOf(data) + lengthOf(output) + (aad ? lengthOf(aad) : 0);
  const lengthBefore = totalLength();
  if (!listening) {
    listening = true;
    addon.listen((/** @type {number} */ id, /** @type {number} */ outcome) => running.get(id)?.(outcome));
  }

  const id = (lastId = (lastId + 1) & 0x3fffffff);
  function cancel() {
    putJob(id);
    addon.cancelJob();
  }
  try {
    signal?.addEventListener('abort', cancel, { once: true });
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
    signal?.removeEventListener('abort', cancel);
  }
}

module.exports = { runJob };
