'use strict';
// The input of encryptFile and decryptFile: a path or a Readable.
const { createReadStream } = require('node:fs');
const fs = require('node:fs/promises');
const { PassThrough, finished, pipeline } = require('node:stream');
const { abortError, invalidArgument } = require('../core/errors.js');
const { Reader, readFromChunks } = require('./reader.js');

/**
 * @typedef {object} FileInput
 * @property {InstanceType<typeof Reader>} reader
 * @property {() => unknown} close
 * @property {import('./places.js').Stats} [stats]
 * @property {string} [path]
 */

/**
 * @param {any} input
 * @returns {input is import('node:stream').Readable}
 */
const isReadable = (input) => typeof input?.pipe === 'function' && typeof input.on === 'function';

/**
 * Takes the stream over as `pipeline` does: its errors are ours, and `close` destroys it.
 * @param {import('node:stream').Readable} readable
 * @param {AbortSignal | undefined} signal
 * @returns {FileInput}
 */
function fromReadable(readable, signal) {
  // It would pass for an empty file.
  if (readable.readableEnded)
    throw invalidArgument('input', 'a stream that has not been read to its end');
  const relay = pipeline(
    readable,
    new PassThrough({ objectMode: true, highWaterMark: 1 }),
    () => {},
  );
  // `pipeline` waits for ever for a stream that is destroyed with its last bytes unread.
  finished(readable, { writable: false }, (error) => {
    if (error || readable.readableEnded === false) relay.destroy(error ?? undefined);
  });
  const abort = () => relay.destroy(abortError(signal));
  signal?.addEventListener('abort', abort);
  const readSome = readFromChunks(relay[Symbol.asyncIterator]());
  return {
    reader: new Reader((space) => {
      if (signal?.aborted) throw abortError(signal);
      // Its decoder would replace the bytes that are not text.
      if (readable.readableEncoding)
        throw invalidArgument('input', 'a stream of bytes, with no encoding set');
      return readSome(space);
    }),
    close() {
      signal?.removeEventListener('abort', abort);
      relay.destroy();
    },
  };
}

/**
 * @param {string} path
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<FileInput>}
 */
async function fromPath(path, signal) {
  // A pipe or a device can keep its reader waiting, and only a stream can be given up meanwhile.
  if (!(await fs.stat(path)).isFile()) return fromReadable(createReadStream(path), signal);
  const handle = await fs.open(path, 'r');
  const close = () => handle.close();
  const stats = await handle.stat({ bigint: true }).catch(async (error) => {
    await close();
    throw error;
  });
  /** @param {Buffer} space */
  async function readSome(space) {
    if (signal?.aborted) throw abortError(signal);
    return (await handle.read(space, 0, space.length, null)).bytesRead;
  }
  return { reader: new Reader(readSome, Number(stats.size)), close, stats, path };
}

module.exports = { fromPath, fromReadable, isReadable };
