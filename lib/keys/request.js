'use strict';
// Turns the arguments of a prepared key's calls into a checked request, and a backend's outcome
// into the result. Everything that can be refused is refused here, before a byte is written.
const { Buffer } = require('node:buffer');
const {
  EMPTY,
  MAX_HEAP_BUFFER,
  binaryBytes,
  isBytes,
  lengthOf,
  overlapsBadly,
  slice,
  wipe,
} = require('../core/bytes.js');
const {
  codedError,
  errorForStatus,
  invalidArgument,
  keyDestroyed,
  outputTooSmall,
} = require('../core/errors.js');
const { isWorthAThread, maxMessageBytes, takesLength, wrappedBytes } = require('../core/modes.js');
const { readOutput, readPosition, wellFormed } = require('../core/options.js');
const { status } = require('../core/interface.js');
const { newRequest } = require('../core/request.js');

/** @import { BackendKey, KeySetup, Outcome, Request } from '../backends/types.js' */

const BINARY = 'a Buffer, a typed array, a DataView or an ArrayBuffer';

/** @param {string} expected */
const invalidLength = (expected) =>
  codedError(RangeError, 'ERR_AESNI_INVALID_LENGTH', `data must be ${expected}`);

/**
 * @param {string} name
 * @param {unknown} value
 */
