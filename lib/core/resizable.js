'use strict';
// Asynchronous work must not see a buffer shrink under it. A resizable input is copied; a resizable
// output is refused.
const { isSharedArrayBuffer } = require('node:util').types;
const { bufferOf, copyOf, wipe } = require('./bytes.js');
const { invalidArgument } = require('./errors.js');

const resizable = Object.getOwnPropertyDescriptor(ArrayBuffer.prototype, 'resizable')?.get;

/**
 * A SharedArrayBuffer can only grow.
 * @param {Uint8Array} bytes
 */
function canShrink(bytes) {
  const buffer = bufferOf(bytes);
  return !isSharedArrayBuffer(buffer) && Boolean(resizable?.call(buffer));
}

/**
 * @template T
 * @param {Uint8Array} data
 * @param {Uint8Array | undefined} aad
 * @param {Uint8Array | undefined} output if it is the caller's
 * @param {(data: Uint8Array, aad: Uint8Array | undefined) => Promise<T>} work
 */
async function withFixedLengths(data, aad, output, work) {
  if (output && canShrink(output))
    throw invalidArgument('output', 'on a buffer that cannot be resized, in an asynchronous call');
  const [dataCopy, aadCopy] = [data, aad].map((bytes) =>
    bytes && canShrink(bytes) ? copyOf(bytes) : undefined,
  );
  try {
    return await work(dataCopy ?? data, aadCopy ?? aad);
  } finally {
    if (dataCopy) wipe(dataCopy);
  }
}

module.exports = { canShrink, withFixedLengths };
