'use strict';
// The methods of Cipheriv and Decipheriv: their arguments and encodings.
const { StringDecoder } = require('node:string_decoder');
const { binaryBytes, lengthOf, viewBytes, wipe } = require('../core/bytes.js');
const { findEncoding } = require('../core/encodings.js');
const { NodeCipheriv, NodeDecipheriv } = require('../core/node-crypto.js');
const args = require('./arguments.js');
const { transformInBackground } = require('./extras.js');
const { MAX_INT32, flowOf } = require('./flow.js');
const errors = require('./node-errors.js');
const { rejectLikeNode } = require('./running-node.js');
const { TextOutput } = require('./text-output.js');

/** @import { Transform, TransformCallback } from 'node:stream' */
/** @typedef {InstanceType<typeof import('./flow.js').Flow>} Flow */
/** @typedef {InstanceType<typeof TextOutput>} Decoder */
/** @typedef {Transform & { _decoder: Decoder | null, _options: any }} Cipher */

/**
 * @param {Flow} flow
 * @param {unknown} data
 * @param {unknown} encoding
 * @param {Decoder} [decoder] makes a string of the result
 */
function updateWith(flow, data, encoding, decoder) {
  if (typeof data !== 'string') {
    const bytes = viewBytes(data) ?? rejectLikeNode((cipher) => cipher.update(data), 'data');
    return updateBytes(flow, bytes, decoder);
  }
  const { scratch } = flow.session;
  const bytes = scratch.decode(data, args.dataEncoding(encoding));
  try {
    return updateBytes(flow, bytes, decoder);
  } finally {
    scratch.release(bytes);
  }
}

/** @type {(flow: Flow, bytes: Uint8Array, decoder?: Decoder) => Buffer | string} */
const updateBytes = (flow, bytes, decoder) =>
  decoder === undefined ? flow.update(bytes) : consume(flow.update(bytes, true), decoder, false);

/**
 * @param {Buffer} output
 * @param {Decoder} decoder
 * @param {boolean} isLast
 */
function consume(output, decoder, isLast) {
  try {
    return isLast ? decoder.end(output) : decoder.write(output);
  } finally {
    wipe(output);
  }
}

/**
 * A cipher has one decoder, which carries split characters from call to call. Gives nothing if
 * `name` is unknown or not that decoder's encoding.
 * A new one is not the cipher's until a call has succeeded.
 * @param {Cipher} cipher
 * @param {unknown} name
 */
function decoderFor({ _decoder: decoder }, name) {
  if (decoder !== null && decoder.encoding === name) return decoder;
  const encoding = findEncoding(name)?.name;
  if (encoding === undefined) return undefined;
  if (decoder === null) return new TextOutput(encoding);
  return decoder.encoding === encoding ? decoder : undefined;
}

/**
 * node:crypto finds fault with an output encoding only once it has taken the data.
 * @param {Cipher} cipher
 * @param {Buffer} output
 * @param {any} name
 * @param {boolean} isLast
 */
function consumeOrReject(cipher, output, name, isLast) {
  const decoder =
    decoderFor(cipher, Reflect.get(new StringDecoder(name), 'encoding')) ??
    rejectLikeNode((other) => {
      other.update('', undefined, cipher._decoder?.encoding);
      other.update('', undefined, name);
    }, 'outputEncoding');
  return consume(output, (cipher._decoder = decoder), isLast);
}

