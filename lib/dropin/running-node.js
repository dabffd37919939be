'use strict';
// Where versions of node:crypto differ, the drop-in follows the one it runs on. Each question is
// put to it once, when first needed, with a dummy key. Type errors are left to it too, so that
// their wording is its own.
const { isCryptoKey, isKeyObject } = require('node:util').types;
const { invalidArgument } = require('../core/errors.js');
const { createNodeCipher } = require('../core/node-crypto.js');

/** @param {number} length */
const dummy = (length) => Uint8Array.from({ length }, (_, index) => index);

/**
 * @param {(sample?: unknown) => unknown} attempt
 * @returns {(sample?: unknown) => boolean}
 */
function succeeds(attempt) {
  /** @type {boolean | undefined} */
  let answer;
  return (sample) => {
    if (answer === undefined) {
      try {
        attempt(sample);
        answer = true;
      } catch (error) {
        // A stack overflow says nothing about node:crypto, so it must not be cached as a "no".
        if (/** @type {Error} */ (error).name === 'RangeError' && !('code' in Object(error)))
          throw error;
        answer = false;
      }
    }
    return answer;
  };
}

/** @param {boolean} decrypt */
const gcm = (decrypt) => createNodeCipher(decrypt, 'aes-128-gcm', dummy(16), dummy(12));
const xts = () => createNodeCipher(false, 'aes-128-xts', dummy(32), dummy(16));

/**
 * Throws what node:crypto throws for a call that is known to be wrong.
 * @param {(cipher: any) => unknown} call
 * @param {string} argument
 * @param {boolean} [decrypt]
 * @returns {never}
 */
function rejectLikeNode(call, argument, decrypt = false) {
  call(gcm(decrypt));
  throw invalidArgument(argument, 'of a type and value that node:crypto takes');
}

/**
 * Gives the deprecation warning of the versions that have one. A dummy CryptoKey cannot be made
 * synchronously, so the caller's is tried, with a name that no cipher has.
 */
const tryCryptoKey = succeeds((key) => createNodeCipher(false, '', key, null));

module.exports = {
  /** @param {unknown} key */
  warnIfCryptoKey: (key) => !isKeyObject(key) && isCryptoKey(key) && tryCryptoKey(key),
  dummy,
  rejectLikeNode,
  // This also gives the deprecation warning of the versions that have one.
  takesUnannouncedShortTag: succeeds(() => gcm(true).setAuthTag(dummy(12))),
  takesSecondMessage: succeeds(() => {
    const cipher = xts();
    cipher.update(dummy(16));
    cipher.update(dummy(16));
  }),
  finishesWithoutMessage: succeeds(() => xts().final()),
  finishesCcmWithoutMessage: succeeds(() =>
    createNodeCipher(false, 'aes-128-ccm', dummy(16), dummy(12), { authTagLength: 16 }).final(),
  ),
  ignoresModeOptions: succeeds(() =>
    createNodeCipher(false, 'aes-128-cbc', dummy(16), dummy(16), { ctsMode: 'CS1' }),
  ),
};
