'use strict';
// Cipheriv and Decipheriv. They descend from node:crypto's, so `instanceof` holds and the stream is built only when it
// is used. They are functions, not classes, because node:crypto's can be called without `new`.
const { StringDecoder } = require('node:string_decoder');
const { lengthOf, viewBytes, wipe } = require('../bytes.js');
const { inFipsMode } = require('../fips.js');
const { findAlgorithm } = require('../modes.js');
const { NodeCipheriv, NodeDecipheriv, createNodeCipher } = require('../node-crypto.js');
const { INVALID, decodeData, isOptionalString, readUint32, textOrBytes } = require('./arguments.js');
const { EXTRA_METHODS, transformInBackground } = require('./extras.js');
const { FLOW, MAX_INT32, flowOf } = require('./flow.js');
const { ensureLazyStream } = require('./lazy-stream.js');
const errors = require('./node-errors.js');
const { openFlow } = require('./open.js');
const { rejectLikeNode } = require('./running-node.js');

/** @import { Transform, TransformCallback } from 'node:stream' */
/** @import { Flow } from '../types.js' */
/** @typedef {StringDecoder & { encoding?: string }} Decoder */
/** @typedef {Transform & { _decoder: Decoder | null, _options: any }} Cipher */

/**
 * In FIPS mode a cipher is node:crypto's own object, unless that would ignore an option.
 * @param {unknown} name @param {any} options
 */
const ourAlgorithm = (name, options) =>
  (!inFipsMode() || options?.position !== undefined || options?.async === true ? findAlgorithm(name) : undefined);

/** @param {any} cipher @param {Flow} flow @param {unknown} options */
function attach(cipher, flow, options) {
  cipher._decoder = null;
  cipher._options = options;
  cipher[FLOW] = flow;
  return cipher;
}

/**
 * @param {Cipher} cipher @param {boolean} decrypt @param {any} name @param {unknown} key @param {unknown} iv
 * @param {unknown} options
 */
function construct(cipher, decrypt, name, key, iv, options) {
  const algorithm = ourAlgorithm(name, options);
  if (algorithm === undefined) (decrypt ? NodeDecipheriv : NodeCipheriv).call(cipher, name, key, iv, options);
  else attach(cipher, openFlow(algorithm, decrypt, name, key, iv, options), options);
}

/**
 * @this {any} @param {unknown} name @param {unknown} key @param {unknown} iv @param {unknown} [options] @returns {any}
 */
function Cipheriv(name, key, iv, options) {
  if (!(this instanceof NodeCipheriv)) return new /** @type {any} */ (Cipheriv)(name, key, iv, options);
  construct(this, false, name, key, iv, options);
}

/**
 * @this {any} @param {unknown} name @param {unknown} key @param {unknown} iv @param {unknown} [options] @returns {any}
 */
function Decipheriv(name, key, iv, options) {
  if (!(this instanceof NodeDecipheriv)) return new /** @type {any} */ (Decipheriv)(name, key, iv, options);
  construct(this, true, name, key, iv, options);
}

/**
 * Makes bare instances of a class, without its constructor's checks.
 * @param {Function} Class @returns {new () => object}
 */
function bare(Class) {
  return Object.assign(/** @type {any} */ (function () {}), { prototype: Class.prototype });
}
const BareCipheriv = bare(Cipheriv);
const BareDecipheriv = bare(Decipheriv);

/** @param {any} name @param {unknown} key @param {unknown} iv @param {unknown} [options] */
function createCipheriv(name, key, iv, options) {
  const algorithm = ourAlgorithm(name, options);
  if (algorithm === undefined) return createNodeCipher(false, name, key, iv, options);
  return attach(new BareCipheriv(), openFlow(algorithm, false, name, key, iv, options), options);
}

/** @param {any} name @param {unknown} key @param {unknown} iv @param {unknown} [options] */
function createDecipheriv(name, key, iv, options) {
  const algorithm = ourAlgorithm(name, options);
  if (algorithm === undefined) return createNodeCipher(true, name, key, iv, options);
  return attach(new BareDecipheriv(), openFlow(algorithm, true, name, key, iv, options), options);
}

/** @param {Flow} flow @param {unknown} data @param {unknown} encoding */
function updateWith(flow, data, encoding) {
  if (typeof data !== 'string') {
    return flow.update(viewBytes(data) ?? rejectLikeNode((cipher) => cipher.update(data), 'data'));
  }
  // A short string is decoded into the pool that all Buffers share.
  const bytes = decodeData(data, encoding);
  try {
    return flow.update(bytes);
  } finally {
    wipe(bytes);
  }
}

/** The one decoder that carries split characters from call to call. @param {Cipher} cipher @param {any} encoding */
function decoderFor(cipher, encoding) {
  /** @type {Decoder} */
  const decoder = (cipher._decoder ??= new StringDecoder(encoding));
  /** @type {Decoder} */
  const wanted = encoding === decoder.encoding ? decoder : new StringDecoder(encoding);
  if (wanted.encoding === decoder.encoding) return decoder;
  return rejectLikeNode((other) => {
    other.update('', undefined, decoder.encoding);
    other.update('', undefined, encoding);
  }, 'outputEncoding');
}

