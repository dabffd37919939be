'use strict';
// One WebCrypto message on a prepared key. A failure gives nothing: Node is then asked, for its
// error.
const { openSessionOn } = require('../backends/index.js');
const { EMPTY, allocate, lengthOf, shrink, slice, wipe } = require('../core/bytes.js');
const { isWorthAThread, takesLength } = require('../core/modes.js');

/** @import { BackendKey } from '../backends/types.js' */
/** @import { Parameters } from './arguments.js' */

/** In CBC too: below this, waking one of our threads costs more CPU than Node's whole call. */
const MIN_JOB_BYTES = 1 << 18;
const MAX_WRAPPED_BYTES = 8192;
/** Node refuses 2 GiB, with some rounding. */
const MAX_BYTES = 2 ** 31 - 64;

/**
 * WebCrypto's counter wraps within its bits, where ours would carry.
 * @param {Parameters} parameters
 * @param {number} length
 */
function counterWraps({ iv, counterBits = 128 }, length) {
  const counter = slice(iv, 0, 16);
  const start = (counter.readBigUInt64BE(0) << 64n) | counter.readBigUInt64BE(8);
  return (
    BigInt.asUintN(counterBits, start) + BigInt(Math.ceil(length / 16)) > 1n << BigInt(counterBits)
  );
}

/**
 * Where so many bytes are best done: at once, as a job, or by Node.
 * @param {BackendKey} key
 * @param {Parameters} parameters
 * @param {boolean} decrypt
 * @param {number} length
 */
function placeFor(key, parameters, decrypt, length) {
  const { mode } = key.setup.algorithm;
  if (length > MAX_BYTES || (decrypt && length < parameters.tagBytes)) return undefined;
  if (mode.name === 'ctr' && counterWraps(parameters, length)) return undefined;
  if (mode.family === 'wrap') {
    return length <= MAX_WRAPPED_BYTES && takesLength(mode, decrypt, length) ? 'now' : undefined;
  }
  // Without the addon, libuv's pool is the only place for a long message.
  if (!key.isNative) return isWorthAThread(mode, 8 * length) ? undefined : 'now';
  return length >= MIN_JOB_BYTES ? 'job' : 'now';
}

/**
 * The last block of a long CBC ciphertext, unpadded. It gives the result's length beforehand, which
 * saves a copy. Nothing if the message is short or unsound.
 * @param {BackendKey} key
 * @param {Uint8Array} data
 */
function decryptEnding(key, data) {
  const length = lengthOf(data);
  if (length < MIN_JOB_BYTES || length % 16 !== 0) return undefined;
  const session = openSessionOn(key, true, slice(data, length - 32, 16));
  session.updateInto(slice(data, length - 16, 16), EMPTY);
  const ending = session.final();
  return typeof ending === 'number' ? undefined : ending;
}

class Message {
  #session;
  #tagBytes;
  #ending;

  /**
   * @param {BackendKey} key
   * @param {Parameters} parameters
   * @param {boolean} decrypt
   * @param {Uint8Array} data
   */
  constructor(key, { iv, aad, tagBytes }, decrypt, data) {
    const { family } = key.setup.algorithm.mode;
    this.#ending = decrypt && family === 'padded' ? decryptEnding(key, data) : undefined;
    const length = lengthOf(data) - (decrypt ? tagBytes : 0) - (this.#ending ? 16 : 0);
    let added = tagBytes;
    if (family === 'wrap') added = 8;
    if (family === 'padded') added = 16 - (length % 16);
    /** Of the result's length, or longer by padding or a key wrap's header that comes off later. */
    this.output = allocate(length + (decrypt ? (this.#ending?.length ?? 0) : added));
    this.text = length < lengthOf(data) ? slice(data, 0, length) : data;
    this.#tagBytes = decrypt ? 0 : tagBytes;
    this.#session = openSessionOn(key, decrypt, iv, tagBytes);
    if (this.#ending) this.#session.padding = false;
    if (decrypt && tagBytes > 0) this.#session.setTag(slice(data, length, tagBytes));
    this.isSound = aad === undefined || this.#session.addAad(aad) >= 0;
  }

  run() {
    return this.#finish(this.#session.updateInto(this.text, this.output));
  }

  /** The text is copied before this returns, and worked in place. */
  async runAsJob() {
    this.output.set(this.text);
    const text = this.output.subarray(0, lengthOf(this.text));
    return this.#finish(await this.#session.updateAsync(text, text));
  }

  /** @param {number} written */
  #finish(written) {
    const { output } = this;
    const outcome = written < 0 || !this.isSound ? -1 : this.#session.final();
    if (typeof outcome === 'number') {
      this.#session.close();
      wipe(output);
      wipe(this.#ending ?? EMPTY);
      return undefined;
    }
    const last = this.#ending ?? outcome;
    const end = written + last.length;
    output.set(last, written);
    wipe(last);
    if (this.#tagBytes > 0) output.set(this.#session.tag(this.#tagBytes), end);
    return shrink(output, end + this.#tagBytes);
  }
}

module.exports = { Message, placeFor };
