'use strict';
// A session on one of node:crypto's ciphers, for the modes that take a message in pieces.
const { Buffer } = require('node:buffer');
const { allocate, lengthOf, overlapsBadly, slice, wipe } = require('../../core/bytes.js');
const { status } = require('../../core/interface.js');
const { openNodeCipher, scratch, statusOf } = require('./node-cipher.js');
const { CipherOnCbc, MODES_ON_CBC } = require('./on-cbc.js');
const slices = require('./slices.js');

/** @import { KeyObject } from 'node:crypto' */
/** @import { Mode } from '../../core/modes.js' */
/** @import { Session, Setup } from '../types.js' */

const MAX_AAD_PIECE = 1 << 30;

/**
 * @param {Uint8Array} iv
 * @param {bigint} blocks
 */
function advanced(iv, blocks) {
  const counter = BigInt.asUintN(128, BigInt(`0x${slice(iv, 0, 16).toString('hex')}`) + blocks);
  return Buffer.from(counter.toString(16).padStart(32, '0'), 'hex');
}

/** @implements {Session} */
class IncrementalSession {
  #cipher;
  #mode;
  #padded = true;
  padding = true;

  get scratch() {
    return scratch;
  }

  /**
   * @param {Mode} mode
   * @param {any} cipher node:crypto's, or a CipherOnCbc
   */
  constructor(mode, cipher) {
    this.#cipher = cipher;
    this.#mode = mode;
  }

  #applyPadding() {
    if (this.#mode.family === 'padded' && this.#padded !== this.padding)
      this.#cipher.setAutoPadding(this.padding);
    this.#padded = this.padding;
  }

  /** @param {Uint8Array} aad */
  addAad(aad) {
    const length = lengthOf(aad);
    try {
      if (length > MAX_AAD_PIECE)
        for (const piece of slices.slicesOf(aad, MAX_AAD_PIECE)) this.#cipher.setAAD(piece);
      else if (length > 0) this.#cipher.setAAD(aad);
    } catch (error) {
      if (/** @type {{ code?: string }} */ (error).code !== 'ERR_CRYPTO_INVALID_STATE') throw error;
      return status.BAD_ARGUMENT;
    }
    return 0;
  }

  /** @param {Uint8Array} tag */
  setTag(tag) {
    if (lengthOf(tag) > 0) this.#cipher.setAuthTag(tag);
  }

  /**
   * @param {Uint8Array} input
   * @returns {Buffer | number}
   */
  update(input) {
    this.#applyPadding();
    try {
      return this.#cipher.update(input);
    } catch (error) {
      return statusOf(error);
    }
  }

  /**
   * @param {Uint8Array} input
   * @param {Uint8Array} output
   * @returns {import('./slices.js').Steps<number>}
   */
  *steps(input, output) {
    let written = 0;
    // In place the output may run ahead of the input, so each piece is written only once the next
    // has been read.
    let waiting = allocate(0);
    for (const piece of slices.slicesOf(input, slices.sliceBytesFor(this.#mode))) {
      const result = this.update(piece);
      if (typeof result === 'number') return result;
      written = slices.move(waiting, output, written);
      waiting = result;
      yield;
    }
    return slices.move(waiting, output, written);
  }

  /**
   * @param {Uint8Array} input
   * @param {Uint8Array} output
   */
  updateInto(input, output) {
    return overlapsBadly(input, output)
      ? status.OVERLAP
      : slices.runToEnd(this.steps(input, output));
  }

  /**
   * @param {Uint8Array} input
   * @param {Uint8Array} output
   * @param {AbortSignal} [signal]
   */
  updateAsync(input, output, signal) {
    return slices.runWithYields(
      this.steps(input, output),
      slices.obstacleFor([input, output], signal),
    );
  }

  /** @returns {Buffer | number} */
  final() {
    this.#applyPadding();
    try {
      return this.#cipher.final();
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

/**
 * @param {Setup} setup
 * @param {KeyObject | Uint8Array} secret
 * @param {Uint8Array} iv
 */
function openIncremental(setup, secret, iv) {
  const { position, tagBytes } = setup;
  const { mode } = setup.algorithm;
  if (mode.name in MODES_ON_CBC) {
    const cbc = openNodeCipher(setup, secret, slice(iv, 0, 16));
    return new IncrementalSession(mode, new CipherOnCbc(cbc, setup, iv));
  }
  // Like node:crypto, we let an OCB cipher without a tag be created, and refuse to use it later.
  const usable = mode.family === 'ocb' && tagBytes === 0 ? { ...setup, tagBytes: 16 } : setup;
  const cipher = openNodeCipher(usable, secret, position ? advanced(iv, position / 16n) : iv);
  if (position) wipe(cipher.update(new Uint8Array(Number(position % 16n))));
  return new IncrementalSession(mode, cipher);
}

module.exports = { openIncremental };
