'use strict';
// Moving a coder's output to where it is written.
const { allocate } = require('../core/bytes.js');
const { allocateReusable, wipeInSlices } = require('./reader.js');

/**
 * @typedef {object} Coder One file's encryption or decryption, in any format.
 * @property {(memory: OutputMemory) => AsyncGenerator<Uint8Array, void>} chunks
 * @property {() => void} end wipes the key
 * @property {number} [segmentSize] once it is known
 * @property {boolean} [isOutdated] the file has an older version of its format
 */
/**
 * @typedef {object} OutputMemory
 * @property {(bytes: number) => Buffer | Promise<Buffer>} next room for one chunk
 * @property {number} chunkBytes how many are worth gathering in one
 */

/** @implements {OutputMemory} Two buffers take turns: one is filled while the other is written. */
class ReusedOutput {
  #buffers = [allocate(0), allocate(0)];
  chunkBytes = 1 << 21;

  /** @param {number} bytes */
  async next(bytes) {
    const buffers = this.#buffers.reverse();
    if (buffers[0].length < bytes) {
      await wipeInSlices(buffers[0]);
      buffers[0] = allocateReusable(bytes);
    }
    return buffers[0].subarray(0, bytes);
  }

  async wipe() {
    for (const buffer of this.#buffers) await wipeInSlices(buffer);
  }
}

/**
 * Each chunk is written while the next is read and crypted.
 * @param {Coder} coder
 * @param {{ write: (bytes: Uint8Array) => Promise<unknown> }} output
 */
async function pump(coder, output) {
  const memory = new ReusedOutput();
  let writing = Promise.resolve(/** @type {unknown} */ (undefined));
  try {
    for await (const chunk of coder.chunks(memory)) {
      await writing;
      writing = output.write(chunk);
      writing.catch(() => {}); // It is awaited later.
    }
  } finally {
    await writing.finally(() => memory.wipe());
  }
}

module.exports = { ReusedOutput, pump };
