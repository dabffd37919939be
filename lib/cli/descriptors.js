'use strict';
// Reads and writes on descriptors of any kind.
const fs = require('node:fs');
const { setTimeout } = require('node:timers/promises');
const { promisify } = require('node:util');

const read = promisify(fs.read);
const write = promisify(fs.write);

/**
 * Another program may have left a shared pipe or terminal non-blocking.
 * @template T
 * @param {() => Promise<T>} attempt
 */
async function patiently(attempt) {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') throw error;
      await setTimeout(1);
    }
  }
}

/** @typedef {(descriptor: number, space: Buffer) => Promise<number>} ReadSome */

/**
 * A file never keeps its reader waiting for long, and handing the read to a thread would cost as
 * much again.
 * @type {ReadSome}
 */
const readFromFile = async (descriptor, space) => fs.readSync(descriptor, space);

/** @type {ReadSome} */
async function readFromPipe(descriptor, space) {
  try {
    return (await patiently(() => read(descriptor, space, 0, space.length, null))).bytesRead;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'EOF') return 0; // How Windows reports a closed pipe.
    throw error;
  }
}

/**
 * @param {number} descriptor
 * @param {Uint8Array} bytes
 */
async function writeFully(descriptor, bytes) {
  for (let done = 0; done < bytes.length;) {
    done += (await patiently(() => write(descriptor, bytes, done, bytes.length - done, null)))
      .bytesWritten;
  }
}

module.exports = { readFromFile, readFromPipe, writeFully };
