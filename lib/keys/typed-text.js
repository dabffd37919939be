'use strict';
// Tells what a person typed from a random key. docs/command.md gives the odds of refusing a random one.
const { isUtf8 } = require('node:buffer');

const UTF16_ASCII = /^(\xff\xfe)?([ -~\t\r\n]\0)+$|^(\xfe\xff)?(\0[ -~\t\r\n])+$/;
/** As Windows saves it, in an alphabet or in Chinese or Japanese. */
// eslint-disable-next-line no-control-regex
const MARKED_UTF16 = /^\xff\xfe(.[\0-\x0e\x30\x4e-\x9f]){11,}$/s;

/**
 * @param {string} text
 * @param {RegExp} pattern
 */
const count = (text, pattern) => text.match(pattern)?.length ?? 0;

/** @param {Buffer} bytes */
const isPlainAscii = (bytes) => /^[ -~\t\r\n]*$/.test(bytes.toString('latin1'));

/** @param {Buffer} bytes */
function isText(bytes) {
  const text = bytes.toString('latin1');
  if (isPlainAscii(bytes) || UTF16_ASCII.test(text) || MARKED_UTF16.test(text)) return true;
  if (!isUtf8(bytes) || /[^ -~\t\r\n\x80-\xff]/.test(text)) return false;
  // Fewer random bytes are too often UTF-8 by chance, but then most of them are ASCII.
  return bytes.length >= 32 || count(text, /[ -~\t\r\n]/g) <= bytes.length / 4;
}

/**
 * Words are rich in the commonest letters, and random base64 in digits and stray capitals.
 * @param {string} text
 */
function isSentence(text) {
  const sizes = text.match(/[\w+/-]+/g)?.map((word) => word.length) ?? [];
  const length = count(text, /[\w+/-]/g);
  // A key that is wrapped or set in groups has pieces of only two sizes.
  const hasWords = new Set(sizes).size > 2 && sizes.length > length / 8;
  const cased = /[a-z=]/.test(text) ? text : text.toLowerCase();
  const strays = hasWords ? /\B[A-Z\d]/g : /\d|[A-Z](?![a-z]{2})/g;
  const letters = 2 * count(cased, /[etaoinsrhl-]/g) + count(cased, /[bcdfgmpuwy_]/g);
  return letters - 4 * count(cased, strays) >= Math.min(21 + 0.8 * length, 53) / (hasWords ? 2 : 1);
}

module.exports = { isPlainAscii, isSentence, isText };
