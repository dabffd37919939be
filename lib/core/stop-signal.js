'use strict';
// How a stream stops its own jobs, and its source's reads. The global AbortController may be
// jsdom's or a polyfill, which Node's functions refuse.
const { transferableAbortController } = require('node:util');

/** The part of an AbortSignal that jobs use, for any number of listeners. */
class StopSignal {
  aborted = false;
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /**
   * @param {'abort'} _type
   * @param {() => void} listener
   */
  addEventListener(_type, listener) {
    this.#listeners.add(listener);
  }

  /**
   * @param {'abort'} _type
   * @param {() => void} listener
   */
  removeEventListener(_type, listener) {
    this.#listeners.delete(listener);
  }

  abort() {
    if (this.aborted) return;
    this.aborted = true;
    for (const listener of this.#listeners) listener();
    this.#listeners.clear();
  }
}

/** @typedef {AbortSignal & { abort(): void }} Stop */

const createStopSignal = () => /** @type {Stop} */ (/** @type {unknown} */ (new StopSignal()));

/**
 * Node's own AbortController, for a signal that the caller's code will pass to fetch or http. Bun
 * lacks the function that gives it.
 * @returns {AbortController}
 */
const createAbortController = () => transferableAbortController?.() ?? new AbortController();

module.exports = { createAbortController, createStopSignal };
