'use strict';
// One message in the addon, fed piece by piece. It knows nothing of call order: lib/dropin does.
//
// Any function call can overflow the stack. So none stands between a call to the addon and the note
// of what it did to the handle: a stale handle would be another cipher's.
const { allocate, isBytes, lengthOf } = require('../../core/bytes.js');
const { FLAG } = require('../../core/interface.js');
const { runJob } = require('./jobs.js');
const { keptKey } = require('./kept-keys.js');
const { NOT_IN_NURSERY, adopt, awaitCollection, disown } = require('./lifetime.js');
const mailbox = require('./mailbox.js');

const {
  addon,
  address,
  collectOutput,
  newHandle,
  putTextAndPlaceOutput,
  putThreads,
  result,
  scratch,
  tagWords,
} = mailbox;

/** @import { Session, Setup } from '../types.js' */
/** @typedef {InstanceType<typeof import('./key.js').NativeKey>} NativeKey */

const CLOSED = -1;
const NOT_OPEN = -2;

/**
 * @param {Uint8Array} bytes
 * @param {number} at
 * @param {number} word
 */
function putWord(bytes, at, word) {
  bytes[at] = word;
  bytes[at + 1] = word >> 8;
  bytes[at + 2] = word >> 16;
  bytes[at + 3] = word >> 24;
}

/** @implements {Session} */
class NativeSession {
  #handle = CLOSED;
  #openingFlags;
  /**
   * A borrowed key must not be collected before the addon has opened the session.
   * @type {NativeKey | undefined}
   */
  borrowed;
  place = NOT_IN_NURSERY;
  padding = true;
  // As numbers, the tag costs no allocation until it is asked for.
  #tag0 = 0;
  #tag1 = 0;
  #tag2 = 0;
  #tag3 = 0;
  /** Of the tag to expect. */
  #tagBytes = 0;

  /** @param {number} openingFlags */
  constructor(openingFlags) {
    this.#openingFlags = openingFlags;
  }

  /**
   * @param {Setup} setup
   * @param {Uint8Array | NativeKey} secret
   * @param {Uint8Array} iv
   */
  waitInMailbox({ algorithm, tagBytes, position }, secret, iv) {
    const fields = mailbox.claim();
    fields.putIv(iv, position);
    fields.occupy(this);
    if (isBytes(secret)) {
      fields.putKey(algorithm.mode.id, secret, tagBytes);
    } else {
      this.borrowed = secret;
      this.#openingFlags |= FLAG.borrowsKey;
      fields.putBorrowedKey(secret.handle, tagBytes);
    }
    this.#handle = NOT_OPEN;
  }

  get scratch() {
    return scratch;
  }

  get handle() {
    return this.#handle;
  }

  leaveMailbox() {
    this.open();
    if (this.#handle !== CLOSED) adopt(this);
  }

  /** Has the addon take the key out of the mailbox now, unless an earlier call did. */
  open() {
    if (this.#handle !== NOT_OPEN) return 0;
    this.#address(0);
    addon.openCipher();
    this.#handle = newHandle[0];
    return result();
  }

  /** @param {number} flags */
  #address(flags) {
    if (this.#handle === NOT_OPEN) flags |= this.#openingFlags;
    if (this.#tagBytes > 0) mailbox.putTagWords(this.#tag0, this.#tag1, this.#tag2, this.#tag3);
    address(
      this.#handle,
      flags | (this.padding ? FLAG.padding : 0) | (this.#tagBytes * FLAG.tagLength),
    );
  }

  /**
   * @param {Uint8Array} aad
   * @param {number} [plaintextLength]
   */
  addAad(aad, plaintextLength) {
    this.#address(plaintextLength === undefined ? 0 : FLAG.hasLength);
    mailbox.putDeclaredLength(plaintextLength ?? 0);
    mailbox.putAad(aad);
    addon.addAad(undefined, undefined, aad);
    if (this.#handle === NOT_OPEN) this.#handle = newHandle[0];
    return result();
  }

  /**
   * It travels with the following calls.
   * @param {Uint8Array} tag
   */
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

  /**
   * @param {Uint8Array} input
   * @param {number} outputBytes
   * @param {boolean} [mayBeView]
   */
  update(input, outputBytes, mayBeView) {
    putThreads(outputBytes);
    this.#address(FLAG.freshOutput);
    const output = putTextAndPlaceOutput(input, outputBytes, mayBeView);
    addon.update(input, output);
    if (this.#handle === NOT_OPEN) this.#handle = newHandle[0];
    return collectOutput(output, mayBeView);
  }

  /**
   * @param {Uint8Array} input
   * @param {Uint8Array} output
   */
  updateInto(input, output) {
    putThreads(lengthOf(input));
    this.#address(0);
    mailbox.passText();
    addon.update(input, output);
    if (this.#handle === NOT_OPEN) this.#handle = newHandle[0];
    return result();
  }

  /**
   * @param {Uint8Array} input
   * @param {Uint8Array} output
   * @param {AbortSignal} [signal]
   */
  updateAsync(input, output, signal) {
    this.open();
    return runJob({
      data: input,
      output,
      size: lengthOf(output),
      ownsInput: false,
      ownsOutput: true,
      signal,
      fillMailbox: () => this.#address(FLAG.freshOutput),
    });
  }

  /** @param {boolean} [mayBeView] */
  final(mayBeView) {
    this.#address(0);
    addon.final();
    this.#handle = CLOSED;
    this.borrowed = undefined;
    disown(this);
    this.#keepTag();
    return collectOutput(undefined, mayBeView);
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
    this.open();
    address(this.#handle, 0);
    addon.close();
    this.#handle = CLOSED;
    this.borrowed = undefined;
    disown(this);
  }
}

/**
 * The key waits in the mailbox, and the session's first call opens the cipher too. So a short
 * message takes two calls to the addon, `update` and `final`, in place of three.
 * @param {Setup} setup
 * @param {Uint8Array | NativeKey} secret
 * @param {Uint8Array} iv
 * @returns {Session | number}
 */
function openSession(setup, secret, iv) {
  const { algorithm, decrypt, stealing } = setup;
  const session = new NativeSession(
    FLAG.opens | (decrypt ? FLAG.decrypt : 0) | (stealing * FLAG.stealing),
  );
  awaitCollection();
  session.waitInMailbox(setup, secret, iv);
  // Only an XTS key can be refused, and that must be known now.
  const outcome = algorithm.mode.name === 'xts' ? session.open() : 0;
  return outcome < 0 ? outcome : session;
}

module.exports = { keptKey, openSession, provides: () => true, scratch };
