'use strict';
// Resolving a promise with an object reads its `then`, which shows the object to a getter on
// Object.prototype. Node 24 hides plaintext and keys from such a getter, and so do these functions.
// A result must therefore never be returned from an `async` function or a callback of `then`.
const { isPromise } = require('node:util').types;
const { yieldToEventLoop } = require('../core/scheduling.js');

/**
 * @param {(result: any) => void} resolve
 * @param {any} result
 */
function resolveUnseen(resolve, result) {
  if (!('then' in Object(result))) return resolve(result);
  Reflect.defineProperty(result, 'then', { value: undefined, configurable: true });
  resolve(result);
  Reflect.deleteProperty(result, 'then');
}

/**
 * As `promise.then(onResult, onError)`.
 * @template T
 * @param {Promise<T>} promise
 * @param {(result: T) => unknown} onResult
 * @param {(error: unknown) => unknown} [onError]
 * @returns {Promise<any>}
 */
const follow = (promise, onResult, onError = (error) => Promise.reject(error)) =>
  new Promise((resolve, reject) => {
    /** @type {(next: unknown) => unknown} */
    const settle = (next) =>
      isPromise(next) ? next.then(settle, reject) : resolveUnseen(resolve, next);
    promise
      .then(
        (result) => void settle(onResult(result)),
        (error) => void settle(onError(error)),
      )
      .catch(reject);
  });

/**
 * Settles after a turn of the event loop: an `await` loop would otherwise starve timers and I/O.
 * @param {unknown} result
 */
const afterYield = (result) =>
  new Promise((resolve) => void yieldToEventLoop().then(() => resolveUnseen(resolve, result)));

module.exports = { afterYield, follow };
