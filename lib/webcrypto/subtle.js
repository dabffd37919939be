'use strict';
// The methods that take crypto.subtle's place. Each gives nothing for a call that it does not take.
// They settle after a turn of the event loop: an `await` loop would otherwise starve timers and
// I/O.
const { Buffer } = require('node:buffer');
const { subtle } = require('node:crypto').webcrypto;
const { EMPTY, copyOf, lengthOf, slice, wipe } = require('../core/bytes.js');
const { errorForStatus } = require('../core/errors.js');
const { status } = require('../core/interface.js');
const { nextTurn } = require('../core/scheduling.js');
const { field, isInert, isPlain, readBytes, readName, readParameters } = require('./arguments.js');
const { keyFor, prepare } = require('./keys.js');
const { Message, placeFor } = require('./messages.js');

/** @import { Parameters } from './arguments.js' */
/** @typedef {(...args: any[]) => Promise<any>} Method */

/** Node's own. */
const node = /** @type {Record<string, Method>} */ (
  Object.fromEntries(
    ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey', 'importKey', 'exportKey'].map((name) => [
      name,
      Reflect.get(subtle, name).bind(subtle),
    ]),
  )
);

/** A JWK would leave its secret in a string, which cannot be wiped. */
const BINARY_FORMATS = ['raw', 'raw-secret', 'pkcs8', 'spki'];

/**
 * @template T
 * @param {T} result
 */
const inTurn = (result) => nextTurn().then(() => result);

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
  if (place === undefined) return undefined;
  const message = new Message(key, parameters, decrypt, data);
  if (place === 'now') {
    const result = message.run();
    return result && inTurn(result.buffer);
  }
  // By the time that a job fails, the caller may have changed the data. What Node is then given
  // fails in the same way: CBC's last blocks, or the tag without its text.
  const later = captured(parameters);
  const tailBytes = parameters.tagBytes || 32 + (lengthOf(data) % 16);
  const tail = decrypt ? copyOf(slice(data, lengthOf(data) - tailBytes, tailBytes)) : EMPTY;
  return message.runAsJob().then(async (result) => {
    if (result) return result.buffer;
    if (decrypt) await node.decrypt(later, holder, tail);
    throw errorForStatus(decrypt ? status.AUTH_FAILED : status.NO_MEMORY);
  });
}

/** @param {any[]} args */
function importKey(...args) {
  const [format, material, algorithm] = args;
  if (readName(algorithm) === undefined) return undefined;
  const readText = () => (format === 'jwk' && isPlain(material) ? field(material, 'k') : undefined);
  const text = readText();
  const importing = node.importKey(...args);
  // Node has now run all of the caller's code, and has just read the same bytes.
  const bytes = format === 'raw' || format === 'raw-secret' ? readBytes(material) : undefined;
  const isJwk = typeof text === 'string' && /^[\w-]{22,43}$/.test(text) && text === readText();
  if (!isJwk && (bytes === undefined || lengthOf(bytes) > 32)) return importing;
  // Off V8's heap, where the collector would leave copies.
  const secret = Buffer.from(
    new ArrayBuffer(bytes ? lengthOf(bytes) : Buffer.byteLength(text, 'base64url')),
  );
  if (bytes) secret.set(bytes);
  else secret.write(text, 'base64url');
  return importing
    .then((holder) => {
      prepare(holder, secret);
      return holder;
    })
    .finally(() => wipe(secret));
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
  return node.exportKey(format, wrapped).then((exported) => {
    const secret = new Uint8Array(exported);
    try {
      const isShort = placeFor(key, parameters, false, secret.length) === 'now';
      const result = isShort && new Message(key, parameters, false, secret).run();
      return result ? inTurn(result.buffer) : byNode();
    } finally {
      wipe(secret);
    }
  }, byNode);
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
  const secret = new Message(key, parameters, true, data).run();
  if (secret === undefined) return undefined;
  const [copy, later] = [copyOf(data), captured(parameters)];
  return (importKey(format, secret, ...rest) ?? node.importKey(format, secret, ...rest))
    .finally(() => wipe(secret))
    .then(inTurn, () => node.unwrapKey(format, copy, holder, later, ...rest));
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