// A cipher that is not AES has no flow, and its calls go to node:crypto's methods.
const { prototype: NODE_METHODS } = NodeCipheriv;
const SHARED_METHODS = {
  /** @this {Cipher} @param {unknown} data @param {unknown} [inputEncoding] @param {unknown} [outputEncoding] */
  update(data, inputEncoding, outputEncoding) {
    const flow = flowOf(this);
    if (flow === undefined) return NODE_METHODS.update.call(this, data, inputEncoding, outputEncoding);
    if (typeof data === 'string' && data.length % 2 === 1 && inputEncoding && String(inputEncoding).toLowerCase() === 'hex') {
      rejectLikeNode((cipher) => cipher.update(data, inputEncoding), 'data');
    }
    const output = updateWith(flow, data, inputEncoding);
    return outputEncoding && outputEncoding !== 'buffer' ? decoderFor(this, outputEncoding).write(output) : output;
  },

  /** @this {Cipher} @param {unknown} [outputEncoding] */
  final(outputEncoding) {
    const flow = flowOf(this);
    if (flow === undefined) return NODE_METHODS.final.call(this, outputEncoding);
    const output = flow.final();
    return outputEncoding && outputEncoding !== 'buffer' ? decoderFor(this, outputEncoding).end(output) : output;
  },

  /** @this {Cipher} @param {unknown} [padding] */
  setAutoPadding(padding) {
    const flow = flowOf(this);
    if (flow === undefined) return NODE_METHODS.setAutoPadding.call(this, padding);
    flow.setPadding(Boolean(padding));
    return this;
  },

  /** @this {Cipher} @param {unknown} aad @param {any} [options] */
  setAAD(aad, options) {
    const flow = flowOf(this);
    if (flow === undefined) return NODE_METHODS.setAAD.call(this, aad, options);
    const encoding = options?.encoding;
    const plaintextLength = options?.plaintextLength;
    const length = readUint32(plaintextLength);
    const bytes = (isOptionalString(encoding) && length !== INVALID ? textOrBytes(aad, encoding) : undefined) ??
      rejectLikeNode((cipher) => cipher.setAAD(aad, { encoding, plaintextLength }), 'aadbuf');
    if (lengthOf(bytes) > MAX_INT32) throw errors.tooLarge('buffer is too big');
    flow.addAad(bytes, length);
    return this;
  },

  /** @this {Cipher} @param {unknown} chunk @param {string} encoding @param {TransformCallback} callback */
  _transform(chunk, encoding, callback) {
    const flow = flowOf(this);
    if (flow === undefined) return NODE_METHODS._transform.call(this, chunk, encoding, callback);
    if (this._options?.async === true) return transformInBackground(this, flow, chunk, encoding, callback);
    this.push(updateWith(flow, chunk, encoding));
    callback();
  },

  /** @this {Cipher} @param {TransformCallback} callback */
  _flush(callback) {
    const flow = flowOf(this);
    if (flow === undefined) return NODE_METHODS._flush.call(this, callback);
    try {
      this.push(flow.final());
    } catch (error) {
      return callback(/** @type {Error} */ (error));
    }
    callback();
  },
};

/** @this {Cipher} */
function getAuthTag() {
  return flowOf(this)?.getTag() ?? NODE_METHODS.getAuthTag.call(this);
}

/** @this {Cipher} @param {unknown} tag @param {unknown} [encoding] */
function setAuthTag(tag, encoding) {
  const flow = flowOf(this);
  if (flow === undefined) return NodeDecipheriv.prototype.setAuthTag.call(this, tag, encoding);
  flow.setTag(textOrBytes(tag, encoding) ?? rejectLikeNode((cipher) => cipher.setAuthTag(tag), 'buffer', true));
  return this;
}

/** @param {Function} Ours @param {Function} Nodes @param {object} methods */
function descend(Ours, Nodes, methods) {
  Object.setPrototypeOf(Ours, Nodes);
  Object.setPrototypeOf(Ours.prototype, Nodes.prototype);
  Object.assign(Ours.prototype, SHARED_METHODS, EXTRA_METHODS, methods);
  ensureLazyStream(Ours.prototype);
  // What createCipheriv returns for other ciphers is node:crypto's own object, and is an instance all the same.
  Object.defineProperty(Ours, Symbol.hasInstance, {
    /** @this {Function} @param {unknown} value */
    value(value) {
      return Function.prototype[Symbol.hasInstance].call(this === Ours ? Nodes : this, value);
    },
  });
}
descend(Cipheriv, NodeCipheriv, { getAuthTag });
descend(Decipheriv, NodeDecipheriv, { setAuthTag });

module.exports = { Cipheriv, Decipheriv, createCipheriv, createDecipheriv };
