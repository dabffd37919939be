'use strict';
// Where openEncrypted reads from: a FileHandle, or { size, read(position, length, { signal }) }.
const { allocate, binaryBytes, copyOf, lengthOf } = require('../core/bytes.js');
const { codedError, invalidArgument } = require('../core/errors.js');

/**
 * Gives exactly so many bytes, in memory that nobody else can change.
 * @typedef {(position: number, length: number, signal: AbortSignal) => Promise<Buffer>} Read
 */

/** @type {(position: number, length: number, found: string) => Error} */
function badRead(position, length, found) {
  const message = `the source gave ${found} for the ${length} bytes at ${position}`;
  return codedError(Error, 'ERR_AESNI_BAD_READ', message);
}

class Source {
  #read;
  /** @type {Map<Promise<Buffer>, AbortController>} */
  #pending = new Map();

  /**
   * @param {number} size
   * @param {Read} read
   */
  constructor(size, read) {
    this.size = size;
    this.#read = read;
  }

  /**
   * The result may be dropped: its rejection never counts as unhandled.
   * @param {number} position
   * @param {number} length
   * @param {AbortController} controller of the signal that the caller's `read` gets
   */
  read(position, length, controller) {
    const bytes = this.#read(position, length, controller.signal);
    const forget = () => this.#pending.delete(bytes);
    this.#pending.set(bytes, controller);
    bytes.then(forget, forget);
    return bytes;
  }

  abortReads() {
    for (const controller of this.#pending.values()) controller.abort();
  }
}

/** @param {import('node:fs/promises').FileHandle} handle */
async function fromFileHandle(handle) {
  /** @type {Read} */
  async function read(position, length) {
    const bytes = allocate(length);
    for (let filled = 0; filled < length;) {
      const { bytesRead } = await handle.read(bytes, filled, length - filled, position + filled);
      if (bytesRead === 0) throw badRead(position, length, `only ${filled}`);
      filled += bytesRead;
    }
    return bytes;
  }
  return new Source((await handle.stat()).size, read);
}

/** @param {any} given */
async function openSource(given) {
  const size = given?.size;
  const canRead = typeof given?.read === 'function';
  if (canRead && size === undefined && typeof given.stat === 'function')
    return fromFileHandle(given);
  if (!canRead || !Number.isSafeInteger(size) || size < 0) {
    throw invalidArgument('source', 'a FileHandle, or { size, read(position, length) }');
  }
  /** @type {Read} */
  async function read(position, length, signal) {
    const bytes = binaryBytes(await given.read(position, length, { signal }));
    if (bytes !== undefined && lengthOf(bytes) === length) return copyOf(bytes);
    throw badRead(position, length, bytes === undefined ? 'no bytes' : `${lengthOf(bytes)}`);
  }
  return new Source(size, read);
}

module.exports = { Source, openSource };
