'use strict';
// The segmented format as a Transform. A few segments are in the works at once, and come out in
// order.
const { Transform, addAbortSignal } = require('node:stream');
const { allocate, wipe } = require('../core/bytes.js');
const { readOptions, readSignal } = require('../core/options.js');
const { whenSettled } = require('../core/scheduling.js');
const { createStopSignal } = require('../core/stop-signal.js');
const { threadCount } = require('../core/threads.js');
const { HEADER_BYTES, Segments } = require('./format.js');

/** @import { TransformCallback } from 'node:stream' */

class SegmentedStream extends Transform {
  #segments;
  #stop = createStopSignal();
  #awaitsHeader;
  /**
   * The segment being filled. It is full only once a later byte shows that it is not the last.
   * @type {Buffer | undefined}
   */
  #staging;
  #filled = 0;
  /** @type {Buffer[]} */
  #spare = [];
  /**
   * Each settles when its segment has been pushed, or the stream has failed.
   * @type {Promise<void>[]}
   */
  #deliveries = [];
  #wanted = true;
  #onWanted = () => {};

  /**
   * @param {boolean} decrypt
   * @param {unknown} secret
   * @param {unknown} options
   */
  constructor(decrypt, secret, options) {
    const signal = readSignal(readOptions(options).signal);
    const segments = new Segments(decrypt, secret, options);
    const header = decrypt ? undefined : segments.makeHeader();
    super();
    this.#segments = segments;
    this.#awaitsHeader = decrypt;
    if (header) this.push(header);
    if (signal) addAbortSignal(signal, this);
  }

  get #capacity() {
    return this.#awaitsHeader ? HEADER_BYTES : this.#segments.nextInputBytes;
  }

  /** @param {Buffer} chunk */
  async #take(chunk) {
    for (let at = 0; at < chunk.length && !this.destroyed;) {
      if (this.#filled === this.#capacity) {
        await this.#submit(false);
        continue;
      }
      this.#staging ??= this.#spare.pop() ?? allocate(this.#segments.segmentBytes);
      const copied = chunk.copy(
        this.#staging,
        this.#filled,
        at,
        Math.min(chunk.length, at + this.#capacity - this.#filled),
      );
      this.#filled += copied;
      at += copied;
    }
  }

  /** @param {boolean} isLast */
  async #submit(isLast) {
    const staging = this.#staging ?? allocate(0);
    const data = staging.subarray(0, this.#filled);
    this.#filled = 0;
    if (this.#awaitsHeader) {
      this.#awaitsHeader = false;
      this.#segments.readHeader(data);
      if (isLast) await this.#submit(true);
      return;
    }
    this.#staging = undefined;
    const job = this.#segments.cryptAsync(data, isLast, this.#stop).finally(() => {
      wipe(data);
      this.#spare.push(staging);
    });
    // A failure is reported in its turn, and must not count as unhandled until then.
    job.catch(() => {});
    this.#deliveries.push(this.#deliver(this.#deliveries.at(-1), job));
    while (this.#deliveries.length > (isLast ? 0 : threadCount())) await this.#deliveries.shift();
  }

  /**
   * @param {Promise<void> | undefined} previous
   * @param {Promise<Uint8Array>} job
   */
  async #deliver(previous, job) {
    await previous;
    // A Transform holds back only between writes, and one write may hold any number of segments.
    if (!this.#wanted && !this.destroyed)
      await new Promise((resolve) => {
        this.#onWanted = () => resolve(undefined);
      });
    try {
      const output = await job;
      if (output.length === 0 || this.destroyed) return;
      this.#wanted = false;
      if (this.push(output)) this.#wanted = true;
    } catch (error) {
      this.destroy(/** @type {Error} */ (error));
    }
  }

  /**
   * @override
   * @param {number} size
   */
  _read(size) {
    this.#wanted = true;
    this.#onWanted();
    super._read(size);
  }

  /**
   * @override
   * @param {Buffer} chunk
   * @param {string} _encoding
   * @param {TransformCallback} callback
   */
  _transform(chunk, _encoding, callback) {
    whenSettled(this.#take(chunk), callback);
  }

  /**
   * @override
   * @param {TransformCallback} callback
   */
  _flush(callback) {
    // A stream that has failed must not go on to end as if it were whole.
    whenSettled(this.#submit(true), (error) => (this.destroyed ? undefined : callback(error)));
  }

  /**
   * @override
   * @param {Error | null} error
   * @param {(error: Error | null) => void} callback
   */
  _destroy(error, callback) {
    this.#stop.abort();
    this.#segments.destroy();
    if (this.#staging) wipe(this.#staging.subarray(0, this.#filled));
    this.#onWanted();
    callback(error);
  }
}

/**
 * @param {unknown} secret
 * @param {unknown} [options]
 */
const createEncryptStream = (secret, options) => new SegmentedStream(false, secret, options);

/**
 * @param {unknown} secret
 * @param {unknown} [options]
 */
const createDecryptStream = (secret, options) => new SegmentedStream(true, secret, options);

module.exports = { createDecryptStream, createEncryptStream };
