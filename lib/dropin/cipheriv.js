'use strict';
// Cipheriv and Decipheriv. They descend from node:crypto's, so `instanceof` holds and the stream is
// built only when it is used. They are functions, not classes, because node:crypto's can be called
// without `new`.
const { currentSessions, nativeSessions } = require('../backends/sessions.js');
const { findAlgorithm } = require('../core/modes.js');
const { NodeCipheriv, NodeDecipheriv, createNodeCipher } = require('../core/node-crypto.js');
const { EXTRA_METHODS } = require('./extras.js');
const { FLOW } = require('./flow.js');
const { ensureLazyStream } = require('./lazy-stream.js');
const { SHARED_METHODS, getAuthTag, setAuthTag } = require('./methods.js');
const { openFlow } = require('./open.js');

/** @typedef {InstanceType<typeof import('./flow.js').Flow>} Flow */
/** @import { Cipher } from './methods.js' */
/** @typedef {[name: unknown, key: unknown, iv: unknown, options?: unknown]} Arguments */

/**
 * Starts the cipher. Returns false if node:crypto must make it instead, which is so in FIPS mode
 * unless an option needs this package.
 * @param {any} cipher
 * @param {import('../core/modes.js').Algorithm} algorithm
 * @param {boolean} decrypt
 * @param {any} name
 * @param {unknown} key
 * @param {unknown} iv
 * @param {any} options
 */
function start(cipher, algorithm, decrypt, name, key, iv, options) {
  cipher._options = options;
  const backend = currentSessions();
  const isShutOut = backend !== nativeSessions && nativeSessions !== undefined;
  if (isShutOut && options?.position === undefined && options?.async !== true) return false;
  const flow = openFlow(backend, algorithm, decrypt, name, key, iv, options);
  cipher._decoder = null;
  cipher[FLOW] = flow;
  return true;
}

/**
 * @param {Cipher} cipher
 * @param {boolean} decrypt
 * @param {any} name
 * @param {unknown} key
 * @param {unknown} iv
 * @param {unknown} options
 */
function construct(cipher, decrypt, name, key, iv, options) {
  const algorithm = findAlgorithm(name);
  if (algorithm !== undefined && start(cipher, algorithm, decrypt, name, key, iv, options)) return;
  (decrypt ? NodeDecipheriv : NodeCipheriv).call(cipher, name, key, iv, options);
}

/** @type {(this: any, ...args: Arguments) => any} */
function Cipheriv(name, key, iv, options) {
  if (!(this instanceof NodeCipheriv))
    return new /** @type {any} */ (Cipheriv)(name, key, iv, options);
  construct(this, false, name, key, iv, options);
}

/** @type {(this: any, ...args: Arguments) => any} */
function Decipheriv(name, key, iv, options) {
  if (!(this instanceof NodeDecipheriv))
    return new /** @type {any} */ (Decipheriv)(name, key, iv, options);
  construct(this, true, name, key, iv, options);
}

// These make instances without the constructors' checks. There are two equal classes because V8
// adds a symbol-keyed field quickly only where it always sees objects of one shape.

class BareCipheriv {
  _decoder = null;
  /** @type {unknown} */
  _options;
  /** @type {Flow | undefined} */
  [FLOW];
}

class BareDecipheriv {
  _decoder = null;
  /** @type {unknown} */
  _options;
  /** @type {Flow | undefined} */
  [FLOW];
}

/** @type {(...args: Arguments) => ReturnType<typeof createNodeCipher>} */
function createCipheriv(name, key, iv, options) {
  const algorithm = findAlgorithm(name);
  const cipher = new BareCipheriv();
  if (algorithm !== undefined && start(cipher, algorithm, false, name, key, iv, options))
    return cipher;
  return createNodeCipher(false, name, key, iv, options);
}

/** @type {(...args: Arguments) => ReturnType<typeof createNodeCipher>} */
function createDecipheriv(name, key, iv, options) {
  const algorithm = findAlgorithm(name);
  const cipher = new BareDecipheriv();
  if (algorithm !== undefined && start(cipher, algorithm, true, name, key, iv, options))
    return cipher;
  return createNodeCipher(true, name, key, iv, options);
}

/**
 * @param {Function} Ours
 * @param {Function} Bare
 * @param {Function} Nodes
 * @param {object} methods
 */
function descend(Ours, Bare, Nodes, methods) {
  Object.assign(Ours, { prototype: Object.assign(Bare.prototype, { constructor: Ours }) });
  Object.setPrototypeOf(Ours, Nodes);
  Object.setPrototypeOf(Ours.prototype, Nodes.prototype);
  Object.assign(Ours.prototype, SHARED_METHODS, EXTRA_METHODS, methods);
  ensureLazyStream(Ours.prototype);
  // What createCipheriv returns for other ciphers is node:crypto's own object, and is an instance
  // all the same.
  Object.defineProperty(Ours, Symbol.hasInstance, {
    /**
     * @this {Function}
     * @param {unknown} value
     */
    value(value) {
      return Function.prototype[Symbol.hasInstance].call(this === Ours ? Nodes : this, value);
    },
  });
}
descend(Cipheriv, BareCipheriv, NodeCipheriv, { getAuthTag });
descend(Decipheriv, BareDecipheriv, NodeDecipheriv, { setAuthTag });

module.exports = { Cipheriv, Decipheriv, createCipheriv, createDecipheriv };
