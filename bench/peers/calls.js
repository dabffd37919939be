'use strict';

// The timed calls of the createCipheriv API. Each function is copied by `unshared`, so it may use
// only its parameters. Outputs stay in pieces: joining them would time a copy.

/**
 * @typedef {import('../harness/cipher-spec.js').CipherSpec} CipherSpec
 * @typedef {import('../harness/cipher-spec.js').Library} Library
 */

/**
 * @param {Library} library
 * @param {CipherSpec} spec
 * @param {Buffer} plaintext
 * @returns {() => Buffer[]}
 */
function encryptCall(
  { createCipheriv },
  { name, key, iv, options, mode: { tagLength } },
  plaintext,
) {
  return () => {
    const cipher = createCipheriv(name, key, iv, options);
    const head = cipher.update(plaintext);
    const tail = cipher.final();
    return tagLength > 0 ? [head, tail, cipher.getAuthTag()] : [head, tail];
  };
}

/**
 * @param {Library} library
 * @param {CipherSpec} spec
 * @param {Buffer} sealed the ciphertext, then the tag
 * @returns {() => Buffer[]}
 */
function decryptCall(
  { createDecipheriv },
  { name, key, iv, options, mode: { tagLength } },
  sealed,
) {
  const ciphertext = sealed.subarray(0, sealed.length - tagLength);
  const tag = sealed.subarray(ciphertext.length);
  return () => {
    const decipher = createDecipheriv(name, key, iv, options);
    if (tagLength > 0) decipher.setAuthTag(tag);
    return [decipher.update(ciphertext), decipher.final()];
  };
}

/**
 * @param {Function} create `createCipheriv` or `createDecipheriv`
 * @param {CipherSpec} spec
 * @param {Buffer} first the block that opens the message
 * @param {Buffer} next the block that every call passes
 * @returns {() => Buffer}
 */
function updateCall(create, { name, key, iv, options }, first, next) {
  const cipher = create(name, key, iv, options);
  cipher.update(first);
  return () => cipher.update(next);
}

module.exports = { encryptCall, decryptCall, updateCall };
