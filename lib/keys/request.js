'use strict';
// Checks the arguments of a prepared key's calls, and turns a backend's outcome into the result.
// Everything that can be refused is refused here, before a byte is written.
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
const { readOutput, readPosition, readSectorSize, wellFormed } = require('../core/options.js');
const { FLAG, status } = require('../core/interface.js');
const { decrypts, isPadded, newRequest, runAtOnce, tagBytesIn } = require('../core/request.js');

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
 * @param {number} flags
 * @param {number} ivBytes
 * @param {number} length
 */
function resultSize(setup, flags, ivBytes, length) {
  const { mode } = setup.algorithm;
  if (mode.family === 'padded') return paddedSize(setup, flags, length);
  const decrypt = decrypts(flags);
  const textBytes = decrypt ? length - tagBytesIn(flags) : length;
  if (
    !takesLength(mode, decrypt, textBytes) ||
    (mode.family === 'ccm' && textBytes > maxMessageBytes(mode, ivBytes))
  )
    throw textBytes < 0 ? errorForStatus(status.AUTH_FAILED) : lengthError(setup, ivBytes, decrypt);
  if (mode.family === 'wrap') return decrypt ? length - 8 : wrappedBytes(length);
  return decrypt ? textBytes : length + tagBytesIn(flags);
}

/**
 * @param {KeySetup} setup
 * @param {number} flags
 * @param {number} length
 */
function paddedSize({ algorithm }, flags, length) {
  if (isPadded(flags) && !decrypts(flags)) return length - (length % 16) + 16;
  if (length % 16 !== 0 || (isPadded(flags) && length === 0))
    throw invalidLength(`whole blocks of 16 bytes for ${algorithm.name}`);
  return isPadded(flags) ? length - 1 : length;
}

/**
 * @param {number} length
 * @param {number} sectorBytes
 */
function sectorsSize(length, sectorBytes) {
  if (length % sectorBytes === 0) return length;
  throw invalidLength(`whole sectors of ${sectorBytes} bytes`);
}

/**
 * What the last block of a padded ECB or CBC ciphertext holds, without its padding.
 * @param {BackendKey} key
 * @param {Uint8Array} iv
 * @param {Uint8Array} data
 */
function decryptLastBlock(key, iv, data) {
  const last = lengthOf(data) - 16;
  const previous = lengthOf(iv) > 0 && last > 0 ? slice(data, last - 16, 16) : iv;
  const flags = FLAG.decrypt | FLAG.padding | FLAG.uncounted;
  const ending = key.run(flags, previous, slice(data, last, 16), undefined, undefined, 15);
  if (typeof ending === 'number') throw errorForStatus(ending);
  return ending;
}

/**
 * For a result that may be too long for `output`, or to be copied. Where its length is hidden in its
 * padding, ECB and CBC decrypt their last block first. The other modes keep a size beyond `output`,
 * and so go through a buffer of their own.
 * @param {BackendKey} key
 * @param {number} flags
 * @param {Uint8Array} iv
 * @param {Uint8Array} data
 * @param {Uint8Array | undefined} output
 * @param {number} size
 */
function fit(key, flags, iv, data, output, size) {
  const { name, family, step } = key.setup.algorithm.mode;
  if (
    decrypts(flags) &&
    (family === 'padded' ? isPadded(flags) : family === 'wrap' && step === 1)
  ) {
    if (name !== 'ecb' && name !== 'cbc') {
      if (output !== undefined && overlapsBadly(data, output)) throw errorForStatus(status.OVERLAP);
      return size;
    }
    const ending = decryptLastBlock(key, iv, data);
    size = lengthOf(data) - 16 + ending.length;
    wipe(ending);
  }
  if (output !== undefined && size > lengthOf(output)) throw outputTooSmall(size, lengthOf(output));
  return size;
}

/**
 * The size of the result. It throws if the lengths do not suit the mode.
 * @param {BackendKey} key
 * @param {number} flags
 * @param {Uint8Array} iv
 * @param {Uint8Array} data
 * @param {Uint8Array | undefined} output
 */
function measure(key, flags, iv, data, output, sectorBytes = 0) {
  const size =
    sectorBytes > 0
      ? sectorsSize(lengthOf(data), sectorBytes)
      : resultSize(key.setup, flags, lengthOf(iv), lengthOf(data));
  // A short new result is copied from where it is written, and loses its padding on the way.
  const room = output === undefined ? MAX_HEAP_BUFFER : lengthOf(output);
  return size > room ? fit(key, flags, iv, data, output, size) : size;
}

/**
 * @param {BackendKey} key
 * @param {unknown} given
 */
