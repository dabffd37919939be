/// <reference lib="es2024.string" />
'use strict';
// Checks the arguments that several parts of the API share.
const { binaryBytes, isBytes, wipe } = require('./bytes.js');
const { invalidArgument } = require('./errors.js');
const { exportSecret } = require('./key-objects.js');

/** @type {Record<string, unknown>} */
const NO_OPTIONS = Object.freeze({});
const { toString } = Object.prototype;

/**
 * A plain loop, which V8 inlines, as it does not `includes`.
 * @param {string} field
 * @param {string[]} known
 */
function isAmong(field, known) {
  for (let i = 0; i < known.length; i++) if (known[i] === field) return true;
  return false;
}

/**
 * Refuses every name that is not `known`: a misspelt `aad` would go unauthenticated.
 * @param {any} options
 * @param {string[]} known
 * @returns {Record<string, unknown>}
 */
function readKnownOptions(options, known, name = 'options') {
  if (options === undefined || options === null) return NO_OPTIONS;
  // What a Map, an array, a promise or bytes hold would be passed over below.
  if (options.constructor !== Object && toString.call(options) !== '[object Object]')
    throw invalidArgument(
      name,
      known.length > 0 ? `an object: { ${known.join(', ')} }` : 'left out',
    );
  let place = 0;
  for (const field in options) {
    // Names mostly come in the order of the list, which saves searching it.
    if (place < known.length && known[place++] === field) continue;
    // What a library has added to Object.prototype is not the caller's mistake.
    if (isAmong(field, known) || (field in {} && !Object.hasOwn(options, field))) continue;
    const shown = field.slice(0, 40).replace(/[^\w$-]/g, '?');
    const taken = known.length > 0 ? `only ${known.join(', ')}` : 'no option';
    throw invalidArgument(`${name}.${shown}`, `left out: ${taken} can be given`);
  }
  return options;
}

/**
 * UTF-8 would turn each lone surrogate into U+FFFD, and so make different strings equal.
 * @param {string} name
 * @param {string} text
 */
function wellFormed(name, text) {
  if (text.isWellFormed()) return text;
  throw invalidArgument(name, 'well-formed text, but it has a lone surrogate');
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

/**
 * @param {import('./modes.js').Mode} mode
 * @param {unknown} size
 */
function readSectorSize({ name, minBytes, maxBytes }, size) {
  if (name !== 'xts') throw invalidArgument('sectorSize', 'left out for every mode but XTS');
  if (typeof size === 'number' && Number.isInteger(size) && size >= minBytes && size <= maxBytes)
    return size;
  throw invalidArgument('sectorSize', `a whole number from ${minBytes} to ${maxBytes}`);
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
  readKnownOptions,
  readOutput,
  readPosition,
  readSectorSize,
  readSignal,
  wellFormed,
  withSecret,
};
