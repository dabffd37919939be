'use strict';
// One message in the addon, fed piece by piece. It knows nothing of call order: lib/dropin does.
const { allocate, lengthOf, shrink } = require('../bytes.js');
const { runJob } = require('./jobs.js');
const { adopt, disown } = require('./lifetime.js');
const mailbox = require('./mailbox.js');

const { FLAG, MAX_SMALL_OUTPUT, addon, address, putText, putThreads, result, tagWords, takeOutput } = mailbox;

/** @import { Session, Setup } from '../types.js' */

/** @param {Uint8Array} bytes @param {number} at @param {number} word */
function putWord(bytes, at, word) {
  bytes[at] = word;
  bytes[at + 1] = word >> 8;
  bytes[at + 2] = word >> 16;
  bytes[at + 3] = word >> 24;
}

/** @implements {Session} */
class NativeSession {
  #handle;
  place = 0;
  padding = true;
  // As numbers, the tag costs no allocation until it is asked for.
  #tag0 = 0;
  #tag1 = 0;
  #tag2 = 0;
  #tag3 = 0;
  /** Of the tag to expect. */
  #tagBytes = 0;

  /** @param {number} handle */
  constructor(handle) {
    this.#handle = handle;
  }

  get handle() {
    return this.#handle;
  }

  /** @param {Uint8Array} aad @param {number} [plaintextLength] */
  addAad(aad, plaintextLength) {
    address(this.#handle, plaintextLength === undefined ? 0 : FLAG.hasLength);
    mailbox.putDeclaredLength(plaintextLength ?? 0);
    mailbox.putAad(aad);
    addon.addAad(undefined, undefined, aad);
    return result();
  }

  /** It travels with the next call that needs it. @param {Uint8Array} tag */
  setTag(tag) {
    this.#tagBytes = mailbox.putTag(tag);
    this.#keepTag();
  }

  #keepTag() {
    this.#tag0 = tagWords[0];
    this.#tag1 = tagWords[1];
    this.#tag2 = tagWords[2];
    this.#tag3 = tagWords[3];
  }

  /** @param {number} flags */
  #address(flags) {
    if (this.#tagBytes > 0) mailbox.putTagWords(this.#tagBytes, this.#tag0, this.#tag1, this.#tag2, this.#tag3);
    address(this.#handle, flags | (this.padding ? FLAG.padding : 0) | (this.#tagBytes > 0 ? FLAG.hasTag : 0));
  }

  /** @param {Uint8Array} input @param {number} outputBytes */
  update(input, outputBytes) {
    const output = outputBytes > MAX_SMALL_OUTPUT ? allocate(outputBytes) : undefined;
    putThreads(lengthOf(input));
    this.#address(FLAG.freshOutput);
    putText(input, outputBytes);
    addon.update(input, output);
    const written = result();
    if (written < 0) return written;
    return output === undefined ? takeOutput(written | 0) : shrink(output, written);
  }

  /** @param {Uint8Array} input @param {Uint8Array} output */
  updateInto(input, output) {
    putThreads(lengthOf(input));
    this.#address(0);
    mailbox.passText();
    addon.update(input, output);
    return result();
  }

  /** @param {Uint8Array} input @param {Buffer} output @param {AbortSignal} [signal] */
  updateAsync(input, output, signal) {
    return runJob({ data: input, output, fresh: true, signal }, () => this.#address(FLAG.freshOutput));
  }

  final() {
    this.#address(0);
    addon.final();
    this.#handle = -1;
    disown(this);
    const written = result();
    if (written < 0) return written;
    this.#keepTag();
    return takeOutput(written | 0);
  }

  /** @param {number} length */
  tag(length) {
    const tag = allocate(length);
    // Stores past the end of a short tag are ignored.
    putWord(tag, 0, this.#tag0);
    putWord(tag, 4, this.#tag1);
    putWord(tag, 8, this.#tag2);
    putWord(tag, 12, this.#tag3);
    return tag;
  }

  close() {
    if (this.#handle < 0) return;
    address(this.#handle, 0);
    addon.close();
    this.#handle = -1;
    disown(this);
  }
}

/** @param {Setup} setup @param {Uint8Array} secret @param {Uint8Array} iv @returns {Session | number} */
function openSession({ algorithm, decrypt, tagBytes, stealing, position }, secret, iv) {
  address(0, (decrypt ? FLAG.decrypt : 0) | (stealing * FLAG.stealing));
  mailbox.putIv(iv, position);
  mailbox.putKey(algorithm.mode.id, secret, tagBytes);
  addon.openCipher();
  const handle = result() | 0;
  if (handle < 0) return handle;
  const session = new NativeSession(handle);
  adopt(session);
  return session;
}

module.exports = { openSession };