function readIv(key, given) {
  if (key.destroyed) throw keyDestroyed();
  const { minIv, maxNonce } = key.setup.algorithm.mode;
  const iv = isBytes(given) ? given : readBinary('iv', given ?? EMPTY);
  if (lengthOf(iv) < minIv || lengthOf(iv) > maxNonce) throw ivError(key.setup);
  return iv;
}

/**
 * @param {KeySetup} setup
 * @param {unknown} given
 */
function readAad({ tagBytes, algorithm }, given) {
  const aad = isBytes(given) ? given : readTextOrBytes('aad', given);
  if (tagBytes > 0) return aad;
  throw invalidArgument('aad', `left out: ${algorithm.name} does not authenticate`);
}

/**
 * @param {boolean} decrypt
 * @param {unknown} given
 */
const readData = (decrypt, given) => (decrypt ? readBinary : readTextOrBytes)('data', given);

/**
 * What takes a checked message: a key's own call, a job or a batch. `output` is the caller's, and
 * may be shorter than `size`. `copied` is as in a Request.
 * @template T
 * @typedef {(key: BackendKey, flags: number, iv: Uint8Array, data: Uint8Array,
 *   aad: Uint8Array | undefined, output: Uint8Array | undefined, size: number,
 *   position: bigint | undefined, sectorBytes: number, copied: boolean) => T} Taker
 */

/**
 * None of the caller's code runs once the options are read, so lengths hold until `take` is called.
 * @template T
 * @param {BackendKey} key
 * @param {boolean} decrypt
 * @param {unknown} givenIv
 * @param {unknown} givenData
 * @param {Record<string, unknown>} options whose names have been checked
 * @param {Taker<T>} take
 */
function checkMessage(key, decrypt, givenIv, givenData, options, take) {
  const { aad: givenAad, output: givenOutput, position: givenPosition, sectorSize } = options;
  const { setup } = key;
  const iv = readIv(key, givenIv);
  const aad = givenAad == null ? undefined : readAad(setup, givenAad);
  const output = givenOutput == null ? undefined : readOutput(givenOutput);
  const position =
    givenPosition == null ? undefined : readPosition(setup.algorithm.mode, givenPosition);
  const sectorBytes = sectorSize == null ? 0 : readSectorSize(setup.algorithm.mode, sectorSize);
  const data = isBytes(givenData) ? givenData : readData(decrypt, givenData);
  const copied = typeof givenData === 'string';
  const flags = decrypt ? key.flags | FLAG.decrypt : key.flags;
  try {
    const size = measure(key, flags, iv, data, output, sectorBytes);
    return take(key, flags, iv, data, aad, output, size, position, sectorBytes, copied);
  } catch (error) {
    if (copied) wipe(data);
    throw error;
  }
}

/**
 * Where a backend writes: see `fit`.
 * @param {Uint8Array | undefined} callersOutput
 * @param {number} size
 */
const directOutput = (callersOutput, size) =>
  callersOutput !== undefined && size <= lengthOf(callersOutput) ? callersOutput : undefined;

/** @type {Taker<Uint8Array>} */
function runNow(key, flags, iv, data, aad, output, size, position, sectorBytes, copied) {
  const outcome = key.run(
    flags,
    iv,
    data,
    aad,
    directOutput(output, size),
    size,
    position,
    sectorBytes,
  );
  if (copied) wipe(data);
  return resultOf(outcome, output);
}

/** @type {Taker<Request>} */
function toRequest(key, flags, iv, data, aad, output, size, position, sectorBytes, copied) {
  const request = newRequest(
    key,
    flags,
    iv,
    data,
    aad,
    directOutput(output, size),
    size,
    position,
    sectorBytes,
  );
  request.callersOutput = output;
  request.copied = copied;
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
    : runAtOnce(request);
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
 * @param {Outcome} outcome
 * @param {Uint8Array | undefined} callersOutput
 * @returns {Uint8Array}
 */
function resultOf(outcome, callersOutput) {
  if (typeof outcome === 'number' && outcome < 0) throw errorForStatus(outcome);
  if (callersOutput === undefined) return /** @type {Buffer} */ (outcome);
  const written = typeof outcome === 'number' ? outcome : moveInto(callersOutput, outcome);
  return written === lengthOf(callersOutput) ? callersOutput : slice(callersOutput, 0, written);
}

module.exports = {
  checkMessage,
  decryptLastBlock,
  discard,
  measure,
  readBinary,
  readTextOrBytes,
  resultOf,
  resultSize,
  runNow,
  runWithoutBlocking,
  toRequest,
};
