'use strict';
// node:crypto's own functions, taken before `aesni/register` replaces them.
const crypto = require('node:crypto');

const ORIGINALS = Symbol.for('aesni.originals');

/** @type {{ createCipheriv: Function, createDecipheriv: Function }} */
const { createCipheriv, createDecipheriv } = /** @type {any} */ (crypto)[ORIGINALS] ?? crypto;

/**
 * @param {boolean} decrypt
 * @param {unknown} name
 * @param {unknown} key
 * @param {unknown} iv
 * @param {unknown} [options]
 * @returns {any}
 */
const createNodeCipher = (decrypt, name, key, iv, options) =>
  decrypt ? createDecipheriv(name, key, iv, options) : createCipheriv(name, key, iv, options);

/**
 * In FIPS mode all work belongs to Node's validated module. Any thread can switch it at any time,
 * so it is asked for each new cipher and key.
 */
const inFipsMode = () => Boolean(crypto.getFips?.());

module.exports = {
  inFipsMode,
  ORIGINALS,
  createNodeCipher,
  originals: { createCipheriv, createDecipheriv },
  // @types/node for Node 20 does not declare these two.
  NodeCipheriv: /** @type {any} */ (crypto).Cipheriv,
  NodeDecipheriv: /** @type {any} */ (crypto).Decipheriv,
};
