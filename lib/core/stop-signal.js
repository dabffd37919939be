'use strict';
// How a stream stops its own jobs. The global AbortController may be jsdom's, which Node's
// functions refuse, and no module of Node's has a stable one.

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

module.exports = { createStopSignal };
