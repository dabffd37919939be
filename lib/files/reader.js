'use strict';
// Input of any kind, read into one buffer that is used again and again. A new Buffer for each chunk
// would cost more than the cipher.
const { Buffer } = require('node:buffer');
const { allocate, binaryBytes, lengthOf, slice, wipe } = require('../core/bytes.js');
const { UTF8, findEncoding } = require('../core/encodings.js');
const { codedError, invalidArgument } = require('../core/errors.js');
const { wellFormed } = require('../core/options.js');
const { inSlices, yieldIfDue } = require('../core/scheduling.js');

/** @typedef {(space: Buffer) => number | Promise<number>} ReadSome gives 0 only at the end */

/**
 * malloc starts a large block 16 bytes into a page. On AMD's Zen 3 the kernel copies five times
 * slower to an address that is so little ahead of its source. These bytes move the start on to a
 * cache line.
 */
const SKIPPED_BYTES = 112;
/** Later segments are longer than the first, by its header. */
const SPARE_BYTES = 64;
/** Input of unknown length may stay short, so its room grows to this multiple of what it holds. */
const GROWTH = 4;
const FIRST_ROOM_BYTES = 4096;
const MAX_COPY_BYTES = 1 << 20;

/** @param {number} bytes */
const allocateReusable = (bytes) =>
  allocate(SKIPPED_BYTES + bytes + SPARE_BYTES).subarray(SKIPPED_BYTES);

/** @param {Buffer} bytes */
const wipeInSlices = (bytes) =>
  inSlices(bytes.length, (start, length) => wipe(slice(bytes, start, length)));

class Reader {
  #readSome;
  #expectedBytes;
  #buffer = allocate(0);
  #start = 0;
  #end = 0;
  /** Whether all the input that is left is in the buffer. */
  hasEnded = false;
  bytesRead = 0;

  /**
   * @param {ReadSome} readSome
   * @param {number} [expectedBytes] a file's size, which only sizes the buffer
   */
  constructor(readSome, expectedBytes = 0) {
    this.#readSome = readSome;
    this.#expectedBytes = expectedBytes;
  }

  /** @param {number} most */
  async #makeRoom(most) {
    const old = this.#buffer;
    if (this.#start > 0) old.copyWithin(0, this.#start, this.#end);
    this.#end -= this.#start;
    this.#start = 0;
    if (old.length >= Math.min(most, Math.max(this.#expectedBytes, this.#end) + 1)) return;
    const wanted = Math.max(this.#expectedBytes, GROWTH * old.length, FIRST_ROOM_BYTES);
    const buffer = allocateReusable(Math.min(most, wanted));
    await inSlices(
      this.#end,
      (start, length) => void old.copy(buffer, start, start, start + length),
    );
    this.#buffer = buffer;
    await wipeInSlices(old);
  }

  /**
   * The input that has not been skipped, until the next call. Only at the end is it less than `least`.
   * @param {number} least
   * @param {number} [most] to read, if that takes no waiting
   */
  async peek(least, most = least) {
    while (this.#end - this.#start < least && !this.hasEnded) {
      await this.#makeRoom(most);
      const count = await this.#readSome(this.#buffer.subarray(this.#end, most));
      this.hasEnded = count === 0;
      this.#end += count;
      this.bytesRead += count;
    }
    return this.#buffer.subarray(this.#start, this.#end);
  }

  /** @param {number} length */
  skip(length) {
    this.#start += length;
  }

  /**
   * Gives less than `length` only at the end.
   * @param {number} length
   */
  async take(length) {
    const bytes = Buffer.from((await this.peek(length)).subarray(0, length));
    this.skip(bytes.length);
    return bytes;
  }

  wipe() {
    const used = this.#buffer.subarray(0, this.bytesRead);
    [this.#buffer, this.#start, this.#end] = [allocate(0), 0, 0];
    return wipeInSlices(used);
  }
}

/**
 * @param {unknown} chunk of a stream
 * @param {BufferEncoding} [encoding]
 */
function bytesOfChunk(chunk, encoding = 'utf8') {
  if (typeof chunk === 'string')
    return Buffer.from(
      findEncoding(encoding) === UTF8 ? wellFormed('data', chunk) : chunk,
      encoding,
    );
  const bytes = binaryBytes(chunk);
  if (bytes === undefined) throw invalidArgument("a stream's chunk", 'bytes or a string');
  return bytes;
}

/**
 * A chunk whose memory has been transferred or shrunk would pass for an empty one.
 * @param {Uint8Array} chunk
 * @param {number} length that it had
 */
function checkStillThere(chunk, length) {
  try {
    if (lengthOf(slice(chunk, 0, length)) <= lengthOf(chunk)) return;
  } catch {
    // No view can be made of it.
  }
  const message = "a stream's chunk was detached or shrunk before it had been read";
  throw codedError(Error, 'ERR_AESNI_INVALID_STATE', message);
}

/**
 * Asks for each chunk once it has copied the one before.
 * @param {{ next(): Promise<IteratorResult<unknown>> }} chunks
 * @returns {ReadSome}
 */
function readFromChunks(chunks) {
  /** @type {Uint8Array} */
  let rest = allocate(0);
  let restBytes = 0;
  return async (space) => {
    await yieldIfDue();
    while (restBytes === 0) {
      const { done, value } = await chunks.next();
      if (done) return 0;
      rest = bytesOfChunk(value);
      restBytes = lengthOf(rest);
      if (restBytes === 0) checkStillThere(rest, 0);
    }
    checkStillThere(rest, restBytes);
    const length = Math.min(restBytes, space.length, MAX_COPY_BYTES);
    space.set(slice(rest, 0, length));
    restBytes -= length;
    // Even an empty view would keep the chunk in memory.
    rest = restBytes > 0 ? slice(rest, length, restBytes) : allocate(0);
    return length;
  };
}

module.exports = { Reader, allocateReusable, bytesOfChunk, readFromChunks, wipeInSlices };
