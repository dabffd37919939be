'use strict';
// A prepared key in the addon.
const { EMPTY, allocate, copyOf, lengthOf, shrink } = require('../../core/bytes.js');
const { FLAG, status } = require('../../core/interface.js');
const { CMAC_ID, takesLength } = require('../../core/modes.js');
const { runJob } = require('./jobs.js');
const { expectOwner } = require('./lifetime.js');
const mailbox = require('./mailbox.js');

const {
  MAX_IV,
  addon,
  address,
  claim,
  collectOutput,
  passText,
  putAad,
  putTextAndPlaceOutput,
  putThreads,
  result,
} = mailbox;

/** @import { BackendKey, KeySetup, Request } from '../types.js' */

/**
 * In these families the addon knows a result's size, and refuses a bad length, before it writes.
 */
const SELF_CHECKING = ['stream', 'gcm', 'ocb', 'ccm', 'siv'];

/** @implements {BackendKey} */
class NativeKey {
  handle = -1;
  #checksBeforeWriting;

  /** @param {KeySetup} setup */
  constructor(setup) {
    this.setup = setup;
    this.#checksBeforeWriting = SELF_CHECKING.includes(setup.algorithm.mode.family);
  }

  get isNative() {
    return true;
  }

  get destroyed() {
    return this.handle < 0;
  }

  /**
   * @param {Request} request
   * @param {Uint8Array | undefined} aad
   */
  #put({ decrypt, iv, position, output }, aad) {
    const flags = (decrypt ? FLAG.decrypt : 0) | (output === undefined ? FLAG.freshOutput : 0);
    claim().putIv(iv, position);
    address(this.handle, aad === undefined ? flags : flags | FLAG.hasAad);
    if (aad !== undefined) putAad(aad);
  }

  /** @param {Request} request */
  run(request) {
    const { data, aad, size, output } = request;
    putThreads(size);
    this.#put(request, aad);
    if (output !== undefined) {
      passText();
      addon.crypt(data, output, aad);
      return result();
    }
    const fresh = putTextAndPlaceOutput(data, size);
    addon.crypt(data, fresh, aad);
    return collectOutput(fresh);
  }

  get sessionSecret() {
    return this;
  }

  get scratch() {
    return mailbox.scratch;
  }

  /** @type {BackendKey['seal']} */
  seal(header, data, aad, transient) {
    const size = header.length + lengthOf(data) + this.setup.tagBytes;
    putThreads(size);
    claim().putIv(header, undefined);
    return this.#cryptBox(0, header.length, data, size, aad, transient);
  }

  /** @type {BackendKey['open']} */
  open(box, headerBytes, aad, transient) {
    const size = lengthOf(box) - headerBytes - this.setup.tagBytes;
    putThreads(size);
    return this.#cryptBox(FLAG.decrypt, headerBytes, box, size, aad, transient);
  }

  /**
   * @param {number} direction
   * @param {number} headerBytes
   * @param {Uint8Array} input
   * @param {number} size of the result
   * @param {Uint8Array | undefined} aad
   * @param {boolean} transient
   */
  #cryptBox(direction, headerBytes, input, size, aad, transient) {
    address(this.handle, direction | FLAG.freshOutput | (aad === undefined ? 0 : FLAG.hasAad));
    mailbox.putBoxLayout(headerBytes, this.setup.algorithm.mode.nonceBytes);
    if (aad !== undefined) putAad(aad);
    const output = putTextAndPlaceOutput(input, size, transient);
    addon.cryptBox(input, output, aad);
    return collectOutput(output, transient);
  }

  /**
   * For the other families: whether the addon, once it has begun to write, is sure to succeed.
   * @param {boolean} decrypt
   * @param {number} length
   * @param {number} room
   */
  #cannotFailLate(decrypt, length, room) {
    const { algorithm, padding } = this.setup;
    if (algorithm.mode.family === 'unit') return takesLength(algorithm.mode, decrypt, length);
    if (algorithm.mode.family !== 'padded') return false;
    return padding ? !decrypt && room >= length - (length % 16) + 16 : length % 16 === 0;
  }

  /**
   * @param {boolean} decrypt
   * @param {Uint8Array} iv
   * @param {Uint8Array | undefined} aad
   * @param {Uint8Array} data
   * @param {Uint8Array} output
   */
  tryInto(decrypt, iv, aad, data, output) {
    const length = lengthOf(data);
    const isSafe =
      this.#checksBeforeWriting || this.#cannotFailLate(decrypt, length, lengthOf(output));
    if (!isSafe || lengthOf(iv) > MAX_IV) return status.BAD_ARGUMENT;
    putThreads(length);
    claim().putIv(iv, undefined);
    address(this.handle, (decrypt ? FLAG.decrypt : 0) | (aad === undefined ? 0 : FLAG.hasAad));
    if (aad !== undefined) putAad(aad);
    passText();
    addon.crypt(data, output, aad);
    return result();
  }

  /**
   * @param {Request} request
   * @param {AbortSignal} [signal]
   */
  async runAsync(request, signal) {
    const { data, aad, size } = request;
    const fresh = request.output === undefined;
    const output = request.output ?? allocate(size);
    // The signal's methods run before the mailbox is filled, and could change the caller's IV.
    const iv = copyOf(request.iv);
    const written = await runJob({ data, output, fresh, aad, signal }, (fixedAad) =>
      this.#put({ ...request, iv }, fixedAad),
    );
    return written < 0 || !fresh ? written : shrink(/** @type {Buffer} */ (output), written);
  }

  destroy() {
    if (this.destroyed) return;
    address(this.handle, 0);
    addon.close();
    this.handle = -1;
  }
}

/**
 * @param {KeySetup} setup
 * @param {Uint8Array} secret
 */
function openKey(setup, secret) {
  const key = new NativeKey(setup);
  expectOwner();
  const fields = claim();
  address(0, (setup.padding ? FLAG.padding : 0) | (setup.stealing * FLAG.stealing));
  fields.putKey(setup.algorithm.mode.id, secret, setup.tagBytes);
  addon.openKey(key);
  key.handle = result() | 0;
  return key.handle < 0 ? key.handle : key;
}

/**
 * @param {Uint8Array} secret
 * @param {Uint8Array} data
 */
function cmac(secret, data) {
  putThreads(lengthOf(data));
  const fields = claim();
  address(0, 0);
  fields.putIv(EMPTY, undefined);
  putTextAndPlaceOutput(data, 16);
  fields.putKey(CMAC_ID, secret, 16);
  addon.cryptOnce(data);
  return collectOutput(undefined);
}

module.exports = { NativeKey, cmac, openKey };
