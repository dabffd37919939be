'use strict';
// A key from what a key file or an environment variable holds, as people really save it.
const { Buffer, isUtf8 } = require('node:buffer');
const { binaryBytes, copyOf, lengthOf, wipe } = require('../core/bytes.js');
const { codedError, invalidArgument } = require('../core/errors.js');
const { readKnownOptions } = require('../core/options.js');

const MAX_SOURCE_BYTES = 4096;
const MIN_KEY_BYTES = 16;
const MAX_KEY_BYTES = 1024;
const COMMENT_LINES = /(?<![^\r\n])[^\S\r\n]*#[^\r\n]*/g;

/** @typedef {{ key?: Buffer, found: string, isSentence?: boolean }} Finding */

/** @param {string} text */
const isAscii = (text) => /^[ -~\t\r\n]*$/.test(text);

/**
 * The source without its comments, if the rest is ASCII in any usual encoding. Latin-1 and UTF-8
 * spaces count as spaces.
 * @param {Buffer} bytes
 * @param {number} keyBytes
 * @param {boolean} prefersRaw
 */
function asText(bytes, keyBytes, prefersRaw) {
  const swapped = copyOf(bytes);
  const readings = [bytes.toString('utf8'), bytes.toString('latin1')];
  if (bytes.length % 2 === 0)
    readings.push(bytes.toString('utf16le'), swapped.swap16().toString('utf16le'));
  wipe(swapped);
  const texts = readings
    // eslint-disable-next-line no-control-regex -- DOS ends a text with Ctrl-Z.
    .map((text) => text.replace(/\x1a$/, '').replace(/[\ufeff\u200b\u00a0\u202f]/g, ' '));
  const plain = texts.find(isAscii);
  if (plain !== undefined) return plain.replace(COMMENT_LINES, '');
  // Too short to spell a key, so whatever it has encrypted took it as raw bytes.
  if (prefersRaw && bytes.length === keyBytes) return undefined;
  // One raw key in 256 starts with "#". So other bytes pass for a comment only in what is clearly
  // text: it is printable UTF-8, or has a key beside the comment, or is too long to be a raw key.
  const isPrintable = isUtf8(bytes) && !/(?![\t\r\n])\p{Cc}/u.test(texts[0]);
  const rests = texts.map((text) => text.replace(COMMENT_LINES, ''));
  if (isPrintable && isAscii(rests[0])) return rests[0];
  const isTooLong = bytes.length > keyBytes + '\r\n'.length;
  return rests.filter(isAscii).find((rest) => isTooLong || holdsKey(rest));
}

/** @param {string} text */
function holdsKey(text) {
  const { key } = decodeKey(text);
  key?.fill(0);
  return key !== undefined && key.length >= MIN_KEY_BYTES;
}

/**
 * @param {string} text
 * @returns {Finding}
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
    return { key, found };
  }
  wipe(key);
  return { found: 'text that is neither hex nor base64' };
}

/**
 * Whether most of it is words, which random base64 is not. Hex is left alone: it has no case to
 * tell by.
 * @param {string} text
 */
function readsAsSentence(text) {
  if (/^(0x)?[\s\da-f:-]*$/i.test(text.trim().replace(/["']/g, ''))) return false;
  const parts = text.split(/[^A-Za-z\d]+/);
  const words = parts.filter((part) => /^([A-Z]?[a-z]+|[A-Z]+|([A-Z][a-z]{2,})+)?\d*$/.test(part));
  return words.join('').length > 0.8 * parts.join('').length;
}

/**
 * @param {Buffer} source
 * @param {number} keyBytes
 * @param {boolean} mayBeRaw
 * @param {boolean} prefersRaw
 * @returns {Finding}
 */
function examine(source, keyBytes, mayBeRaw, prefersRaw) {
  const text = asText(source, keyBytes, prefersRaw);
  // Random bytes are never all printable, so text is a shorter key or a password, whatever its size.
  if (text !== undefined) return { ...decodeKey(text), isSentence: readsAsSentence(text) };
  if (!mayBeRaw) return { found: 'text that is neither hex nor base64' };
  const endsInNewline = /^\r?\n$/.test(source.toString('latin1', keyBytes));
  const guess = endsInNewline ? ', perhaps a raw key with a newline added' : '';
  return { key: source, found: `${source.length} bytes that are not plain text${guess}` };
}

/**
 * The key, or else a `problem` that completes a sentence about its source and shows none of it.
 * @param {string | Uint8Array} given only bytes can be a raw key
 * @param {number} keyBytes
 * @param {boolean} [prefersRaw] for decryption: bytes of the key's length are raw unless they are ASCII
 * @returns {{ key?: Buffer, problem?: string, isSentence?: boolean }}
 */
function findKey(given, keyBytes, prefersRaw = false) {
  const isString = typeof given === 'string';
  const forms = isString ? 'base64' : 'base64 or raw';
  const needs = `it needs ${2 * keyBytes} hex digits, or ${keyBytes} bytes as ${forms}`;
  if ((isString ? Buffer.byteLength(given) : lengthOf(given)) > MAX_SOURCE_BYTES)
    return { problem: `holds more than ${MAX_SOURCE_BYTES} bytes; ${needs}` };
  const source = isString ? Buffer.from(given) : copyOf(given);
  const { key, found, isSentence } = examine(source, keyBytes, !isString, prefersRaw);
  // A copy, since Node decodes short text into a pool that other Buffers share.
  const result =
    key?.length === keyBytes ? { key: copyOf(key) } : { problem: `holds ${found}; ${needs}` };
  wipe(source);
  if (key) wipe(key);
  return { ...result, isSentence };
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
