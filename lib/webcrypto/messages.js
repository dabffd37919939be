'use strict';
// One WebCrypto message on a prepared key. A failure gives nothing: Node is then asked, for its
// error.
const { copyOf, lengthOf, slice, wipe } = require('../core/bytes.js');
const { isWorthAThread, takesLength } = require('../core/modes.js');
const { FLAG } = require('../core/interface.js');
const { messageFlags, newRequest } = require('../core/request.js');
const { decryptLastBlock, measure } = require('../keys/request.js');

/** @import { BackendKey } from '../backends/types.js' */
/** @import { Parameters } from './arguments.js' */

/** In CBC too: below this, waking one of our threads costs more CPU than Node's whole call. */
const MIN_JOB_BYTES = 1 << 18;
const MAX_WRAPPED_BYTES = 8192;
/** Node refuses 2 GiB, with some rounding. */
const MAX_BYTES = 2 ** 31 - 64;

/**
 * WebCrypto's counter wraps within its bits, where ours would carry.
 * @param {Parameters} parameters
 * @param {number} length
 */
function counterWraps({ iv, counterBits = 128 }, length) {
  const counter = slice(iv, 0, 16);
  const start = (counter.readBigUInt64BE(0) << 64n) | counter.readBigUInt64BE(8);
  return (
    BigInt.asUintN(counterBits, start) + BigInt(Math.ceil(length / 16)) > 1n << BigInt(counterBits)
  );
}

/**
 * Where so many bytes are best done: at once, as a job, or by Node.
 * @param {BackendKey} key
 * @param {Parameters} parameters
 * @param {boolean} decrypt
 * @param {number} length
 */
function placeFor(key, parameters, decrypt, length) {
  const { mode } = key.setup.algorithm;
  if (length > MAX_BYTES || (decrypt && length < parameters.tagBytes)) return undefined;
  if (mode.name === 'ctr' && counterWraps(parameters, length)) return undefined;
  if (mode.family === 'wrap') {
    return length <= MAX_WRAPPED_BYTES && takesLength(mode, decrypt, length) ? 'now' : undefined;
  }
  // Without the addon, libuv's pool is the only place for a long message.
  if (!key.isNative) return isWorthAThread(mode, 8 * length) ? undefined : 'now';
  return length >= MIN_JOB_BYTES ? 'job' : 'now';
}

/** @type {(parameters: Parameters, decrypt: boolean) => number} */
const flagsFor = ({ tagBytes }, decrypt) =>
  messageFlags({ tagBytes, padding: true }) | (decrypt ? FLAG.decrypt : 0);

/**
 * The result's size. Nothing if the length or the padding is wrong.
 * @param {BackendKey} key
 * @param {Parameters} parameters
 * @param {boolean} decrypt
 * @param {Uint8Array} data
 */
function sizeFor(key, parameters, decrypt, data) {
  try {
    return measure(key, flagsFor(parameters, decrypt), parameters.iv, data, undefined);
  } catch {
    return undefined;
  }
}

/** @type {(...message: globalThis.Parameters<typeof sizeFor>) => Buffer | undefined} */
function cryptNow(key, parameters, decrypt, data) {
  const size = sizeFor(key, parameters, decrypt, data);
  if (size === undefined) return undefined;
  const { iv, aad } = parameters;
  const outcome = key.run(flagsFor(parameters, decrypt), iv, data, aad, undefined, size);
  return typeof outcome === 'number' ? undefined : outcome;
}

/**
 * The caller may change its buffers as soon as this returns, so the text is copied into the result
 * and worked in place there. Gives whether it has succeeded.
 * @param {BackendKey} key
 * @param {Parameters} parameters
 * @param {boolean} decrypt
 * @param {Uint8Array} data
 * @param {Buffer} output
 */
async function cryptAsJob(key, parameters, decrypt, data, output) {
  const { iv, aad, tagBytes } = parameters;
  let flags = flagsFor(parameters, decrypt);
  let textBytes = lengthOf(data) - (decrypt ? tagBytes : 0);
  if (decrypt && key.setup.algorithm.mode.family === 'padded') {
    // The result has no room for the last block with its padding.
    const ending = decryptLastBlock(key, iv, data);
    output.set(ending, (textBytes -= 16));
    wipe(ending);
    flags &= ~FLAG.padding;
  }
  output.set(slice(data, 0, textBytes));
  const text = output.subarray(0, textBytes);
  const request = newRequest(key, flags, iv, text, aad && copyOf(aad), output, output.length);
  if (decrypt && tagBytes > 0) request.tag = slice(data, textBytes, tagBytes);
  request.ownsInput = true;
  if (Number(await key.runAsync(request)) >= 0) return true;
  wipe(output);
  return false;
}

module.exports = { cryptAsJob, cryptNow, placeFor, sizeFor };
