'use strict';
// Waiting that a test runner's fake timers cannot hold up. They replace setImmediate,
// process.nextTick and queueMicrotask, even in node:timers and before this file is loaded. These
// two calls reach the real ones from inside Node.
const { scheduler } = require('node:timers/promises');
const { callbackify } = require('node:util');

/** Lets the event loop turn once. */
const nextTurn = () => scheduler.yield();

/**
 * Calls back off the promise, so that a listener's exception is an uncaught one, as in any stream.
 * @type {<T>(work: Promise<T>, callback: (error: Error | null, result: T) => void) => void}
 */
const whenSettled = callbackify((/** @type {Promise<any>} */ work) => work);

module.exports = { nextTurn, whenSettled };
