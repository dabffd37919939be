'use strict';
// A prepared key in the addon.
const { EMPTY, allocate, copyOf, lengthOf } = require('../../core/bytes.js');
const { FLAG, status } = require('../../core/interface.js');
const { CMAC_ID } = require('../../core/modes.js');
const { messageFlags, outcomeOf } = require('../../core/request.js');
const { runJob } = require('./jobs.js');
const { expectOwner } = require('./lifetime.js');
const mailbox = require('./mailbox.js');

const {
  addon,
  address,
  claim,
  collectOutput,
  passText,
  putAad,
  putSectorBytes,
  putTextAndPlaceOutput,
  putThreads,
  result,
} = mailbox;

/** @import { BackendKey, KeySetup, Request } from '../types.js' */

/** @implements {BackendKey} */
class NativeKey {
  handle = -1;
  destroyed = false;
  /** A job may have to copy its input before the addon hears of it, and needs the key after. */
  #jobs = 0;

  /** @param {KeySetup} setup */
  constructor(setup) {
    this.setup = setup;
    this.flags = messageFlags(setup);
  }

  get isNative() {
    return true;
  }

  /**
   * @param {number} flags
   * @param {Uint8Array} iv
   * @param {Uint8Array | undefined} aad
   * @param {bigint | undefined} position
   * @param {number} sectorBytes
   */
  #put(flags, iv, aad, position, sectorBytes) {
    claim().putIv(iv, position);
    address(this.handle, aad === undefined ? flags : flags | FLAG.hasAad);
    putSectorBytes(sectorBytes);
    if (aad !== undefined) putAad(aad);
  }

  /** @type {BackendKey['run']} */
  run(flags, iv, data, aad, output, size, position, sectorBytes = 0) {
    putThreads(flags & FLAG.oneThread ? 0 : size);
    this.#put(
      output === undefined ? flags | FLAG.freshOutput : flags,
      iv,
      aad,
      position,
      sectorBytes,
    );
    if (output !== undefined) {
      passText();
      addon.crypt(data, output, aad);
      return result();
    }
    const fresh = putTextAndPlaceOutput(data, size);
    addon.crypt(data, fresh, aad);
    return collectOutput(fresh);
  }

  get scratch() {
    return mailbox.scratch;
  }

  /** @type {BackendKey['seal']} */
  seal(header, data, aad, mayBeView) {
    const size = header.length + lengthOf(data) + this.setup.tagBytes;
    putThreads(size);
    claim().putIv(header, undefined);
    return this.#cryptBox(0, header.length, data, size, aad, mayBeView);
  }

  /** @type {BackendKey['open']} */
  open(box, headerBytes, aad, mayBeView) {
    const size = lengthOf(box) - headerBytes - this.setup.tagBytes;
    putThreads(size);
    return this.#cryptBox(FLAG.decrypt, headerBytes, box, size, aad, mayBeView);
  }

  /**
   * @param {number} direction
   * @param {number} headerBytes
   * @param {Uint8Array} input
   * @param {number} size of the result
   * @param {Uint8Array | undefined} aad
   * @param {boolean} mayBeView
   */
  #cryptBox(direction, headerBytes, input, size, aad, mayBeView) {
    address(this.handle, direction | FLAG.freshOutput | (aad === undefined ? 0 : FLAG.hasAad));
    mailbox.putBoxLayout(headerBytes, this.setup.algorithm.mode.nonceBytes);
    if (aad !== undefined) putAad(aad);
    const output = putTextAndPlaceOutput(input, size, mayBeView);
    addon.cryptBox(input, output, aad);
    return collectOutput(output, mayBeView);
  }

  /**
   * @param {Request} request
   * @param {AbortSignal} [signal]
   */
  async runAsync(request, signal) {
    if (this.destroyed) return status.BAD_ARGUMENT;
    const { data, aad, size, position, sectorBytes, ownsInput } = request;
    const output = request.output ?? allocate(size);
    const ownsOutput = output !== request.callersOutput;
    // The caller may change these before the mailbox is filled.
    const [iv, tag] = [copyOf(request.iv), request.tag && copyOf(request.tag)];
    const flags =
      request.flags | (tag ? FLAG.detachedTag : 0) | (request.output ? 0 : FLAG.freshOutput);
    const fillMailbox = (/** @type {Request['aad']} */ jobsAad) => {
      this.#put(flags, iv, jobsAad, position, sectorBytes);
      if (tag) mailbox.putTag(tag);
    };
    this.#jobs++;
    try {
      const job = { data, aad, output, size, ownsInput, ownsOutput, signal, fillMailbox };
      return outcomeOf(request, output, await runJob(job));
    } finally {
      this.#jobs--;
      if (this.destroyed) this.destroy();
    }
  }

  destroy() {
    this.destroyed = true;
    if (this.#jobs > 0 || this.handle < 0) return;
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
  address(0, 16 * FLAG.tagLength);
  fields.putIv(EMPTY, undefined);
  putSectorBytes(0);
  putTextAndPlaceOutput(data, 16);
  fields.putKey(CMAC_ID, secret, 16);
  addon.cryptOnce(data);
  return collectOutput(undefined);
}

module.exports = { NativeKey, cmac, openKey };
