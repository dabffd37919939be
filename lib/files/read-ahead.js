'use strict';
// The ciphertext of one range, segment by segment. The next read runs while the present one is
// decrypted.
const { allocate } = require('../core/bytes.js');
const { createAbortController } = require('../core/stop-signal.js');

/** @import { Layout } from './layout.js' */
/** @import { Source } from './source.js' */

/**
 * A range's first read. A reader must also take this much of any read before the next one starts,
 * so that one who seeks and leaves costs little.
 */
const LEAST_READ_BYTES = 1 << 18;
const MOST_READ_BYTES = 1 << 22;

/**
 * A read of the segments before `after`. Its times are by process.uptime, which fake timers leave
 * alone.
 * @typedef {{ after: number, bytes: Promise<Buffer>, began: number, arrived?: number }} Read
 */

class ReadAhead {
  #source;
  #layout;
  #last;
  /** These three count the segments in a read. */
  #least;
  #most;
  #perRead;
  /** The segment to give next. */
  #index;
  /** What is left of the present read, and how many segments have been taken from it. */
  #bytes = allocate(0);
  #taken = 0;
  #after;
  /** @type {Read | undefined} */
  #next;
  /**
   * Of the present read and the next. Each read has its own, since listeners that a source never
   * removes would pile up on a shared signal, and keep every read's bytes in memory.
   * @type {AbortController[]}
   */
  #controllers = [];

  /**
   * @param {InstanceType<typeof Source>} source
   * @param {InstanceType<typeof Layout>} layout
   * @param {number} first the range's first segment
   * @param {number} last
   */
  constructor(source, layout, first, last) {
    this.#source = source;
    this.#layout = layout;
    this.#index = this.#after = first;
    this.#last = last;
    this.#perRead = this.#least = Math.ceil(LEAST_READ_BYTES / layout.segmentBytes);
    this.#most = Math.max(this.#least, Math.floor(MOST_READ_BYTES / layout.segmentBytes));
  }

  #beginRead() {
    const after = Math.min(this.#last + 1, this.#after + this.#perRead);
    const position = this.#layout.startOf(this.#after);
    const controller = createAbortController();
    this.#controllers.push(controller);
    const began = process.uptime();
    const bytes = this.#source.read(position, this.#layout.startOf(after) - position, controller);
    /** @type {Read} */
    const read = { after, bytes, began };
    const noteArrival = () => (read.arrived = process.uptime());
    bytes.then(noteArrival, noteArrival);
    return read;
  }

  /**
   * A reader who has to wait for a read gets longer ones. One who lets it lie for longer than it
   * took gains nothing by its length, and gets shorter ones.
   * @param {Read} read that the reader has just come to
   */
  #resize({ began, arrived }) {
    if (arrived === undefined) this.#perRead = Math.min(this.#most, 2 * this.#perRead);
    else if (process.uptime() - arrived > arrived - began)
      this.#perRead = Math.max(this.#least, Math.floor(this.#perRead / 2));
  }

  async #moveToNextRead() {
    const read = this.#next ?? this.#beginRead();
    this.#next = undefined;
    if (this.#controllers.length > 1) this.#controllers.shift()?.abort();
    this.#resize(read);
    this.#bytes = await read.bytes;
    this.#after = read.after;
    this.#taken = 0;
  }

  async nextSegment() {
    if (this.#index === this.#after) await this.#moveToNextRead();
    else if (this.#taken === this.#least && this.#after <= this.#last)
      this.#next = this.#beginRead();
    const bytes = this.#bytes;
    const length = this.#layout.startOf(this.#index + 1) - this.#layout.startOf(this.#index);
    this.#index++;
    this.#taken++;
    // Even an empty view would keep the read in memory.
    this.#bytes = length < bytes.length ? bytes.subarray(length) : allocate(0);
    return bytes.subarray(0, length);
  }

  /** Tells the source that nothing more is wanted, and lets go of what it gave. */
  abort() {
    this.#bytes = allocate(0);
    this.#next = undefined;
    for (const controller of this.#controllers.splice(0)) controller.abort();
  }
}

module.exports = { ReadAhead };
