'use strict';
// Buffer's encodings, under each of their spellings.

/** @typedef {{ name: BufferEncoding, maxBytesPerUnit: number }} Encoding */

/** @type {[BufferEncoding, number, ...string[]][]} */
const ROWS = [
  ['utf8', 3, 'utf-8'],
  ['utf16le', 2, 'utf-16le', 'ucs2', 'ucs-2'],
  ['latin1', 1, 'binary'],
  ['ascii', 1],
  ['base64', 1],
  ['base64url', 1],
  ['hex', 1],
];

/** @type {Map<string, Encoding>} */
const BY_SPELLING = new Map(
  ROWS.flatMap(([name, maxBytesPerUnit, ...others]) => {
    const encoding = { name, maxBytesPerUnit };
    return [name, ...others].map((spelling) => [spelling, encoding]);
  }),
);

const [UTF8, BASE64, HEX] = /** @type {Encoding[]} */ (
  ['utf8', 'base64', 'hex'].map((name) => BY_SPELLING.get(name))
);

/** @param {unknown} name */
function findEncoding(name) {
  if (name === 'utf8') return UTF8;
  if (name === 'base64') return BASE64;
  if (name === 'hex') return HEX;
  return typeof name === 'string'
    ? (BY_SPELLING.get(name) ?? BY_SPELLING.get(name.toLowerCase()))
    : undefined;
}

module.exports = { UTF8, findEncoding };