// A cipher that is not AES, or was made in FIPS mode, has no flow. Its calls go to node:crypto.
const { prototype: NODE_METHODS } = NodeCipheriv;
const SHARED_METHODS = {
  /**
   * @this {Cipher}
   * @param {unknown} data
   * @param {unknown} [inputEncoding]
   * @param {unknown} [outputEncoding]
   */
  update(data, inputEncoding, outputEncoding) {
    const flow = flowOf(this);
    if (flow === undefined)
      return NODE_METHODS.update.call(this, data, inputEncoding, outputEncoding);
    if (
      typeof data === 'string' &&
      data.length % 2 === 1 &&
      inputEncoding &&
      String(inputEncoding).toLowerCase() === 'hex'
    ) {
      rejectLikeNode((cipher) => cipher.update(data, inputEncoding), 'data');
    }
    if (!outputEncoding || outputEncoding === 'buffer')
      return updateWith(flow, data, inputEncoding);
    const decoder = decoderFor(this, outputEncoding);
    const output = updateWith(flow, data, inputEncoding, decoder);
    if (decoder === undefined)
      return consumeOrReject(this, /** @type {Buffer} */ (output), outputEncoding, false);
    this._decoder = decoder;
    return output;
  },

  /**
   * @this {Cipher}
   * @param {unknown} [outputEncoding]
   */
  final(outputEncoding) {
    const flow = flowOf(this);
    if (flow === undefined) return NODE_METHODS.final.call(this, outputEncoding);
    if (!outputEncoding || outputEncoding === 'buffer') return flow.final();
    const decoder = decoderFor(this, outputEncoding);
    if (decoder === undefined) return consumeOrReject(this, flow.final(), outputEncoding, true);
    return consume(flow.final(true), decoder, true);
  },

  /**
   * @this {Cipher}
   * @param {unknown} [padding]
   */
  setAutoPadding(padding) {
    const flow = flowOf(this);
    if (flow === undefined) return NODE_METHODS.setAutoPadding.call(this, padding);
    flow.setPadding(Boolean(padding));
    return this;
  },

  /**
   * @this {Cipher}
   * @param {unknown} aad
   * @param {any} [options]
   */
  setAAD(aad, options) {
    const encoding = options?.encoding;
    const plaintextLength = options?.plaintextLength;
    const length = args.readUint32(plaintextLength);
    const flow = flowOf(this);
    if (flow === undefined) return NODE_METHODS.setAAD.call(this, aad, options);
    const { scratch } = flow.session;
    const isSound = args.isOptionalString(encoding) && length !== args.INVALID;
    const copy =
      isSound && typeof aad === 'string' ? args.decodeArgument(scratch, aad, encoding) : undefined;
    try {
      const bytes =
        copy ??
        (isSound ? binaryBytes(aad) : undefined) ??
        rejectLikeNode((cipher) => cipher.setAAD(aad, { encoding, plaintextLength }), 'aadbuf');
      if (lengthOf(bytes) > MAX_INT32) throw errors.tooLarge('buffer is too big');
      flow.addAad(bytes, length);
    } finally {
      if (copy !== undefined) scratch.release(copy);
    }
    return this;
  },

  /**
   * @this {Cipher}
   * @param {unknown} chunk
   * @param {string} encoding
   * @param {TransformCallback} callback
   */
  _transform(chunk, encoding, callback) {
    const flow = flowOf(this);
    if (flow === undefined) return NODE_METHODS._transform.call(this, chunk, encoding, callback);
    if (this._options?.async === true)
      return transformInBackground(this, flow, chunk, encoding, callback);
    this.push(updateWith(flow, chunk, encoding));
    callback();
  },

  /**
   * @this {Cipher}
   * @param {TransformCallback} callback
   */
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

/**
 * @this {Cipher}
 * @param {unknown} tag
 * @param {unknown} [encoding]
 */
function setAuthTag(tag, encoding) {
  const flow = flowOf(this);
  if (flow === undefined) return NodeDecipheriv.prototype.setAuthTag.call(this, tag, encoding);
  const { scratch } = flow.session;
  const copy = typeof tag === 'string' ? args.decodeArgument(scratch, tag, encoding) : undefined;
  try {
    flow.setTag(
      copy ??
        binaryBytes(tag) ??
        rejectLikeNode((cipher) => cipher.setAuthTag(tag), 'buffer', true),
    );
  } finally {
    if (copy !== undefined) scratch.release(copy);
  }
  return this;
}

module.exports = { SHARED_METHODS, getAuthTag, setAuthTag };