function readTextOrBytes(name, value) {
  const bytes =
    typeof value === 'string' ? Buffer.from(wellFormed(name, value)) : binaryBytes(value);
  if (bytes === undefined) throw invalidArgument(name, `a string, ${BINARY}`);
  return bytes;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function readBinary(name, value) {
  const bytes = binaryBytes(value);
  if (bytes === undefined) throw invalidArgument(name, BINARY);
  return bytes;
}

/** @param {KeySetup} setup */
function ivError({ algorithm: { name, mode } }) {
  const { minIv, maxNonce } = mode;
  const lengths = minIv === maxNonce ? maxNonce : `${minIv} to ${maxNonce}`;
  const expected = maxNonce ? `${lengths} bytes long` : 'null';
  return codedError(RangeError, 'ERR_AESNI_INVALID_IV', `iv must be ${expected} for ${name}`);
}

/**
 * @param {KeySetup} setup
 * @param {number} ivBytes
 * @param {boolean} decrypt
 */
function lengthError({ algorithm: { name, mode } }, ivBytes, decrypt) {
  const wrapped = decrypt && mode.family === 'wrap';
  const [least, most] = [mode.minBytes, maxMessageBytes(mode, ivBytes)].map((n) =>
    wrapped ? wrappedBytes(n) : n,
  );
  const rules = [
    least > 0 && `at least ${least}`,
    most < 2 ** 53 && `at most ${most}`,
    (wrapped || mode.step > 1) && 'a multiple of 8',
  ];
  return invalidLength(`${rules.filter(Boolean).join(' and ')} bytes long for ${name}`);
}

/**
 * Request.size. It throws if the mode does not take this length.
 * @param {KeySetup} setup
 * @param {boolean} decrypt
 * @param {number} ivBytes
 * @param {number} length
 */
function resultSize(setup, decrypt, ivBytes, length, tagBytes = setup.tagBytes) {
  const { padding, algorithm } = setup;
  const { name, mode } = algorithm;
  if (mode.family === 'padded') {
    if (padding && !decrypt) return length - (length % 16) + 16;
    if (length % 16 !== 0 || (padding && length === 0))
      throw invalidLength(`whole blocks of 16 bytes for ${name}`);
    return padding ? length - 1 : length;
  }
  const textBytes = decrypt ? length - tagBytes : length;
  if (textBytes < 0) throw errorForStatus(status.AUTH_FAILED);
  if (
    !takesLength(mode, decrypt, textBytes) ||
    (mode.family === 'ccm' && textBytes > maxMessageBytes(mode, ivBytes))
  ) {
    throw lengthError(setup, ivBytes, decrypt);
  }
  if (mode.family === 'wrap') return decrypt ? length - 8 : wrappedBytes(length);
  return decrypt ? textBytes : length + tagBytes;
}

/**
 * What the last block of a padded ECB or CBC ciphertext holds, without its padding.
 * @param {Request} request
 */
function decryptLastBlock({ key, iv, data }) {
  const last = lengthOf(data) - 16;
  const previous = lengthOf(iv) > 0 && last > 0 ? slice(data, last - 16, 16) : iv;
  const request = newRequest(key, true, previous, undefined, slice(data, last, 16));
  request.size = 15;
  const ending = key.run(request);
  if (typeof ending === 'number') throw errorForStatus(ending);
  return ending;
}

/**
 * For a result that may be longer than `room`. Where its length is hidden in its padding, ECB and
 * CBC decrypt their last block first, and the other modes go through a buffer of their own.
 * @param {Request} request
 * @param {number} room
 */
function fit(request, room) {
  const { key, decrypt, data, output, padding } = request;
  const { name, family, step } = key.setup.algorithm.mode;
  if (decrypt && padding && (name === 'ecb' || name === 'cbc')) {
    const ending = decryptLastBlock(request);
    request.size = lengthOf(data) - 16 + ending.length;
    wipe(ending);
  } else if (decrypt && (family === 'padded' ? padding : family === 'wrap' && step === 1)) {
    if (output !== undefined && overlapsBadly(data, output)) throw errorForStatus(status.OVERLAP);
    request.output = undefined;
  }
  if (request.output !== undefined && request.size > room) throw outputTooSmall(request.size, room);
}

/**
 * Sets the size of the result, or throws and wipes the request's own copy of the data.
 * @param {Request} request
 * @param {number} [copyBytes] A new result up to this size is copied from where it is written, and
 *   loses its padding on the way, so it needs no exact size beforehand.
 */
function measure(request, copyBytes = 0) {
  const { key, decrypt, iv, data, output, tagBytes } = request;
  try {
    request.size = resultSize(key.setup, decrypt, lengthOf(iv), lengthOf(data), tagBytes);
    const room = output === undefined ? Math.max(copyBytes, MAX_HEAP_BUFFER) : lengthOf(output);
    if (request.size > room) fit(request, room);
    return request;
  } catch (error) {
    discard(request);
    throw error;
  }
}

/**
 * Gives a request for `measure`. It runs none of the caller's code, so lengths hold until the
 * request is run.
 * @param {BackendKey} key
 * @param {boolean} decrypt
 * @param {unknown} givenIv
 * @param {unknown} givenData
 * @param {unknown} givenAad
 * @param {unknown} givenOutput
 * @param {unknown} givenPosition
 */
function checkArguments(key, decrypt, givenIv, givenData, givenAad, givenOutput, givenPosition) {
  if (key.destroyed) throw keyDestroyed();
  const { setup } = key;
  const { name, mode } = setup.algorithm;
  const iv = isBytes(givenIv) ? givenIv : readBinary('iv', givenIv ?? EMPTY);
  const ivBytes = lengthOf(iv);
  if (ivBytes < mode.minIv || ivBytes > mode.maxNonce) throw ivError(setup);
  const aad = givenAad == null ? undefined : readTextOrBytes('aad', givenAad);
  if (aad !== undefined && setup.tagBytes === 0)
    throw invalidArgument('aad', `left out: ${name} does not authenticate`);
  const output = givenOutput == null ? undefined : readOutput(givenOutput);
  const position = givenPosition == null ? undefined : readPosition(mode, givenPosition);
  const data = isBytes(givenData)
    ? givenData
    : (decrypt ? readBinary : readTextOrBytes)('data', givenData);
  const request = newRequest(key, decrypt, iv, aad, data);
  request.position = position;
  request.output = request.callersOutput = output;
  request.copied = typeof givenData === 'string';
  return request;
}

/**
 * In the background, unless the message is too short to gain by that.
 * @param {Request} request
 * @param {AbortSignal} [signal]
 */
function runWithoutBlocking(request, signal) {
  const { key, data, aad } = request;
  const bytes = lengthOf(data) + (aad ? lengthOf(aad) : 0);
  return isWorthAThread(key.setup.algorithm.mode, bytes)
    ? key.runAsync(request, signal)
    : key.run(request);
}

/** @param {Request} request */
function discard({ copied, data }) {
  if (copied) wipe(data);
}

/**
 * @param {Uint8Array} callersOutput
 * @param {Buffer} result
 */
function moveInto(callersOutput, result) {
  const fits = result.length <= lengthOf(callersOutput);
  if (fits) result.copy(slice(callersOutput, 0, result.length));
  wipe(result);
  if (!fits) throw outputTooSmall(result.length, lengthOf(callersOutput));
  return result.length;
}

/**
 * @param {Request} request
 * @param {Outcome} outcome
 * @returns {Uint8Array}
 */
function settle(request, outcome) {
  discard(request);
  const { callersOutput } = request;
  if (typeof outcome === 'number' && outcome < 0) throw errorForStatus(outcome);
  if (callersOutput === undefined) return /** @type {Buffer} */ (outcome);
  const written = typeof outcome === 'number' ? outcome : moveInto(callersOutput, outcome);
  return written === lengthOf(callersOutput) ? callersOutput : slice(callersOutput, 0, written);
}

module.exports = {
  checkArguments,
  decryptLastBlock,
  discard,
  measure,
  readBinary,
  readTextOrBytes,
  resultSize,
  runWithoutBlocking,
  settle,
};
