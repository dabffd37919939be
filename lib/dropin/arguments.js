'use strict';
// node:crypto's rules for turning arguments into bytes and numbers.
const { Buffer } = require('node:buffer');
const { UTF8, findEncoding } = require('../core/encodings.js');

const ABSENT = -1;
const INVALID = -2;

/**
 * An option that is a uint32, ABSENT or INVALID.
 * @param {unknown} value
 */
function readUint32(value) {
  if (value === undefined || value === null) return ABSENT;
  return typeof value === 'number' && value >>> 0 === value ? value >>> 0 : INVALID;
}

/** @param {unknown} value */
const isOptionalString = (value) =>
  value === undefined || value === null || typeof value === 'string';

/**
 * Decodes a key, IV, AAD or tag. An unknown encoding throws.
 * @param {import('../backends/types.js').Scratch} scratch
 * @param {string} text
 * @param {any} [encoding]
 */
function decodeArgument(scratch, text, encoding) {
  const known = encoding === undefined || encoding === 'buffer' ? UTF8 : findEncoding(encoding);
  return known === undefined ? Buffer.from(text, encoding) : scratch.decode(text, known);
}

/**
 * For `update`, an unknown encoding means UTF-8.
 * @param {unknown} name
 */
const dataEncoding = (name) => findEncoding(name) ?? UTF8;

module.exports = { ABSENT, INVALID, dataEncoding, decodeArgument, isOptionalString, readUint32 };
