'use strict';
// The segmented format: Tink's AES-GCM-HKDF streaming, with SHA-256 and 256-bit keys. docs/files.md
// specifies it.
const { Buffer } = require('node:buffer');
const { createHmac, randomFillSync } = require('node:crypto');
const { copyOf, lengthOf, wipe } = require('../core/bytes.js');
const { codedError, errorForStatus, invalidArgument } = require('../core/errors.js');
const { newRequest } = require('../core/request.js');
const { backendKeyOf, createKey } = require('../keys/key.js');
const { readTextOrBytes, runWithoutBlocking } = require('../keys/request.js');
const { readKnownOptions, withSecret } = require('../core/options.js');

const KEY_BYTES = 32;
const PREFIX_BYTES = 7;
const HEADER_BYTES = 1 + KEY_BYTES + PREFIX_BYTES;
const TAG_BYTES = 16;
const DEFAULT_SEGMENT_BYTES = 1 << 20;
const MIN_SEGMENT_BYTES = HEADER_BYTES + TAG_BYTES + 1;
const MAX_SEGMENT_BYTES = 1 << 30;
const STREAM_OPTIONS = ['aad', 'segmentSize', 'signal'];

/** @param {string} why */
const notAuthentic = (why) => codedError(Error, 'ERR_AESNI_AUTH_FAILED', why);

/** @param {any} error */
const isNotAuthentic = (error) => error?.code === 'ERR_AESNI_AUTH_FAILED';

/** @param {unknown} given */
function readSegmentSize(given) {
  const size = given ?? DEFAULT_SEGMENT_BYTES;
  const isWhole = typeof size === 'number' && Number.isInteger(size);
  if (isWhole && size >= MIN_SEGMENT_BYTES && size <= MAX_SEGMENT_BYTES) return size;
  const range = `from ${MIN_SEGMENT_BYTES} to ${MAX_SEGMENT_BYTES}`;
  throw invalidArgument('segmentSize', `a whole number ${range}`);
}

/** @param {number} count */
function checkSegmentCount(count) {
  if (count <= 2 ** 32) return;
  throw codedError(RangeError, 'ERR_AESNI_INVALID_LENGTH', 'a stream holds at most 2^32 segments');
}

/**
 * @param {unknown} plaintextBytes
 * @param {unknown} [options]
 */
function encryptedSize(plaintextBytes, options) {
  const segmentBytes = readSegmentSize(readKnownOptions(options, ['segmentSize']).segmentSize);
  const isWhole = typeof plaintextBytes === 'number' && Number.isSafeInteger(plaintextBytes);
  if (!isWhole || plaintextBytes < 0)
    throw invalidArgument('plaintextBytes', 'a safe integer from 0');
  const count = Math.ceil((HEADER_BYTES + plaintextBytes) / (segmentBytes - TAG_BYTES));
  checkSegmentCount(count);
  return HEADER_BYTES + plaintextBytes + TAG_BYTES * count;
}

/** One file's key, and the count of its segments. Calls that give no index take them in order. */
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
    const { aad, segmentSize } = readKnownOptions(options, STREAM_OPTIONS);
    this.#segmentBytes = readSegmentSize(segmentSize);
    this.#decrypt = decrypt;
    this.#aad = copyOf(readTextOrBytes('aad', aad ?? ''));
    this.#secret = withSecret(secret, (bytes) => {
      if (lengthOf(bytes) >= KEY_BYTES) return copyOf(bytes);
      const message = `secret must be at least ${KEY_BYTES} bytes long`;
      throw codedError(RangeError, 'ERR_AESNI_INVALID_KEY', message);
    });
  }

  /** Room for any segment, in either form. */
  get segmentBytes() {
    return this.#segmentBytes;
  }

  /** The input that fills the next segment. Only the last may have less. */
  get nextInputBytes() {
    const headerBytes = this.#count === 0 ? HEADER_BYTES : 0;
    return this.#segmentBytes - headerBytes - (this.#decrypt ? 0 : TAG_BYTES);
  }

  get nextOutputBytes() {
    return this.nextInputBytes + (this.#decrypt ? -TAG_BYTES : TAG_BYTES);
  }

  /**
   * HKDF by hand: Node's takes at most 1024 bytes of AAD. One block of output is the whole key.
   * @param {Buffer} header
   */
  #deriveKey(header) {
    const salt = header.subarray(1, 1 + KEY_BYTES);
    const extracted = createHmac('sha256', salt).update(this.#secret).digest();
    const expansion = createHmac('sha256', extracted).update(this.#aad);
    const derived = expansion.update(Uint8Array.of(1)).digest();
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

  /**
   * @param {number} index
   * @param {boolean} isLast
   */
  #startSegment(index, isLast) {
    checkSegmentCount(index + 1);
    this.#nonce.writeUInt32BE(index, PREFIX_BYTES);
    this.#nonce[11] = Number(isLast);
    return /** @type {ReturnType<typeof createKey>} */ (this.#key);
  }

  /**
   * @param {unknown} error
   * @param {number} index
   */
  #explain(error, index) {
    if (!isNotAuthentic(error)) return error;
    return notAuthentic(
      index === 0
        ? 'the first segment is not authentic: the key, the AAD or the segment size is wrong, or the data is damaged'
        : `segment ${index + 1}, at byte ${index * this.#segmentBytes}, is not authentic: the data is cut off, extended or damaged`,
    );
  }

  /**
   * @param {Buffer} buffer
   * @param {number} length
   * @param {boolean} isLast
   */
  cryptInPlace(buffer, length, isLast) {
    const index = this.#count++;
    const key = this.#startSegment(index, isLast);
    try {
      const data = buffer.subarray(0, length);
      return key[this.#decrypt ? 'decrypt' : 'encrypt'](this.#nonce, data, { output: buffer });
    } catch (error) {
      throw this.#explain(error, index);
    }
  }

  /**
   * @param {Buffer} data
   * @param {boolean} isLast
   * @param {AbortSignal | undefined} signal
   */
  async cryptAsync(data, isLast, signal, index = this.#count++) {
    const key = this.#startSegment(index, isLast);
    try {
      const method = this.#decrypt ? 'decryptAsync' : 'encryptAsync';
      return await key[method](this.#nonce, data, { signal });
    } catch (error) {
      throw this.#explain(error, index);
    }
  }

  /**
   * In place and in the background. It gives `body` back, or wipes it.
   * @param {Buffer} body of the output's length, and known to nobody else
   * @param {Buffer} tag that follows it, when decrypting
   * @param {boolean} isLast
   * @param {AbortSignal} signal
   */
  async cryptOwned(body, tag, isLast, signal) {
    const index = this.#count++;
    try {
      const key = backendKeyOf(this.#startSegment(index, isLast));
      const text = this.#decrypt ? body : body.subarray(0, -TAG_BYTES);
      const request = newRequest(key, this.#decrypt, this.#nonce, undefined, text);
      if (this.#decrypt) request.tag = tag;
      request.ownsInput = true;
      request.output = body;
      request.size = body.length;
      const written = Number(await runWithoutBlocking(request, signal));
      if (written < 0) throw errorForStatus(written);
      return body;
    } catch (error) {
      wipe(body);
      throw this.#explain(error, index);
    }
  }

  destroy() {
    wipe(this.#secret);
    this.#key?.destroy();
  }
}

module.exports = {
  HEADER_BYTES,
  KEY_BYTES,
  MAX_SEGMENT_BYTES,
  MIN_SEGMENT_BYTES,
  STREAM_OPTIONS,
  Segments,
  TAG_BYTES,
  encryptedSize,
  isNotAuthentic,
  notAuthentic,
};
