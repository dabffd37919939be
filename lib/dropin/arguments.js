'use strict';
// node:crypto's rules for turning arguments into bytes and numbers.
const { Buffer } = require('node:buffer');
const { binaryBytes } = require('../bytes.js');

const ABSENT = -1;
const INVALID = -2;

/** An option that is a uint32, ABSENT or INVALID. @param {unknown} value */
function readUint32(value) {
  if (value === undefined || value === null) return ABSENT;
  return typeof value === 'number' && value >>> 0 === value ? value >>> 0 : INVALID;
}

/** @param {unknown} value */
const isOptionalString = (value) => value === undefined || value === null || typeof value === 'string';

/** A string or anything binary. An unknown encoding throws. @param {unknown} value @param {any} [encoding] */
function textOrBytes(value, encoding) {
  if (typeof value !== 'string') return binaryBytes(value);
  return Buffer.from(value, encoding === 'buffer' ? 'utf8' : encoding);
}

/** Decodes as `update` does, for which an unknown encoding means UTF-8. @param {string} text @param {any} encoding */
const decodeData = (text, encoding) => Buffer.from(text, Buffer.isEncoding(encoding) ? encoding : 'utf8');

module.exports = { ABSENT, INVALID, decodeData, isOptionalString, readUint32, textOrBytes };
