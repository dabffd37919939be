'use strict';
// Turns the arguments of a prepared key's calls into a checked request, and a backend's outcome
// into the result. Everything that can be refused is refused here, before a byte is written.
const { Buffer } = require('node:buffer');
const { EMPTY, binaryBytes, lengthOf, overlapsBadly, slice, wipe } = require('../core/bytes.js');
const {
  codedError,
  errorForStatus,
  invalidArgument,
  keyDestroyed,
  outputTooSmall,
} = require('../core/errors.js');
const { maxMessageBytes, takesLength, wrappedBytes } = require('../core/modes.js');
const { readOutput, readPosition } = require('../core/options.js');
const { status } = require('../core/interface.js');

/** @import { BackendKey, KeySetup, Outcome, Request } from '../backends/types.js' */

const BINARY = 'a Buffer, a typed array, a DataView or an ArrayBuffer';
/** SIV takes a nonce here, which node:crypto's API has no place for. */
const MAX_SIV_NONCE = 128;

/** @param {string} expected */
const invalidLength = (expected) =>
  codedError(RangeError, 'ERR_AESNI_INVALID_LENGTH', `data must be ${expected}`);

/**
 * @param {string} name
 * @param {unknown} value
 */
function readTextOrBytes(name, value) {
  const bytes = typeof value === 'string' ? Buffer.from(value) : binaryBytes(value);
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

/**
 * @param {KeySetup} setup
 * @param {unknown} given
 */
function readIv({ algorithm: { name, mode } }, given) {
  const iv = given === null || given === undefined ? EMPTY : readBinary('iv', given);
  const most = mode.name === 'siv' ? MAX_SIV_NONCE : mode.maxIv;
  if (lengthOf(iv) >= mode.minIv && lengthOf(iv) <= most) return iv;
  const lengths = mode.minIv === most ? most : `${mode.minIv} to ${most}`;
  throw codedError(
    RangeError,
    'ERR_AESNI_INVALID_IV',
    `iv must be ${most ? `${lengths} bytes long` : 'null'} for ${name}`,
  );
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
 * Request.size.
 * @param {KeySetup} setup
 * @param {boolean} decrypt
 * @param {number} ivBytes
 * @param {number} length
 */
function resultSize(setup, decrypt, ivBytes, length) {
  const {
    algorithm: { name, mode },
    tagBytes,
    padding,
  } = setup;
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
 * The plaintext's length is hidden in its padding. Where there is no room for the most that it can
 * be, ECB and CBC decrypt their last block first, and the others go through a buffer of their own.
 * @param {Request} request
 */
function fitPadded(request) {
  const { key, data, size } = request;
  const { name } = key.setup.algorithm.mode;
  if (name !== 'ecb' && name !== 'cbc') {
    if (request.output !== undefined && overlapsBadly(data, request.output))
      throw errorForStatus(status.OVERLAP);
    request.output = undefined;
    return;
  }
  const last = size - 15;
  const iv = name === 'cbc' && last > 0 ? slice(data, last - 16, 16) : request.iv;
  const ending = key.run({
    ...request,
    iv,
    data: slice(data, last, 16),
    size: 15,
    output: undefined,
  });
  if (typeof ending === 'number') throw errorForStatus(ending);
  request.size = last + ending.length;
  wipe(ending);
}

/**
 * Runs none of the caller's code, so lengths hold until the request is run.
 * @param {BackendKey} key
 * @param {boolean} decrypt
 * @param {unknown} givenIv
 * @param {unknown} givenData
 * @param {unknown} givenAad
 * @param {unknown} givenOutput
 * @param {unknown} givenPosition
 * @param {number} [cheapToTrim] a new result of up to this size need not be measured beforehand
 * @returns {Request}
 */
function makeRequest(
  key,
  decrypt,
  givenIv,
  givenData,
  givenAad,
  givenOutput,
  givenPosition,
  cheapToTrim = 64,
) {
  if (key.destroyed) throw keyDestroyed();
  const { setup } = key;
  const { name, mode } = setup.algorithm;
  const iv = readIv(setup, givenIv);
  const aad =
    givenAad === undefined || givenAad === null ? undefined : readTextOrBytes('aad', givenAad);
  if (aad !== undefined && setup.tagBytes === 0)
    throw invalidArgument('aad', `left out: ${name} does not authenticate`);
  const output =
    givenOutput === undefined || givenOutput === null ? undefined : readOutput(givenOutput);
  const position = readPosition(mode, givenPosition);
  const data = decrypt ? readBinary('data', givenData) : readTextOrBytes('data', givenData);
  const copied = typeof givenData === 'string';
  const request = {
    key,
    decrypt,
    iv,
    aad,
    data,
    position,
    size: 0,
    output,
    callersOutput: output,
    copied,
  };
  try {
    request.size = resultSize(setup, decrypt, lengthOf(iv), lengthOf(data));
    const room = output === undefined ? cheapToTrim : lengthOf(output);
    if (request.size <= room) return request;
    if (
      decrypt &&
      (mode.family === 'padded' ? setup.padding : mode.family === 'wrap' && mode.step === 1)
    )
      fitPadded(request);
    if (request.output !== undefined && request.size > room)
      throw outputTooSmall(request.size, room);
    return request;
  } catch (error) {
    discard(request);
    throw error;
  }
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
 * @param {Uint8Array} output
 * @param {number} written
 */
const filledPart = (output, written) =>
  written === lengthOf(output) ? output : slice(output, 0, written);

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
  return filledPart(
    callersOutput,
    typeof outcome === 'number' ? outcome : moveInto(callersOutput, outcome),
  );
}

module.exports = {
  discard,
  filledPart,
  makeRequest,
  readBinary,
  readTextOrBytes,
  resultSize,
  settle,
};
