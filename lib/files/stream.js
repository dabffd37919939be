'use strict';
// The segmented format as a Transform. While the reader keeps up, a few segments are in the works
// at once. They come out in order.
const { Buffer } = require('node:buffer');
const { Transform, addAbortSignal } = require('node:stream');
const { allocate } = require('../core/bytes.js');
const { UTF8, findEncoding } = require('../core/encodings.js');
const { readKnownOptions, readSignal, wellFormed } = require('../core/options.js');
const { yieldToEventLoop, yieldIfDue, whenSettled } = require('../core/scheduling.js');
const { createStopSignal } = require('../core/stop-signal.js');
const { threadCount } = require('../core/threads.js');
const { HEADER_BYTES, STREAM_OPTIONS } = require('./format.js');
const { destroyAll, findSecret, segmentsForEach } = require('./secrets.js');
const { SegmentBuffer } = require('./segment-buffer.js');

/** @import { TransformCallback } from 'node:stream' */

class SegmentedStream extends Transform {
  /** One for each secret, until the first segment has shown which is right. */
  #candidates;
  #stop = createStopSignal();
  #awaitsHeader;
  /** It goes out with the first segment: S3 refuses a short chunk that is not the last. */
  #unsentHeader;
  /** The segment being filled. It is submitted once a later byte shows that it is not the last. */
  #buffer;
  /**
   * Each settles when its segment has been pushed, or the stream has failed.
   * @type {Promise<void>[]}
   */
  #deliveries = [];
  /** Segments in a row that the reader has kept up with. The more, the more jobs run at once. */
  #promptDeliveries = 0;
  #wanted = true;
  /** @type {(() => void)[]} */
  #awaitingReader = [];

  /**
   * @param {boolean} decrypt
   * @param {unknown} secret
   * @param {unknown} options
   */
  constructor(decrypt, secret, options) {
    const signal = readSignal(readKnownOptions(options, STREAM_OPTIONS).signal);
    const candidates = segmentsForEach(decrypt, secret, options);
    if (!decrypt) destroyAll(candidates.splice(1));
    const header = decrypt ? undefined : candidates[0].makeHeader();
    super({ decodeStrings: false });
    this.#candidates = candidates;
    this.#awaitsHeader = decrypt;
    this.#buffer = decrypt
      ? new SegmentBuffer(HEADER_BYTES, HEADER_BYTES, true)
      : this.#nextBuffer(false);
    this.#unsentHeader = header;
    if (signal) addAbortSignal(signal, this);
  }

  get #segments() {
    return this.#candidates[0];
  }

  /** @param {boolean} likelyFull */
  #nextBuffer(likelyFull) {
    const { nextInputBytes, nextOutputBytes } = this.#segments;
    return new SegmentBuffer(nextInputBytes, nextOutputBytes, likelyFull);
  }

  async #untilWanted() {
    let isWaiting = true;
    // A reader that keeps up is back before the event loop has turned.
    void yieldToEventLoop().then(() => isWaiting && (this.#promptDeliveries = 0));
    await new Promise((resolve) => this.#awaitingReader.push(() => resolve(undefined)));
    isWaiting = false;
  }

  #wake() {
    for (const resume of this.#awaitingReader.splice(0)) resume();
  }

  /**
   * @param {Buffer | string} given
   * @param {BufferEncoding} encoding
   */
  async #take(given, encoding) {
    if (typeof given === 'string' && findEncoding(encoding) === UTF8) wellFormed('data', given);
    const chunk = typeof given === 'string' ? Buffer.from(given, encoding) : given;
    for (let at = 0; at < chunk.length && !this.destroyed;) {
      if (this.#buffer.isFull) await this.#submit(false);
      else if (this.#buffer.filled === 0 && !this.#wanted) await this.#untilWanted();
      else at += this.#buffer.take(chunk, at);
    }
  }

  /** @param {boolean} isLast */
  async #submit(isLast) {
    const buffer = this.#buffer;
    if (this.#awaitsHeader) {
      this.#awaitsHeader = false;
      for (const segments of this.#candidates) segments.readHeader(buffer.joined());
      this.#buffer = this.#nextBuffer(false);
      if (isLast) await this.#submit(true);
      return;
    }
    const job =
      this.#candidates.length > 1
        ? Promise.resolve(await this.#chooseSecret(buffer.joined(), isLast))
        : this.#crypt(buffer, isLast);
    this.#buffer = this.#nextBuffer(true);
    // A failure is reported after the earlier segments, and must not count as unhandled until then.
    job.catch(() => {});
    this.#deliveries.push(this.#deliver(this.#deliveries.at(-1), job));
    const ahead = isLast ? 0 : Math.min(threadCount(), Math.floor(this.#promptDeliveries / 3));
    while (this.#deliveries.length > ahead) await this.#deliveries.shift();
    if (!isLast) await yieldIfDue();
  }

  /**
   * @param {InstanceType<typeof SegmentBuffer>} buffer
   * @param {boolean} isLast
   */
  #crypt(buffer, isLast) {
    return buffer.isFull
      ? this.#segments.cryptOwned(buffer.body, buffer.tag, isLast, this.#stop)
      : this.#segments.cryptAsync(buffer.joined(), isLast, this.#stop).finally(() => buffer.wipe());
  }

  /**
   * Gives the first segment's plaintext. It does not work in place, since a wrong secret would
   * then wipe the ciphertext that the next one needs.
   * @param {Buffer} ciphertext
   * @param {boolean} isLast
   */
  async #chooseSecret(ciphertext, isLast) {
    const { segments, plaintext } = await findSecret(this.#candidates, (each) =>
      each.cryptAsync(ciphertext, isLast, this.#stop),
    );
    this.#candidates = [segments];
    return plaintext;
  }

  /** @param {Uint8Array} segment */
  #withHeader(segment) {
    if (this.#unsentHeader === undefined) return segment;
    const chunk = allocate(HEADER_BYTES + segment.length);
    chunk.set(this.#unsentHeader);
    chunk.set(segment, HEADER_BYTES);
    this.#unsentHeader = undefined;
    return chunk;
  }

  /**
   * @param {Promise<void> | undefined} previous
   * @param {Promise<Uint8Array>} job
   */
  async #deliver(previous, job) {
    await previous;
    // A Transform holds back only between writes, and one write may hold any number of segments.
    this.#promptDeliveries++;
    if (!this.#wanted && !this.destroyed) await this.#untilWanted();
    try {
      const output = await job;
      if (output.length === 0 || this.destroyed) return;
      this.#wanted = false;
      if (this.push(this.#withHeader(output))) this.#wanted = true;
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
    this.#wake();
    super._read(size);
  }

  /**
   * @override
   * @param {Buffer | string} chunk
   * @param {BufferEncoding} encoding
   * @param {TransformCallback} callback
   */
  _transform(chunk, encoding, callback) {
    whenSettled(this.#take(chunk, encoding), callback);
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
    destroyAll(this.#candidates);
    this.#buffer.wipe();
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
