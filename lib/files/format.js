'use strict';
// The segmented format: Tink's AES-GCM-HKDF streaming, with SHA-256 and 256-bit keys. docs/files.md
// specifies it.
const { Buffer } = require('node:buffer');
const { createHmac, randomFillSync } = require('node:crypto');
const { copyOf, lengthOf, wipe } = require('../core/bytes.js');
const { codedError, invalidArgument } = require('../core/errors.js');
const { createKey } = require('../keys/key.js');
const { readTextOrBytes } = require('../keys/request.js');
const { readAad, readOptions, withSecret } = require('../core/options.js');

const KEY_BYTES = 32;
const PREFIX_BYTES = 7;
const HEADER_BYTES = 1 + KEY_BYTES + PREFIX_BYTES;
const TAG_BYTES = 16;
const DEFAULT_SEGMENT_BYTES = 1 << 20;
const MIN_SEGMENT_BYTES = HEADER_BYTES + TAG_BYTES + 1;
const MAX_SEGMENT_BYTES = 1 << 30;

/** @param {string} why */
const notAuthentic = (why) => codedError(Error, 'ERR_AESNI_AUTH_FAILED', why);

/** One stream's key, and its place in the stream. Segments are started in order. */
class Segments {
  #secret;
  #aad;
  #segmentBytes;
  #decrypt;
  /** @type {ReturnType<typeof createKey> | undefined} */
  #key;
  #nonce = Buffer.alloc(12);
  #count = 0;

  /**
   * @param {boolean} decrypt
   * @param {unknown} secret
   * @param {unknown} options
   */
  constructor(decrypt, secret, options) {
    const given = readOptions(options);
    const aad = readAad(given);
    const { segmentSize } = given;
    const size = segmentSize ?? DEFAULT_SEGMENT_BYTES;
    if (
      typeof size !== 'number' ||
      !Number.isInteger(size) ||
      size < MIN_SEGMENT_BYTES ||
      size > MAX_SEGMENT_BYTES
    ) {
      throw invalidArgument(
        'segmentSize',
        `a whole number from ${MIN_SEGMENT_BYTES} to ${MAX_SEGMENT_BYTES}`,
      );
    }
    this.#segmentBytes = size;
    this.#decrypt = decrypt;
    this.#aad = copyOf(readTextOrBytes('aad', aad ?? ''));
    this.#secret = withSecret(secret, (bytes) => {
      if (lengthOf(bytes) >= KEY_BYTES) return copyOf(bytes);
      throw codedError(
        RangeError,
        'ERR_AESNI_INVALID_KEY',
        `secret must be at least ${KEY_BYTES} bytes long`,
      );
    });
  }

  /** Room for any segment, in either form. */
  get segmentBytes() {
    return this.#segmentBytes;
  }

  /** The input that fills the next segment. Only the last may have less. */
  get nextInputBytes() {
    return (
      this.#segmentBytes - (this.#count === 0 ? HEADER_BYTES : 0) - (this.#decrypt ? 0 : TAG_BYTES)
    );
  }

  /**
   * HKDF by hand: Node's takes at most 1024 bytes of AAD. One block of output is the whole key.
   * @param {Buffer} header
   */
  #deriveKey(header) {
    const extracted = createHmac('sha256', header.subarray(1, 1 + KEY_BYTES))
      .update(this.#secret)
      .digest();
    const derived = createHmac('sha256', extracted)
      .update(this.#aad)
      .update(Uint8Array.of(1))
      .digest();
    try {
      this.#key = createKey('aes-256-gcm', derived);
    } finally {
      [this.#secret, extracted, derived].forEach(wipe);
    }
    header.copy(this.#nonce, 0, 1 + KEY_BYTES);
  }

  makeHeader() {
    const header = randomFillSync(Buffer.alloc(HEADER_BYTES));
    header[0] = HEADER_BYTES;
    this.#deriveKey(header);
    return header;
  }

  /** @param {Buffer} header all that there is, if that is less than a header */
  readHeader(header) {
    if (header.length > 0 && header[0] !== HEADER_BYTES)
      throw notAuthentic('the data does not start as the segmented format does');
    if (header.length < HEADER_BYTES) throw notAuthentic('the data is cut off inside its header');
    this.#deriveKey(header);
  }

  /** @param {boolean} isLast */
  #startSegment(isLast) {
    if (this.#count > 0xffffffff)
      throw codedError(
        RangeError,
        'ERR_AESNI_INVALID_LENGTH',
        'a stream holds at most 2^32 segments',
      );
    this.#nonce.writeUInt32BE(this.#count, PREFIX_BYTES);
    this.#nonce[11] = Number(isLast);
    return { key: /** @type {ReturnType<typeof createKey>} */ (this.#key), index: this.#count++ };
  }

  /**
   * @param {unknown} error
   * @param {number} index
   */
  #explain(error, index) {
    if (/** @type {{ code?: string }} */ (error).code !== 'ERR_AESNI_AUTH_FAILED') return error;
    return notAuthentic(
      index === 0
        ? 'the first segment is not authentic: the key, the AAD or the segment size is wrong, or the data is damaged'
        : `segment ${index + 1}, at byte ${index * this.#segmentBytes}, is not authentic: the data is cut off, extended or damaged`,
    );
  }

  /**
   * In place.
   * @param {Buffer} buffer
   * @param {number} length
   * @param {boolean} isLast
   */
  cryptInPlace(buffer, length, isLast) {
    const { key, index } = this.#startSegment(isLast);
    try {
      return key[this.#decrypt ? 'decrypt' : 'encrypt'](this.#nonce, buffer.subarray(0, length), {
        output: buffer,
      });
    } catch (error) {
      throw this.#explain(error, index);
    }
  }

  /**
   * @param {Buffer} data
   * @param {boolean} isLast
   * @param {AbortSignal} signal
   */
  async cryptAsync(data, isLast, signal) {
    const { key, index } = this.#startSegment(isLast);
    try {
      return await key[this.#decrypt ? 'decryptAsync' : 'encryptAsync'](this.#nonce, data, {
        signal,
      });
    } catch (error) {
      throw this.#explain(error, index);
    }
  }

  destroy() {
    wipe(this.#secret);
    this.#key?.destroy();
  }
}

module.exports = { HEADER_BYTES, KEY_BYTES, MAX_SEGMENT_BYTES, MIN_SEGMENT_BYTES, Segments };
