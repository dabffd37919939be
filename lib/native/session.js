'use strict';
// One message in the addon, fed piece by piece. It knows nothing of call order: lib/dropin does.
const { allocate, shrink } = require('../bytes.js');
const { adopt, disown } = require('./lifetime.js');
const mailbox = require('./mailbox.js');

const { FLAG, MAX_SMALL_OUTPUT, addon, address, outputWords, putText, result, takeOutput, wipeOutput } = mailbox;

/** @import { Session, Setup } from '../types.js' */

/** @implements {Session} */
class NativeSession {
  place = 0;
  padding = true;
  // As numbers, the tag costs no allocation until it is asked for.
  #tag0 = 0;
  #tag1 = 0;
  #tag2 = 0;
  #tag3 = 0;

  /** @param {number} handle */
  constructor(handle) {
    this.handle = handle;
  }

  /** @param {Uint8Array} aad @param {number} [plaintextLength] */
  addAad(aad, plaintextLength) {
    address(this.handle, plaintextLength === undefined ? 0 : FLAG.hasLength);
    mailbox.putDeclaredLength(plaintextLength ?? 0);
    mailbox.putAad(aad);
    addon.addAad(undefined, undefined, aad);
    return result();
  }

  /** @param {Uint8Array} tag */
  setTag(tag) {
    address(this.handle, 0);
    putText(tag, 0);
    addon.setTag(tag);
  }

  /** @param {Uint8Array} input @param {number} outputBytes */
  update(input, outputBytes) {
    const output = outputBytes > MAX_SMALL_OUTPUT ? allocate(outputBytes) : undefined;
    address(this.handle, (this.padding ? FLAG.padding : 0) | FLAG.freshOutput);
    putText(input, outputBytes);
    addon.update(input, output);
    const written = result();
    if (written < 0) return written;
    return output === undefined ? takeOutput(written | 0) : shrink(output, written);
  }

  final() {
    address(this.handle, this.padding ? FLAG.padding : 0);
    addon.final();
    disown(this);
    const written = result();
    if (written < 0) return written;
    this.#tag0 = outputWords[4];
    this.#tag1 = outputWords[5];
    this.#tag2 = outputWords[6];
    this.#tag3 = outputWords[7];
    return takeOutput(written | 0);
  }

  /** @param {number} length */
  tag(length) {
    outputWords[0] = this.#tag0;
    outputWords[1] = this.#tag1;
    outputWords[2] = this.#tag2;
    outputWords[3] = this.#tag3;
    const tag = takeOutput(length);
    wipeOutput(32);
    return tag;
  }

  close() {
    if (this.handle < 0) return;
    address(this.handle, 0);
    addon.close();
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
