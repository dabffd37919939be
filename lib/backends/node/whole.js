'use strict';
// A session for the modes in which node:crypto takes a message all at once. Such a call cannot be
// sliced, so an asynchronous one blocks too.
const { Buffer } = require('node:buffer');
const { allocate, lengthOf, overlapsBadly } = require('../../core/bytes.js');
const { unsupported } = require('../../core/errors.js');
const { yieldToEventLoop } = require('../../core/scheduling.js');
const { status } = require('../../core/interface.js');
const { openNodeCipher, scratch, statusOf } = require('./node-cipher.js');
const { move, obstacleFor } = require('./slices.js');

/** @import { KeyObject } from 'node:crypto' */
/** @import { Session, Setup } from '../types.js' */

const MAX_BYTES = 2 ** 31 - 17;
/** Node 20's CCM mistakes an empty buffer that has no memory for the end of the message. */
const NOTHING = Buffer.allocUnsafeSlow(128).subarray(0, 0);

/** @param {Uint8Array} bytes */
const withMemory = (bytes) => (lengthOf(bytes) > 0 ? bytes : NOTHING);

/** @implements {Session} */
class WholeSession {
  #setup;
  #cipher;
  /** @type {number | undefined} */
  #declaredBytes;
  padding = true;

  get scratch() {
    return scratch;
  }

  /**
   * @param {Setup} setup
   * @param {KeyObject | Uint8Array} secret
   * @param {Uint8Array} iv
   */
  constructor(setup, secret, iv) {
    this.#setup = setup;
    this.#cipher = openNodeCipher(setup, secret, iv);
  }

  /**
   * @param {Uint8Array} aad
   * @param {number} [plaintextLength]
   */
  addAad(aad, plaintextLength) {
    // OpenSSL 3.5.9 forgets all earlier AAD when it is given an empty piece.
    if (lengthOf(aad) === 0 && this.#setup.algorithm.mode.name === 'gcm-siv') return 0;
    try {
      this.#cipher.setAAD(withMemory(aad), { plaintextLength });
    } catch {
      return status.BAD_LENGTH;
    }
    this.#declaredBytes ??= plaintextLength;
    return 0;
  }

  /** @param {Uint8Array} tag */
  setTag(tag) {
    this.#cipher.setAuthTag(tag);
  }

  /**
   * @param {Uint8Array} input
   * @returns {Buffer | number}
   */
  update(input) {
    const { name } = this.#setup.algorithm;
    if (lengthOf(input) > MAX_BYTES)
      throw unsupported(`without the native backend, ${name} takes less than 2 GiB`);
    // Checked here, because a wrong length would leave node:crypto's cipher unusable.
    const declared = this.#declaredBytes;
    if (declared !== undefined && declared !== lengthOf(input)) return status.BAD_LENGTH;
    try {
      return this.#cipher.update(withMemory(input));
    } catch (error) {
      return statusOf(error);
    }
  }

  /**
   * @param {Uint8Array} input
   * @param {Uint8Array} output
   */
  updateInto(input, output) {
    const result = overlapsBadly(input, output) ? status.OVERLAP : this.update(input);
    return typeof result === 'number' ? result : move(result, output, 0);
  }

  /**
   * @param {Uint8Array} input
   * @param {Uint8Array} output
   * @param {AbortSignal} [signal]
   */
  async updateAsync(input, output, signal) {
    const obstacle = obstacleFor([input, output], signal);
    await yieldToEventLoop();
    return obstacle() || this.updateInto(input, output);
  }

  /** @returns {Buffer | number} */
  final() {
    try {
      // Flows decide whether a mode without a tag may end, and node:crypto has nothing to add.
      return this.#setup.tagBytes === 0 ? allocate(0) : this.#cipher.final();
    } catch (error) {
      return statusOf(error);
    }
  }

  /** @returns {Buffer} */
  tag() {
    return this.#cipher.getAuthTag();
  }

  /** node:crypto wipes a cipher when it is collected. */
  close() {}
}

module.exports = { WholeSession };
