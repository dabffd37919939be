'use strict';
// Sealed boxes and their text forms, for one key or a ring of them.
const { Buffer, isUtf8 } = require('node:buffer');
const { lengthOf, toText, wipe } = require('../core/bytes.js');
const { UTF8, findEncoding } = require('../core/encodings.js');
const { codedError, errorForStatus, invalidArgument, keyDestroyed } = require('../core/errors.js');
const { status } = require('../core/interface.js');
const { maxMessageBytes } = require('../core/modes.js');
const { readKnownOptions, wellFormed } = require('../core/options.js');
const { Scratch } = require('../core/scratch.js');
const { drawNonce } = require('./nonces.js');
const { readBinary, readTextOrBytes, resultSize } = require('./request.js');

/** @import { BackendKey } from '../backends/types.js' */
/** @import { Encoding } from '../core/encodings.js' */
/** @typedef {{ key: BackendKey, id?: number }} Entry */
/** @typedef {Entry & { next: Candidate | undefined }} Candidate `next` is tried if it fails */

/** A box with an id starts with this byte, then the id as 32 bits big-endian. */
const PREFIX_MARK = 1;
const PREFIX_BYTES = 5;
const BOX_OPTIONS = ['aad'];
const TEXT_OPTIONS = ['aad', 'encoding'];
const BASE64URL = /** @type {Encoding} */ (findEncoding('base64url'));

const AAD_SCRATCH_BYTES = 1024;
const aadScratch = new Scratch(new ArrayBuffer(AAD_SCRATCH_BYTES), 0, AAD_SCRATCH_BYTES);

/** @param {unknown} name */
function readEncoding(name) {
  if (name === undefined || name === null || name === 'base64url') return BASE64URL;
  if (name === 'base64' || name === 'hex') return /** @type {Encoding} */ (findEncoding(name));
  throw invalidArgument('encoding', "'base64url', 'base64' or 'hex'");
}

/**
 * @param {string} token that is not as `sealText` would write its bytes
 * @param {Encoding} encoding
 */
function misspelt(token, { name }) {
  let why = 'it is damaged, or in another encoding';
  if (/\s/.test(token)) why = 'remove its white space';
  else if (name === 'hex' && /[A-F]/.test(token) && !/[g-z]/i.test(token))
    why = 'put it in lower case';
  else if (name === 'base64url' && /[+/]/.test(token))
    why = "it has + or /, as the encoding 'base64' does";
  else if (name === 'base64url' && token.endsWith('=')) why = 'remove its = padding';
  else if (name === 'base64' && /[-_]/.test(token))
    why = "it has - or _, as the encoding 'base64url' does";
  else if (name === 'base64' && token.length % 4 !== 0)
    why = 'it lacks its = padding, or is cut off';
  return codedError(
    Error,
    'ERR_AESNI_AUTH_FAILED',
    `the token is not ${name} as sealText writes it: ${why}`,
  );
}

/**
 * Goes back to `releaseAad`.
 * @param {unknown} aad
 */
function borrowAad(aad) {
  if (aad === undefined || aad === null) return undefined;
  return typeof aad === 'string'
    ? aadScratch.decode(wellFormed('aad', aad), UTF8)
    : readTextOrBytes('aad', aad);
}

/** @param {Uint8Array | undefined} aad */
function releaseAad(aad) {
  if (aad !== undefined && aadScratch.holds(aad)) aadScratch.release(aad);
}

/** @param {Uint8Array} box */
function idIn(box) {
  if (lengthOf(box) < PREFIX_BYTES || box[0] !== PREFIX_MARK) return undefined;
  return ((box[1] << 24) | (box[2] << 16) | (box[3] << 8) | box[4]) >>> 0;
}

/** @param {Entry} entry */
const headerBytesOf = ({ key, id }) =>
  (id === undefined ? 0 : PREFIX_BYTES) + key.setup.algorithm.mode.nonceBytes;

/**
 * @param {Entry} entry
 * @param {Uint8Array} box
 * @param {Uint8Array | undefined} aad
 * @param {boolean} mayBeView
 */
function tryToOpen(entry, box, aad, mayBeView) {
  const { key } = entry;
  const { algorithm, tagBytes } = key.setup;
  const headerBytes = headerBytesOf(entry);
  const size = lengthOf(box) - headerBytes - tagBytes;
  if (key.destroyed || size < 0) return status.AUTH_FAILED;
  if (size > maxMessageBytes(algorithm.mode, algorithm.mode.nonceBytes)) return status.BAD_LENGTH;
  const outcome = key.open(box, headerBytes, aad, mayBeView);
  if (typeof outcome === 'number' && outcome !== status.AUTH_FAILED) throw errorForStatus(outcome);
  return outcome;
}

class Boxes {
  #sealer;
  /** The prefix, if there is one, then room for a nonce. */
  #header;
  /** @type {Candidate | undefined} */
  #withoutId;
  /** @type {Map<number | undefined, Candidate>} */
  #byId = new Map();

  /** @param {Entry[]} entries of authenticated modes; the first seals */
  constructor(entries) {
    const [{ key, id }] = entries;
    this.#sealer = key;
    this.#header = new Uint8Array(headerBytesOf(entries[0]));
    if (id !== undefined) this.#header.set([PREFIX_MARK, id >>> 24, id >>> 16, id >>> 8, id]);
    for (const { key, id } of [...entries].reverse()) {
      if (id === undefined) this.#withoutId = { key, id, next: this.#withoutId };
    }
    for (const { key, id } of entries) {
      // An older box may start like a prefix by chance.
      if (id !== undefined) this.#byId.set(id, { key, id, next: this.#withoutId });
    }
  }

