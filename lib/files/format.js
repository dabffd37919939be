'use strict';
// The segmented format: Tink's AES-GCM-HKDF streaming, with SHA-256 and 256-bit keys. docs/formats.md
// specifies it.
const { Buffer } = require('node:buffer');
const { createHmac, randomFillSync } = require('node:crypto');
const { allocate, copyOf, wipe } = require('../core/bytes.js');
const {
  abortError,
  codedError,
  errorForStatus,
  invalidArgument,
  keyDestroyed,
} = require('../core/errors.js');
const { FLAG, status } = require('../core/interface.js');
const { newRequest } = require('../core/request.js');
const { backendKeyOf, createKey } = require('../keys/key.js');
const { readTextOrBytes, runWithoutBlocking } = require('../keys/request.js');
const { readKnownOptions } = require('../core/options.js');

const KEY_BYTES = 32;
const PREFIX_BYTES = 7;
const HEADER_BYTES = 1 + KEY_BYTES + PREFIX_BYTES;
const TAG_BYTES = 16;
const DEFAULT_SEGMENT_BYTES = 1 << 20;
/** A file does not store its size, so a reader that is given none tries these. Each divides the next. */
const USUAL_SEGMENT_SIZES = [1 << 16, DEFAULT_SEGMENT_BYTES];
/** A fraction of a millisecond of work. A thread would add more CPU time than it took away. */
const MAX_BLOCKING_BYTES = 1 << 20;
const MIN_SEGMENT_BYTES = HEADER_BYTES + TAG_BYTES + 1;
const MAX_SEGMENT_BYTES = 1 << 30;
const STREAM_OPTIONS = ['aad', 'segmentSize', 'signal'];

/** @param {string} why */
const notAuthentic = (why) => codedError(Error, 'ERR_AESNI_AUTH_FAILED', why);

/** @param {any} error */
const isNotAuthentic = (error) => error?.code === 'ERR_AESNI_AUTH_FAILED';

/** @param {unknown} given */
function readSegmentSize(given, most = MAX_SEGMENT_BYTES) {
  const size = given ?? DEFAULT_SEGMENT_BYTES;
  const isWhole = typeof size === 'number' && Number.isInteger(size);
  if (isWhole && size >= MIN_SEGMENT_BYTES && size <= most) return size;
  const range = `from ${MIN_SEGMENT_BYTES} to ${most}`;
  throw invalidArgument('segmentSize', `a whole number ${range}`);
}

/**
 * @param {boolean} decrypt
 * @param {unknown} given
 */
const sizesToTry = (decrypt, given) =>
  decrypt && given == null ? USUAL_SEGMENT_SIZES : [readSegmentSize(given)];

/** @param {unknown} aad */
const readAad = (aad) => copyOf(readTextOrBytes('aad', aad ?? ''));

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

/** One file's key. */
class Segments {
  #secret;
  #aad;
  /** @type {import('../backends/types.js').BackendKey | undefined} */
  #key;
  #isDestroyed = false;
  #nonce = Buffer.alloc(12);
  /** For messages: the bytes of the file that come before this format's header. */
  offset = 0;
  firstFailure =
    'the first segment is not authentic: the key, the AAD or the segment size is wrong, or the data is damaged';

  /**
   * @param {boolean} decrypts
   * @param {Uint8Array} secret
   * @param {Uint8Array} aad
   * @param {number[]} sizes that its segments may have, from the least
   */
  constructor(decrypts, secret, aad, sizes) {
    this.decrypts = decrypts;
    this.#secret = copyOf(secret);
    this.#aad = aad;
    this.sizes = sizes;
  }

  /**
   * HKDF by hand: Node's takes at most 1024 bytes of AAD. One block of output is the whole key.
   * @param {Buffer} header
   */
  #deriveKey(header) {
    // The secret would be zeros.
    if (this.#isDestroyed) throw keyDestroyed();
    const salt = header.subarray(1, 1 + KEY_BYTES);
    const extracted = createHmac('sha256', salt).update(this.#secret).digest();
    const expansion = createHmac('sha256', extracted).update(this.#aad);
    const derived = expansion.update(Uint8Array.of(1)).digest();
    try {
      this.#key = backendKeyOf(createKey('aes-256-gcm', derived));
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
   * @param {Buffer} data
   * @param {Buffer} output of the result's length. The package owns both.
   * @param {AbortSignal | undefined} signal
   */
  async crypt(index, isLast, data, output, signal, mayBlock = data.length <= MAX_BLOCKING_BYTES) {
    const key = this.#key;
    if (key === undefined || key.destroyed) throw keyDestroyed();
    checkSegmentCount(index + 1);
    this.#nonce.writeUInt32BE(index, PREFIX_BYTES);
    this.#nonce[11] = Number(isLast);
    const flags = key.flags | (this.decrypts ? FLAG.decrypt : 0);
    /** @type {unknown} */
    let outcome;
    if (this.decrypts && data.length < TAG_BYTES) outcome = status.AUTH_FAILED;
    else if (mayBlock)
      outcome = key.run(
        flags | FLAG.oneThread,
        this.#nonce,
        data,
        undefined,
        output,
        output.length,
      );
    else {
      const request = newRequest(key, flags, this.#nonce, data, undefined, output, output.length);
      request.ownsInput = true;
      outcome = await runWithoutBlocking(request, signal);
    }
    if (outcome === output.length) return;
    if (outcome === status.ABORTED) throw abortError(signal);
    if (outcome !== status.AUTH_FAILED) throw errorForStatus(Number(outcome));
    const place = `segment ${index + 1}, at byte ${this.offset + index * this.sizes[0]}`;
    throw notAuthentic(
      index === 0
        ? this.firstFailure
        : `${place}, is not authentic: the data is cut off, extended or damaged`,
    );
  }

  /**
   * @param {number} index
   * @param {boolean} isLast
   * @param {Buffer} ciphertext that the package owns
   * @param {AbortSignal | undefined} signal
   */
  async decryptInBackground(index, isLast, ciphertext, signal) {
    const plaintext = allocate(Math.max(0, ciphertext.length - TAG_BYTES));
    await this.crypt(index, isLast, ciphertext, plaintext, signal, false);
    return plaintext;
  }

  destroy() {
    this.#isDestroyed = true;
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
  USUAL_SEGMENT_SIZES,
  encryptedSize,
  readAad,
  readSegmentSize,
  sizesToTry,
  isNotAuthentic,
  notAuthentic,
};
