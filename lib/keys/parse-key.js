'use strict';
// A key from what a key file or an environment variable holds, as people really save it.
const { Buffer } = require('node:buffer');
const { binaryBytes, copyOf, lengthOf, wipe } = require('../core/bytes.js');
const { codedError, invalidArgument } = require('../core/errors.js');
const { readKnownOptions } = require('../core/options.js');
const { isPlainAscii, isSentence, isText } = require('./typed-text.js');

const MAX_SOURCE_BYTES = 4096;
const MIN_KEY_BYTES = 16;
const MAX_KEY_BYTES = 1024;
/** NULs, byte-order marks, no-break and zero-width spaces, and the Ctrl-Z that ends a DOS text. */
// eslint-disable-next-line no-control-regex
const INVISIBLE = /\0|\xff\xfe|\xfe\xff|\xef\xbb\xbf|\xc2?\xa0|\xe2\x80[\x8b\xaf]|\x1a\0?$/g;
/** The bytes of "0", "/" and "_" are also halves of wide spaces in UTF-16. */
const FIRST_ASCII = /[#1-9A-Za-z]|(?<=\0)[0+/_-]\0(?!.*#)/s;
const COMMENT_LINES = /(?<![^\r\n])[^!-~\r\n]*#[^\r\n]*/g;

/**
 * What stands outside the comments. A key is ASCII, so Latin-1 reads it in any usual encoding.
 * @param {Buffer} source
 */
function readText(source) {
  let text = source.toString('latin1');
  // Half of a UTF-16 character such as U+4E0A looks like a line end, and would end its comment.
  // So those are blanked. The first ASCII character shows which half is the high one.
  const high = text.search(FIRST_ASCII) ^ 1;
  if (text[high] === '\0' && text.split(/[!-~]\0/).length > MIN_KEY_BYTES)
    text = text.replace(/../gs, (unit) => (unit[high % 2] === '\0' ? unit : ' '));
  return text.replace(INVISIBLE, '').replace(COMMENT_LINES, '');
}

/**
 * @param {string} text
 * @returns {{ key?: Buffer, found: string, isTyped?: boolean }}
 */
function decodeKey(text) {
  const compact = text.replace(/\s/g, '').replace(/^(["'])(.*)\1$/, '$2');
  if (compact === '') return { found: 'nothing' };
  const hex = compact
    .replace(/^0x/i, '')
    .replace(/(?<=^(?:\w\w[:-])*\w\w)[:-](?=\w\w(?:[:-]\w\w)*$)/g, '');
  if (/^[0-9a-f]+$/i.test(hex)) {
    const key = hex.length % 2 === 0 ? Buffer.from(hex, 'hex') : undefined;
    return { key, found: `${hex.length} hex digits` };
  }
  const key = Buffer.from(compact, 'base64');
  const bare = compact.replace(/={1,2}$/, '');
  if (bare === key.toString('base64').replace(/=+$/, '') || bare === key.toString('base64url')) {
    const found = `${compact.length} characters that are not hex, and as base64 give ${key.length} bytes`;
    return { key, found, isTyped: key.length < MIN_KEY_BYTES || isSentence(text) };
  }
  wipe(key);
  if (/^[\w.$:]{1,40}=[^=]/.test(compact))
    return { found: 'a name and "=", as in a .env file, where only the value belongs' };
  if (/^\w{3,40}:./.test(compact))
    return { found: 'a prefix such as "base64:", where only what follows the colon belongs' };
  return { found: 'text that is neither hex nor base64', isTyped: true };
}

/**
 * The key, or else a `problem` that completes a sentence about its source and shows none of it.
 * @param {string | Uint8Array} given only bytes can be a raw key
 * @param {number} keyBytes
 * @param {boolean} [decrypt] takes typed text too, which stored data may have as its key
 * @returns {{ key?: Buffer, problem?: string, isTyped?: boolean }}
 */
function findKey(given, keyBytes, decrypt = false) {
  const isString = typeof given === 'string';
  const forms = isString ? 'base64' : 'base64 or raw';
  const needs = `it needs ${2 * keyBytes} hex digits, or ${keyBytes} bytes as ${forms}`;
  if ((isString ? Buffer.byteLength(given) : lengthOf(given)) > MAX_SOURCE_BYTES)
    return { problem: `holds more than ${MAX_SOURCE_BYTES} bytes; ${needs}` };
  const source = isString ? Buffer.from(given) : copyOf(given);
  // Text that spells a key is longer than the key, so no source can be read in both ways.
  const hasRawLength = !isString && source.length === keyBytes;
  if (hasRawLength && !(decrypt ? isPlainAscii : isText)(source)) return { key: source };
  const text = readText(source);
  const { key, found, isTyped } = decodeKey(text);
  try {
    // A copy, since Node decodes short text into a pool that other Buffers share.
    if (key?.length === keyBytes && (decrypt || !isTyped)) return { key: copyOf(key) };
    if (key?.length === keyBytes)
      return { problem: 'reads as a sentence, which is not a random key', isTyped };
    if (hasRawLength)
      return { problem: `holds ${found}, and text is never a raw key; ${needs}`, isTyped: true };
    if (
      isString ||
      isText(source) ||
      (source.length > keyBytes + '\r\n'.length && /^[ -~\s]*$/.test(text))
    )
      return { problem: `holds ${found}; ${needs}`, isTyped };
    const endsInNewline = /^\r?\n$/.test(source.toString('latin1', keyBytes));
    const guess = endsInNewline ? ', perhaps a raw key with a newline added' : '';
    return { problem: `holds ${source.length} bytes that are not plain text${guess}; ${needs}` };
  } finally {
    wipe(source);
    if (key) wipe(key);
  }
}

/**
 * @param {unknown} textOrBytes
 * @param {unknown} [options]
 */
function parseKey(textOrBytes, options) {
  const keyBytes = readKnownOptions(options, ['bytes']).bytes ?? 32;
  const isWhole = typeof keyBytes === 'number' && Number.isInteger(keyBytes);
  if (!isWhole || keyBytes < MIN_KEY_BYTES || keyBytes > MAX_KEY_BYTES)
    throw invalidArgument('bytes', `a whole number from ${MIN_KEY_BYTES} to ${MAX_KEY_BYTES}`);
  if (textOrBytes === undefined) {
    const message =
      'the key is undefined; if it comes from an environment variable, that is not set';
    throw codedError(TypeError, 'ERR_AESNI_INVALID_KEY', message);
  }
  const given = typeof textOrBytes === 'string' ? textOrBytes : binaryBytes(textOrBytes);
  if (given === undefined) throw invalidArgument('the key', 'a string or bytes');
  const { key, problem } = findKey(given, keyBytes);
  if (!key) throw codedError(RangeError, 'ERR_AESNI_INVALID_KEY', `the key ${problem}`);
  return key;
}

module.exports = { MAX_SOURCE_BYTES, findKey, parseKey };
