'use strict';
// The segmented format as a Transform: a coder reads what is written, and its chunks are pushed.
const { Transform, addAbortSignal } = require('node:stream');
const { allocate } = require('../core/bytes.js');
const { abortError } = require('../core/errors.js');
const { readKnownOptions, readSignal } = require('../core/options.js');
const { whenSettled } = require('../core/scheduling.js');
const { createStopSignal } = require('../core/stop-signal.js');
const { SegmentedCoder } = require('./coder.js');
const { STREAM_OPTIONS } = require('./format.js');
const { Reader, bytesOfChunk, readFromChunks } = require('./reader.js');
const { segmentsForEach } = require('./secrets.js');

/** @import { TransformCallback } from 'node:stream' */

class SegmentedStream extends Transform {
  #stop = createStopSignal();
  #reader = new Reader(readFromChunks({ next: () => this.#nextWritten() }));
  #coder;
  /**
   * The latest write, or the end, until the coder takes it.
   * @type {IteratorResult<Uint8Array> | undefined}
   */
  #written;
  /**
   * Calls its callback, once the coder wants more or has finished.
   * @type {(error: Error | null) => void}
   */
  #release = () => {};
  #isWanted = true;
  /** Its reader paused on a large chunk. Node still asks for another, which would only lie there. */
  #isHeldUp = false;
  #wake = () => {};

  /**
   * @param {boolean} decrypt
   * @param {unknown} secret
   * @param {unknown} options
   */
  constructor(decrypt, secret, options) {
    const given = readKnownOptions(options, STREAM_OPTIONS);
    const signal = readSignal(given.signal);
    const candidates = segmentsForEach(decrypt, secret, given);
    super({ decodeStrings: false });
    this.#coder = new SegmentedCoder(this.#reader, candidates, this.#stop);
    whenSettled(this.#run(), (error) => {
      // Without its last callback, a stream that was destroyed cannot go on to end as if it were whole.
      const isAtEnd = this.#written?.done || this.#reader.hasEnded;
      if (error) this.destroy(error);
      if (!this.destroyed || !isAtEnd) this.#release(this.errored ?? error);
    });
    if (signal) addAbortSignal(signal, this);
  }

  /** @param {() => unknown} isReady */
  async #until(isReady) {
    while (!isReady() && !this.destroyed)
      await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
    if (this.destroyed) throw abortError();
  }

  async #nextWritten() {
    if (!this.#written) this.#release(null);
    await this.#until(() => this.#written);
    const written = /** @type {IteratorResult<Uint8Array>} */ (this.#written);
    this.#written = undefined;
    return written;
  }

  /** @param {IteratorResult<Uint8Array>} next */
  #pushNext({ done, value }) {
    if (done || value.length === 0 || this.destroyed) return !done;
    this.#isWanted = false;
    const isLarge = value.length >= this.readableHighWaterMark;
    if (this.push(value)) {
      this.#isWanted = true;
      this.#isHeldUp = isLarge && this.isPaused();
    }
    return true;
  }

  /**
   * Each chunk is one segment, and belongs to the stream's reader.
   * @param {number} bytes
   */
  async #newOutput(bytes) {
    await this.#until(() => !this.#isHeldUp);
    return allocate(bytes);
  }

  async #run() {
    const chunks = this.#coder.chunks({ next: (bytes) => this.#newOutput(bytes), chunkBytes: 0 });
    try {
      // One write may hold any number of segments.
      while (await chunks.next().then((next) => this.#pushNext(next)))
        await this.#until(() => this.#isWanted || this.#coder.isDone);
    } finally {
      this.#coder.end();
      await this.#reader.wipe();
    }
  }

  /**
   * @param {IteratorResult<Uint8Array>} written
   * @param {TransformCallback} callback
   */
  #offer(written, callback) {
    this.#written = written;
    // By way of a promise, so that the callback runs in its writer's asynchronous context.
    whenSettled(new Promise((resolve) => (this.#release = resolve)), (_, error) => callback(error));
    this.#wake();
  }

  /**
   * @override
   * @param {number} [size] 0 when Node only fills its buffer
   */
  read(size) {
    if (size !== 0 && this.#isHeldUp) {
      this.#isHeldUp = false;
      this.#wake();
    }
    return super.read(size);
  }

  /** @override */
  _read() {
    this.#isWanted = true;
    this.#wake();
  }

  /**
   * Not `_transform`, whose own holding back would wait for ever after a reader's `unshift`.
   * @override
   * @param {Buffer | string} chunk
   * @param {BufferEncoding} encoding
   * @param {TransformCallback} callback
   */
  _write(chunk, encoding, callback) {
    try {
      this.#offer({ value: bytesOfChunk(chunk, encoding) }, callback);
    } catch (error) {
      callback(/** @type {Error} */ (error));
    }
  }

  /**
   * @override
   * @param {TransformCallback} callback
   */
  _flush(callback) {
    this.#offer({ done: true, value: undefined }, callback);
  }

  /**
   * @override
   * @param {Error | null} error
   * @param {(error: Error | null) => void} callback
   */
  _destroy(error, callback) {
    this.#stop.abort();
    this.#coder.end();
    this.#wake();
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
