'use strict';
// Checks the arguments that several parts of the API share.
const { binaryBytes, isBytes, wipe } = require('./bytes.js');
const { invalidArgument } = require('./errors.js');
const { exportSecret } = require('./key-objects.js');
const { warnOfIgnoredOptions } = require('./warnings.js');

/** @type {Record<string, unknown>} */
const NO_OPTIONS = Object.freeze({});

/** @param {unknown} options */
function readOptions(options, name = 'options') {
  if (options === undefined || options === null) return NO_OPTIONS;
  // Bytes here are most likely an AAD, which would otherwise go unauthenticated without a word.
  if (typeof options !== 'object' || 'byteLength' in options)
    throw invalidArgument(name, 'an object');
  return /** @type {Record<string, unknown>} */ (options);
}

/**
 * As readOptions, but refuses what it does not know.
 * @param {unknown} options
 * @param {string[]} known
 */
function readKnownOptions(options, known, name = 'options') {
  const given = readOptions(options, name);
  if (given === NO_OPTIONS) return given;
  for (const field in given) {
    if (!known.includes(field))
      throw invalidArgument(`${name}.${field}`, `left out: only ${known.join(', ')} can be given`);
  }
  return given;
}

/**
 * @param {Record<string, unknown>} options from readOptions
 * @param {string[]} [known] the call's options, if any other is to be warned of
 */
function readAad(options, known) {
  const { aad } = options;
  if ((known || aad == null) && options !== NO_OPTIONS) warnOfIgnoredOptions(options, known);
  return aad;
}

/**
 * @param {import('./modes.js').Mode} mode
 * @param {unknown} position
 */
function readPosition(mode, position) {
  if (position === undefined || position === null) return undefined;
  if (mode.name !== 'ctr') throw invalidArgument('position', 'left out for every mode but CTR');
  const big = Number.isSafeInteger(position) ? BigInt(/** @type {number} */ (position)) : position;
  if (typeof big !== 'bigint' || big !== BigInt.asUintN(64, big)) {
    throw invalidArgument('position', 'a safe integer or a bigint, from 0 to 2^64 - 1');
  }
  return big;
}

/** @param {unknown} output */
function readOutput(output) {
  if (!isBytes(output)) throw invalidArgument('output', 'a Buffer or a Uint8Array');
  return output;
}

/**
 * @param {any} signal
 * @returns {AbortSignal | undefined}
 */
function readSignal(signal) {
  if (signal === undefined || signal === null) return undefined;
  if (typeof signal.addEventListener !== 'function' || !('aborted' in signal))
    throw invalidArgument('signal', 'an AbortSignal');
  return signal;
}

/**
 * Lends a secret's bytes to `use`. A string is refused: it is more likely a password than a key.
 * @template T
 * @param {unknown} secret
 * @param {(bytes: Uint8Array) => T} use
 */
function withSecret(secret, use, name = 'secret') {
  const callers = binaryBytes(secret);
  const bytes = callers ?? exportSecret(secret);
  if (bytes === undefined)
    throw invalidArgument(name, 'bytes, a secret KeyObject or a secret CryptoKey');
  try {
    return use(bytes);
  } finally {
    if (callers === undefined) wipe(bytes);
  }
}

module.exports = {
  readAad,
  readKnownOptions,
  readOptions,
  readOutput,
  readPosition,
  readSignal,
  withSecret,
};
