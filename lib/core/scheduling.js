'use strict';
// Waiting that a test runner's fake timers cannot hold up. They replace setImmediate,
// process.nextTick and queueMicrotask, even in node:timers and before this file is loaded. Both
// scheduler.yield and callbackify reach the real ones from inside Node.
const { scheduler } = require('node:timers/promises');
const { callbackify } = require('node:util');
const { abortError } = require('./errors.js');

/** A timer can be late by twice this: the loop may be held after I/O, and after immediates. */
const MAX_HOLD_SECONDS = 0.005;

/** Lets the event loop turn once. */
const yieldToEventLoop = () => scheduler.yield();

/** @type {Promise<void> | undefined} */
let pendingYield;
let heldSince = 0;

/**
 * For a loop to await at each step, since awaiting work that is already done lets no timer, signal
 * or I/O in. It waits only once all such loops together have kept the event loop for too long.
 */
function yieldIfDue() {
  // Fake timers leave this clock alone.
  const now = process.uptime();
  if (pendingYield === undefined) {
    heldSince = now;
    pendingYield = yieldToEventLoop().then(() => (pendingYield = undefined));
  }
  return now - heldSince > MAX_HOLD_SECONDS ? pendingYield : undefined;
}

/** About a millisecond of copying, with its page faults. */
const SLICE_BYTES = 1 << 20;

/**
 * Lets the event loop turn between slices. Gives 0, or the first status that `work` gives.
 * @param {number} length
 * @param {(start: number, length: number) => number | void} work
 */
async function inSlices(length, work) {
  for (let start = 0; start < length;) {
    if (start > 0) await yieldToEventLoop();
    // A short rest is not worth a turn.
    const bytes = length - start < 1.5 * SLICE_BYTES ? length - start : SLICE_BYTES;
    const failure = work(start, bytes);
    if (failure) return failure;
    start += bytes;
  }
  return 0;
}

/**
 * @template T
 * @param {Promise<T>} work
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<T>}
 */
const unlessAborted = (work, signal) =>
  new Promise((resolve, reject) => {
    const abort = () => reject(abortError(signal));
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });

/**
 * Calls back off the promise, so that a listener's exception is an uncaught one, as in any stream.
 * @type {<T>(work: Promise<T>, callback: (error: Error | null, result: T) => void) => void}
 */
const whenSettled = callbackify((/** @type {Promise<any>} */ work) => work);

module.exports = { inSlices, unlessAborted, yieldToEventLoop, yieldIfDue, whenSettled };
