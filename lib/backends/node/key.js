'use strict';
// A prepared key on node:crypto: a KeyObject, and a new cipher for each message.
const { createSecretKey, timingSafeEqual } = require('node:crypto');
const {
  EMPTY,
  allocate,
  copyOf,
  lengthOf,
  overlapsBadly,
  slice,
  wipe,
} = require('../../core/bytes.js');
const {
  decrypts,
  isPadded,
  messageFlags,
  newRequest,
  outcomeOf,
  tagBytesIn,
} = require('../../core/request.js');
const { yieldToEventLoop } = require('../../core/scheduling.js');
const { withFixedLengths } = require('../../core/resizable.js');
const { FLAG, status } = require('../../core/interface.js');
const { scratch } = require('./node-cipher.js');
const { SectorsRun } = require('./sectors.js');
const { openSession } = require('./session.js');
const { move, obstacleFor } = require('./slices.js');

/** @import { KeyObject } from 'node:crypto' */
/** @import { BackendKey, KeySetup, Request, Session } from '../types.js' */

/** One message: its AAD and tag, then its text in one piece, through a session. */
class MessageRun {
  /**
   * @param {Request} request
   * @param {KeyObject} secret
   * @param {Uint8Array} output
   */
  constructor({ key, flags, iv, aad, data, tag, position }, secret, output) {
    const [decrypt, tagBytes] = [decrypts(flags), tagBytesIn(flags)];
    const { algorithm, stealing } = key.setup;
    const isSiv = algorithm.mode.name === 'siv';
    const sessionSetup = {
      algorithm,
      decrypt,
      ivBytes: lengthOf(iv),
      tagBytes,
      explicitTag: true,
      stealing,
      position,
    };
    const session = /** @type {Session} */ (openSession(sessionSetup, secret, isSiv ? EMPTY : iv));
    session.padding = isPadded(flags);
    const textBytes = lengthOf(data) - (decrypt && !tag ? tagBytes : 0);
    if (decrypt && tagBytes > 0)
      session.setTag(tag ?? slice(data, isSiv ? 0 : textBytes, tagBytes));
    if (aad) session.addAad(aad, algorithm.mode.family === 'ccm' ? textBytes : undefined);
    if (isSiv && lengthOf(iv) > 0) session.addAad(iv);

    this.session = session;
    this.output = output;
    this.touched = Math.min(lengthOf(output), lengthOf(data) + (decrypt ? 0 : 32));
    this.tagBytes = decrypt ? 0 : tagBytes;
    // SIV's tag comes first. In place the text then moves, which a session does not allow.
    this.textOffset = isSiv ? this.tagBytes : 0;
    const text =
      textBytes > 0 ? slice(data, isSiv ? lengthOf(data) - textBytes : 0, textBytes) : EMPTY;
    this.textOutput =
      lengthOf(output) > 0
        ? slice(output, this.textOffset, lengthOf(output) - this.textOffset)
        : EMPTY;
    this.copy = overlapsBadly(text, this.textOutput) ? copyOf(text) : undefined;
    this.text = this.copy ?? text;
  }

  run() {
    return this.#finish(this.session.updateInto(this.text, this.textOutput));
  }

  /** @param {AbortSignal} [signal] */
  async runAsync(signal) {
    return this.#finish(await this.session.updateAsync(this.text, this.textOutput, signal));
  }

  /** @param {number} written by the session, or its failure */
  #finish(written) {
    if (this.copy) wipe(this.copy);
    let last = written < 0 ? written : this.session.final();
    if (typeof last !== 'number' && written + last.length > lengthOf(this.textOutput))
      last = status.NO_ROOM;
    if (typeof last === 'number') {
      if (this.touched > 0 && lengthOf(this.output) >= this.touched)
        wipe(slice(this.output, 0, this.touched));
      return last;
    }
    const end = move(last, this.textOutput, written);
    if (this.tagBytes > 0)
      move(this.session.tag(this.tagBytes), this.output, this.textOffset > 0 ? 0 : end);
    return end + this.tagBytes;
  }
}

/** @type {(...args: ConstructorParameters<typeof MessageRun>) => Pick<MessageRun, 'run' | 'runAsync'>} */
const startRun = (request, secret, output) =>
  new (request.sectorBytes > 0 ? SectorsRun : MessageRun)(request, secret, output);

/** @implements {BackendKey} */
class NodeKey {
  /** @type {KeyObject | undefined} */
  #secret;

  /**
   * @param {KeySetup} setup
   * @param {KeyObject} secret
   */
  constructor(setup, secret) {
    this.setup = setup;
    this.flags = messageFlags(setup);
    this.#secret = secret;
  }

  get isNative() {
    return false;
  }

  get destroyed() {
    return this.#secret === undefined;
  }

  /** @type {BackendKey['run']} */
  run(...message) {
    const request = newRequest(this, ...message);
    const output = request.output ?? allocate(request.size);
    if (this.#secret === undefined) return status.BAD_ARGUMENT;
    if (request.output && overlapsBadly(request.data, output)) return status.OVERLAP;
    return outcomeOf(request, output, startRun(request, this.#secret, output).run());
  }

  get scratch() {
    return scratch;
  }

  /** @type {BackendKey['seal']} */
  seal(header, data, aad) {
    const box = allocate(header.length + lengthOf(data) + this.setup.tagBytes);
    box.set(header);
    const [nonce, output] = [this.#nonceIn(header, header.length), box.subarray(header.length)];
    const written = Number(this.run(this.flags, nonce, data, aad, output, output.length));
    return written < 0 ? written : box;
  }

  /** @type {BackendKey['open']} */
  open(box, headerBytes, aad) {
    const data = slice(box, headerBytes, lengthOf(box) - headerBytes);
    const [nonce, size] = [this.#nonceIn(box, headerBytes), data.length - this.setup.tagBytes];
    return this.run(this.flags | FLAG.decrypt, nonce, data, aad, undefined, size);
  }

  /**
   * @param {Uint8Array} box
   * @param {number} headerBytes
   */
  #nonceIn(box, headerBytes) {
    const { nonceBytes } = this.setup.algorithm.mode;
    return slice(box, headerBytes - nonceBytes, nonceBytes);
  }

  /**
   * @param {Request} request
   * @param {AbortSignal} [signal]
   */
  async runAsync(request, signal) {
    const secret = this.#secret;
    const output = request.output ?? allocate(request.size);
    if (secret === undefined) return status.BAD_ARGUMENT;
    if (request.output && overlapsBadly(request.data, output)) return status.OVERLAP;
    const { data: givenData, aad: givenAad, output: givenOutput } = request;
    const written = await withFixedLengths(givenData, givenAad, givenOutput, async (data, aad) => {
      const messageRun = startRun({ ...request, data, aad }, secret, output);
      const obstacle = obstacleFor([data, output], signal);
      // A call that is aborted at once must leave the output alone, as a queued native job does.
      await yieldToEventLoop();
      return obstacle() || messageRun.runAsync(signal);
    });
    return outcomeOf(request, output, written);
  }

  /** node:crypto wipes a KeyObject when it is collected. */
  destroy() {
    this.#secret = undefined;
  }
}

/**
 * @param {KeySetup} setup
 * @param {Uint8Array} secret
 */
function openKey(setup, secret) {
  const half = lengthOf(secret) / 2;
  if (
    setup.algorithm.mode.name === 'xts' &&
    timingSafeEqual(slice(secret, 0, half), slice(secret, half, half))
  ) {
    return status.EQUAL_KEY_HALVES;
  }
  return new NodeKey(setup, createSecretKey(secret));
}

module.exports = { openKey };
