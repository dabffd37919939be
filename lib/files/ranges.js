'use strict';
// The file that openEncrypted gives: any range of it as a stream, verified.
const { Readable, addAbortSignal } = require('node:stream');
const { copyOf, wipe } = require('../core/bytes.js');
const { abortError, codedError, invalidArgument } = require('../core/errors.js');
const { readKnownOptions, readSignal } = require('../core/options.js');
const { yieldIfDue, whenSettled } = require('../core/scheduling.js');
const { createStopSignal } = require('../core/stop-signal.js');
const { ReadAhead } = require('./read-ahead.js');

/** @import { Segments } from './format.js' */
/** @import { Layout } from './layout.js' */
/** @import { Source } from './source.js' */

const closedError = () =>
  codedError(Error, 'ERR_AESNI_FILE_CLOSED', 'the encrypted file has been closed');

/** @param {string} why */
const invalidRange = (why) => codedError(RangeError, 'ERR_AESNI_INVALID_RANGE', why);

/**
 * @param {string} name
 * @param {unknown} value
 */
function readOffset(name, value) {
  if (typeof value !== 'number') throw invalidArgument(name, 'a number');
  if (value >= 0 && Math.floor(value) === value) return value;
  throw invalidRange(`${name} must be a whole number from 0`);
}

class EncryptedFile {
  #source;
  #segments;
  #layout;
  #secretIndex;
  #closed = false;
  /**
   * The streams with bytes still to decrypt. One that its reader has dropped must be collected, so
   * the key holds it weakly. The value holds it strongly, only while it waits for a segment.
   * @type {Map<WeakRef<Readable>, Readable | undefined>}
   */
  #unfinished = new Map();
  /** @type {FinalizationRegistry<WeakRef<Readable>>} */
  #dropped = new FinalizationRegistry((ref) => this.#unfinished.delete(ref));

  /**
   * @param {InstanceType<typeof Source>} source
   * @param {InstanceType<typeof Layout>} layout
   * @param {InstanceType<typeof Segments>} segments
   * @param {number} secretIndex
   */
  constructor(source, layout, segments, secretIndex) {
    this.#source = source;
    this.#layout = layout;
    this.#segments = segments;
    this.#secretIndex = secretIndex;
  }

  get size() {
    return this.#layout.plaintextBytes;
  }

  get secretIndex() {
    return this.#secretIndex;
  }

  /** @param {AbortSignal} signal */
  #checkWanted(signal) {
    if (this.#closed) throw closedError();
    if (signal.aborted) throw abortError(signal);
  }

  /**
   * Apart from the generator, whose variables would keep used ciphertext while its reader stalls.
   * @param {InstanceType<typeof ReadAhead>} reads
   * @param {number} index
   * @param {AbortSignal} signal
   */
  async #decryptNext(reads, index, signal) {
    await yieldIfDue();
    this.#checkWanted(signal);
    // Once the file is closed, that is the error, whatever became of the read or the job.
    const checkWanted = () => this.#checkWanted(signal);
    const ciphertext = await reads.nextSegment().finally(checkWanted);
    const isLast = index === this.#layout.last;
    return this.#segments.decryptInBackground(index, isLast, ciphertext, signal).catch((error) => {
      checkWanted();
      throw error;
    });
  }

  /**
   * @param {number} start
   * @param {number} after
   * @param {AbortSignal} signal
   */
  async *#plaintext(start, after, signal) {
    if (start === after) return;
    const [first, last] = [start, after - 1].map((at) => this.#layout.segmentOf(at));
    const reads = new ReadAhead(this.#source, this.#layout, first, last);
    signal.addEventListener('abort', () => reads.abort());
    for (let index = first; index <= last; index++) {
      const at = this.#layout.plaintextStartOf(index);
      const whole = await this.#decryptNext(reads, index, signal);
      let wanted = whole;
      if (at < start || at + whole.length > after) {
        // A view would let its holder see the plaintext outside the range.
        wanted = copyOf(whole.subarray(Math.max(0, start - at), after - at));
        wipe(whole);
      }
      yield wanted;
    }
  }

  /** @param {unknown} [options] */
  createReadStream(options) {
    const given = readKnownOptions(options, ['start', 'end', 'signal']);
    const start = readOffset('start', given.start ?? 0);
    const end = readOffset('end', given.end ?? Infinity);
    const signal = readSignal(given.signal);
    if (this.#closed) throw closedError();
    if (start > end || (start > 0 && start >= this.size)) {
      const why = start > end ? `after its end, ${end}` : `past the file's ${this.size} bytes`;
      throw invalidRange(`the range starts at ${start}, ${why}`);
    }
    const stop = createStopSignal();
    let left = Math.min(end + 1, this.size) - start;
    const pieces = this.#plaintext(start, start + left, stop);
    const unfinished = this.#unfinished;
    const stream = new Readable({
      read() {
        if (left > 0) unfinished.set(ref, this);
        whenSettled(pieces.next(), (error, next) => {
          if (error || this.destroyed) return this.destroy(error ?? undefined);
          left -= next.value?.length ?? 0;
          if (left > 0) unfinished.set(ref, undefined);
          else unfinished.delete(ref);
          return this.push(next.value ?? null);
        });
      },
      destroy(error, callback) {
        unfinished.delete(ref);
        stop.abort();
        callback(error);
      },
    });
    /** @type {WeakRef<Readable>} */
    const ref = new WeakRef(stream);
    if (left > 0) unfinished.set(ref, undefined);
    this.#dropped.register(stream, ref);
    return signal ? addAbortSignal(signal, stream) : stream;
  }

  close() {
    this.#closed = true;
    this.#segments.destroy();
    for (const ref of this.#unfinished.keys()) {
      const stream = ref.deref();
      // An error without a listener would end the process, so such a stream fails only if read on.
      if (stream?.listenerCount('error')) stream.destroy(closedError());
    }
    this.#source.abortReads();
  }

  [Symbol.dispose ?? Symbol.for('nodejs.dispose')]() {
    this.close();
  }
}

module.exports = { EncryptedFile };
