'use strict';
// node:crypto's own functions, taken before `aesni/register` replaces them.
const crypto = require('node:crypto');

const ORIGINALS = Symbol.for('aesni.originals');

/** @type {{ createCipheriv: Function, createDecipheriv: Function }} */
const { createCipheriv, createDecipheriv } = /** @type {any} */ (crypto)[ORIGINALS] ?? crypto;

/** @param {boolean} decrypt @param {unknown[]} args @returns {any} */
const createNodeCipher = (decrypt, ...args) => (decrypt ? createDecipheriv : createCipheriv)(...args);

module.exports = {
  ORIGINALS,
  createNodeCipher,
  originals: { createCipheriv, createDecipheriv },
  // @types/node for Node 20 does not declare these two.
  NodeCipheriv: /** @type {any} */ (crypto).Cipheriv,
  NodeDecipheriv: /** @type {any} */ (crypto).Decipheriv,
};
