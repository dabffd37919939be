'use strict';

const { randomBytes } = require('node:crypto');

/**
 * A mode with a key and an IV.
 * @typedef {ReturnType<typeof createCipherSpec>} CipherSpec node:crypto or this package. Their
 *   overloads depend on a literal cipher name, which a table cannot give.
 * @typedef {{ createCipheriv: Function, createDecipheriv: Function }} Library
 */

/**
 * @param {import('./modes.js').Mode} mode
 * @param {number} bits
 */
function createCipherSpec(mode, bits) {
  return {
    mode,
    bits,
    name: `aes-${bits}-${mode.name}`,
    key: randomBytes((mode.keyCount * bits) / 8),
    iv: randomBytes(mode.ivLength),
    options: mode.needsTagLength ? { authTagLength: mode.tagLength } : undefined,
  };
}

/**
 * Asks `createCipheriv`, because `getCiphers()` omits some names that work.
 * @param {Library} library
 * @param {CipherSpec} cipher
 */
function offers(library, { name, key, iv, options }) {
  try {
    library.createCipheriv(name, key, iv, options);
    return true;
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    if (code === 'ERR_CRYPTO_UNKNOWN_CIPHER' || code === 'ERR_AESNI_UNSUPPORTED') return false;
    throw error;
  }
}

module.exports = { createCipherSpec, offers };
