'use strict';
// Reading KeyObjects and CryptoKeys through Node's own accessors, taken before a program can
// replace them.
const { KeyObject, createSecretKey } = require('node:crypto');
const { isCryptoKey, isKeyObject } = require('node:util').types;
const { binaryBytes } = require('./bytes.js');

/**
 * @param {object} owner a key that no caller has touched
 * @param {string} name
 * @returns {(key: unknown) => any}
 */
function accessor(owner, name) {
  while (!Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner);
  const { get, value } = /** @type {PropertyDescriptor} */ (
    Object.getOwnPropertyDescriptor(owner, name)
  );
  return Function.prototype.call.bind(get ?? value);
}

// The sample is not kept, since a startup snapshot cannot hold one.
const [typeOf, sizeOf, exportOf] = ['type', 'symmetricKeySize', 'export'].map((name) =>
  accessor(createSecretKey(new Uint8Array(16)), name),
);

/**
 * @param {unknown} key
 * @returns {key is KeyObject}
 */
const isSecretKeyObject = (key) => isKeyObject(key) && typeOf(key) === 'secret';

/**
 * @param {unknown} key
 * @returns {key is object}
 */
const isKeyHolder = (key) => isKeyObject(key) || isCryptoKey(key);

/**
 * @param {unknown} key
 * @param {number} bytes
 * @returns {key is KeyObject}
 */
const isKeyObjectOf = (key, bytes) => isSecretKeyObject(key) && sizeOf(key) === bytes;

/**
 * A copy, for the caller to wipe, of the secret in a KeyObject or CryptoKey.
 * @param {unknown} key
 */
function exportSecret(key) {
  if (isSecretKeyObject(key)) return binaryBytes(exportOf(key));
  const object = isCryptoKey(key) ? KeyObject.from(key) : undefined;
  return isSecretKeyObject(object) ? binaryBytes(exportOf(object)) : undefined;
}

module.exports = { accessor, exportSecret, isKeyHolder, isKeyObjectOf };
