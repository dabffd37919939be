'use strict';
// The methods that take crypto.subtle's place. Each gives nothing for a call that it does not take.
const { Buffer } = require('node:buffer');
const { subtle } = require('node:crypto').webcrypto;
const { allocate, copyOf, lengthOf, wipe } = require('../core/bytes.js');
const { errorForStatus } = require('../core/errors.js');
const { status } = require('../core/interface.js');
const {
  copyInert,
  field,
  isInert,
  isPlain,
  readBytes,
  readName,
  readParameters,
} = require('./arguments.js');
const { keyFor, prepare } = require('./keys.js');
const { cryptAsJob, cryptNow, placeFor, sizeFor } = require('./messages.js');
const { afterYield, follow } = require('./promises.js');

/** @import { Parameters } from './arguments.js' */
/** @typedef {(...args: any[]) => Promise<any>} Method */

/** Node's own. */
const node = /** @type {Record<string, Method>} */ (
  Object.fromEntries(
    ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey', 'importKey', 'exportKey'].map((name) => [
      name,
      Object.getPrototypeOf(subtle)[name].bind(subtle),
    ]),
  )
);

/** A JWK would leave its secret in a string, which cannot be wiped. */
const BINARY_FORMATS = ['raw', 'raw-secret', 'pkcs8', 'spki'];

/**
 * The algorithm as it is now, for a call that goes on later.
 * @param {Parameters} parameters
 */
function captured({ name, iv, aad, tagBytes, counterBits }) {
  const copy = copyOf(iv);
  return {
    name,
    iv: copy,
    counter: copy,
    length: counterBits,
    additionalData: aad && copyOf(aad),
    tagLength: 8 * tagBytes,
  };
}

/**
 * Rejects for a job that has failed, as Node does if the tag was wrong. The caller may have changed
 * the message and the key by now, so Node is given zeros under a key of zeros, which fail alike.
 * @param {string} name
 * @param {boolean} checksTag
 */
async function failJob(name, checksTag) {
  if (!checksTag) throw errorForStatus(status.NO_MEMORY);
  const zeros = { kty: 'oct', k: 'A'.repeat(22) };
  const key = await node.importKey('jwk', zeros, name, false, ['decrypt']);
  await node.decrypt({ name, iv: new Uint8Array(12) }, key, new Uint8Array(32));
}

/**
 * @param {'encrypt' | 'decrypt'} method
 * @param {unknown} algorithm
 * @param {unknown} holder
 * @param {unknown} given
 */
function crypt(method, algorithm, holder, given) {
  const parameters = readParameters(algorithm);
  const key = parameters && keyFor(holder, parameters.name, method);
  const data = readBytes(given);
  if (!parameters || !key || !data || parameters.name === 'AES-KW') return undefined;
  const decrypt = method === 'decrypt';
  const place = placeFor(key, parameters, decrypt, lengthOf(data));
  if (place === 'now') {
    const result = cryptNow(key, parameters, decrypt, data);
    return result && afterYield(result.buffer);
  }
  const size = place && sizeFor(key, parameters, decrypt, data);
  if (size === undefined) return undefined;
  const output = allocate(size);
  return follow(cryptAsJob(key, parameters, decrypt, data, output), (isDone) =>
    isDone ? output.buffer : failJob(parameters.name, decrypt && parameters.tagBytes > 0),
  );
}

/**
 * @param {unknown} format
 * @param {unknown} material
 * @param {unknown[]} rest the algorithm, `extractable` and the usages
 */
function importKey(format, material, ...rest) {
  // A getter or an iterator could show Node another secret than the one that is read here.
  if (readName(rest[0]) === undefined || !rest.every((each) => isInert(each))) return undefined;
  const jwk = format === 'jwk' && isPlain(material) && isInert(material) && copyInert(material);
  const text = jwk && field(jwk, 'k');
  const bytes = format === 'raw' || format === 'raw-secret' ? readBytes(material) : undefined;
  const isJwk = typeof text === 'string' && /^[\w-]{22,43}$/.test(text);
  if (!isJwk && (bytes === undefined || lengthOf(bytes) > 32)) return undefined;
  const importing = node.importKey(format, jwk || material, ...rest);
  // Off V8's heap, where the collector would leave copies.
  const secret = Buffer.from(
    new ArrayBuffer(bytes ? lengthOf(bytes) : Buffer.byteLength(text, 'base64url')),
  );
  if (bytes) secret.set(bytes);
  else secret.write(text, 'base64url');
  const prepared = follow(importing, (holder) => {
    prepare(holder, secret);
    return holder;
  });
  const forget = () => wipe(secret);
  importing.then(forget, forget);
  return prepared;
}

/**
 * @param {any} format
 * @param {unknown} wrapped
 * @param {unknown} holder
 * @param {unknown} algorithm
 */
function wrapKey(format, wrapped, holder, algorithm) {
  const given = readParameters(algorithm);
  const key = given && BINARY_FORMATS.includes(format) && keyFor(holder, given.name, 'wrapKey');
  if (!given || !key) return undefined;
  const later = captured(given);
  const parameters = { ...given, iv: later.iv, aad: later.additionalData };
  const byNode = () => node.wrapKey(format, wrapped, holder, later);
  return follow(
    node.exportKey(format, wrapped),
    (exported) => {
      const secret = new Uint8Array(exported);
      try {
        const isShort = placeFor(key, parameters, false, secret.length) === 'now';
        const result = isShort && cryptNow(key, parameters, false, secret);
        return result ? afterYield(result.buffer) : byNode();
      } finally {
        wipe(secret);
      }
    },
    byNode,
  );
}

/**
 * @param {any} format
 * @param {unknown} given
 * @param {unknown} holder
 * @param {unknown} algorithm
 * @param {unknown[]} rest what importKey takes after the bytes
 */
function unwrapKey(format, given, holder, algorithm, ...rest) {
  const parameters = readParameters(algorithm);
  const key =
    parameters && BINARY_FORMATS.includes(format) && keyFor(holder, parameters.name, 'unwrapKey');
  const data = readBytes(given);
  if (!parameters || !key || !data || !rest.every((each) => isInert(each))) return undefined;
  if (placeFor(key, parameters, true, lengthOf(data)) !== 'now') return undefined;
  const secret = cryptNow(key, parameters, true, data);
  if (secret === undefined) return undefined;
  const [copy, later, laterRest] = [copyOf(data), captured(parameters), rest.map(copyInert)];
  const importing = importKey(format, secret, ...rest) ?? node.importKey(format, secret, ...rest);
  const forget = () => wipe(secret);
  importing.then(forget, forget);
  return follow(importing, afterYield, () =>
    node.unwrapKey(format, copy, holder, later, ...laterRest),
  );
}

/** @type {Record<string, (...args: any[]) => Promise<unknown> | undefined>} */
const METHODS = {
  encrypt: (algorithm, key, data) => crypt('encrypt', algorithm, key, data),
  decrypt: (algorithm, key, data) => crypt('decrypt', algorithm, key, data),
  importKey,
  wrapKey,
  unwrapKey,
};

module.exports = { METHODS };