  /**
   * @param {Uint8Array} data
   * @param {unknown} givenAad
   * @param {boolean} mayBeView
   */
  #seal(data, givenAad, mayBeView) {
    const key = this.#sealer;
    if (key.destroyed) throw keyDestroyed();
    const { nonceBytes } = key.setup.algorithm.mode;
    resultSize(key.setup, key.flags, nonceBytes, lengthOf(data));
    const aad = borrowAad(givenAad);
    try {
      drawNonce(this.#header, nonceBytes);
      const box = key.seal(this.#header, data, aad, mayBeView);
      if (typeof box === 'number') throw errorForStatus(box);
      return box;
    } finally {
      releaseAad(aad);
    }
  }

  /**
   * @param {unknown} data
   * @param {unknown} options
   */
  seal(data, options) {
    const { aad } = readKnownOptions(options, BOX_OPTIONS);
    if (typeof data !== 'string') return this.#seal(readTextOrBytes('data', data), aad, false);
    const { scratch } = this.#sealer;
    const bytes = scratch.decode(wellFormed('data', data), UTF8);
    try {
      return this.#seal(bytes, aad, false);
    } finally {
      scratch.release(bytes);
    }
  }

  /**
   * @param {unknown} text
   * @param {unknown} options
   */
  sealText(text, options) {
    const { aad, encoding } = readKnownOptions(options, TEXT_OPTIONS);
    const { name } = readEncoding(encoding);
    if (typeof text !== 'string') throw invalidArgument('text', 'a string');
    const { scratch } = this.#sealer;
    const bytes = scratch.decode(wellFormed('text', text), UTF8);
    try {
      const box = this.#seal(bytes, aad, true);
      return toText(box, name, 0, box.length);
    } finally {
      scratch.release(bytes);
    }
  }

  /** @param {number | undefined} id */
  #firstFor(id) {
    return (id === undefined ? undefined : this.#byId.get(id)) ?? this.#withoutId;
  }

  /**
   * @param {number | undefined} id that the box seems to name
   * @param {number} failure
   */
  #refusal(id, failure) {
    for (let entry = this.#firstFor(id); entry; entry = entry.next) {
      if (entry.key.destroyed) return keyDestroyed();
    }
    if (this.#byId.size === 0) return errorForStatus(failure);
    if (id === undefined || this.#byId.has(id)) return errorForStatus(status.AUTH_FAILED);
    const why = `the box names the key ${id}, which this ring lacks, or it is not authentic`;
    return Object.assign(codedError(Error, 'ERR_AESNI_AUTH_FAILED', why), { keyId: id });
  }

  /**
   * @param {unknown} givenBox
   * @param {unknown} options
   */
  open(givenBox, options) {
    const { aad: givenAad } = readKnownOptions(options, BOX_OPTIONS);
    const box = readBinary('box', givenBox);
    const aad = borrowAad(givenAad);
    try {
      const id = idIn(box);
      let failure = status.AUTH_FAILED;
      for (let entry = this.#firstFor(id); entry; entry = entry.next) {
        const outcome = tryToOpen(entry, box, aad, false);
        if (typeof outcome !== 'number') return outcome;
        failure = outcome;
      }
      throw this.#refusal(id, failure);
    } finally {
      releaseAad(aad);
    }
  }

  /**
   * @param {unknown} token
   * @param {unknown} options
   */
  openText(token, options) {
    const { aad: givenAad, encoding: givenEncoding } = readKnownOptions(options, TEXT_OPTIONS);
    const encoding = readEncoding(givenEncoding);
    if (typeof token !== 'string') throw invalidArgument('token', 'a string');
    const { scratch } = this.#sealer;
    const aad = borrowAad(givenAad);
    let box;
    try {
      box = scratch.decode(token, encoding);
      // Node's decoders pass over much, which would give one box many spellings.
      if (toText(box, encoding.name, 0, box.length) !== token) throw misspelt(token, encoding);
      const id = idIn(box);
      const first = this.#firstFor(id);
      for (let entry = first; entry; entry = entry.next) {
        if (entry !== first) {
          // The attempt before worked in place.
          scratch.release(box);
          box = scratch.decode(token, encoding);
        }
        const plaintext = tryToOpen(entry, box, aad, true);
        if (typeof plaintext === 'number') continue;
        try {
          const text = toText(plaintext, 'utf8', 0, plaintext.length);
          // Whatever is not UTF-8 has become U+FFFD, so most text needs no second look.
          if (!text.includes('\ufffd') || isUtf8(plaintext)) return text;
          const instead = `open(Buffer.from(token, '${encoding.name}'))`;
          throw invalidArgument('token', `sealed UTF-8 text: for other bytes, use ${instead}`);
        } finally {
          wipe(plaintext);
        }
      }
      throw this.#refusal(id, status.AUTH_FAILED);
    } finally {
      if (box !== undefined) scratch.release(box);
      releaseAad(aad);
    }
  }

  /**
   * @param {unknown} boxOrToken
   * @param {unknown} options
   */
  idOf(boxOrToken, options) {
    const { name } = readEncoding(readKnownOptions(options, ['encoding']).encoding);
    const id = idIn(
      typeof boxOrToken === 'string'
        ? Buffer.from(boxOrToken.slice(0, 2 * PREFIX_BYTES), name)
        : readBinary('box', boxOrToken),
    );
    return this.#byId.has(id) ? id : undefined;
  }
}

module.exports = { Boxes };
