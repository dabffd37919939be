'use strict';
// Whole reads and writes on descriptors of any kind.
const fs = require('node:fs');
const { setTimeout } = require('node:timers/promises');
const { promisify } = require('node:util');

const read = promisify(fs.read);
const write = promisify(fs.write);

/** Another program may have left a shared pipe or terminal non-blocking. @template T @param {() => Promise<T>} attempt */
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

/** Reads less than `length` only at the end. @param {number} descriptor @param {Buffer} buffer @param {number} length */
async function readFully(descriptor, buffer, length) {
  let done = 0;
  while (done < length) {
    const { bytesRead } = await patiently(() => read(descriptor, buffer, done, length - done, null)).catch((error) => {
      if (error.code === 'EOF') return { bytesRead: 0 }; // How Windows reports a closed pipe.
      throw error;
    });
    if (bytesRead === 0) break;
    done += bytesRead;
  }
  return done;
}

/** @param {number} descriptor @param {Uint8Array} bytes */
async function writeFully(descriptor, bytes) {
  for (let done = 0; done < bytes.length;) {
    done += (await patiently(() => write(descriptor, bytes, done, bytes.length - done, null))).bytesWritten;
  }
}

/** @param {fs.BigIntStats | undefined} a @param {fs.BigIntStats | undefined} b */
const isSameFile = (a, b) => Boolean(a?.isFile() && b?.isFile() && a.dev === b.dev && a.ino === b.ino);

module.exports = { isSameFile, readFully, writeFully };
