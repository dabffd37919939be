'use strict';
// JavaScript's side of src/binding/mailbox.h. No caller's code may run between filling the mailbox
// and the call that reads it, so arguments are checked and converted before they come here.
const backend = require('../choice.js');
const { BufferView, MAX_HEAP_BUFFER, allocate, lengthOf } = require('../../core/bytes.js');
const { Scratch } = require('../../core/scratch.js');
const { threadCount } = require('../../core/threads.js');

const addon = /** @type {import('./load.js').Addon} */ (backend.addon);
const memory = addon.mailbox;

const words = new Int32Array(memory, 0, 16);
const [
  HANDLE,
  MODE,
  FLAGS,
  TAG_BYTES,
  KEY_BYTES,
  IV_BYTES,
  AAD_BYTES,
  INPUT_BYTES,
  OUTPUT_BYTES,
  DECLARED_LENGTH,
] = Array(10).keys();
const POSITION = 10;
const THREADS = 14;
const JOB = 15;
/** Shorter messages are never split, so they need not know how many threads there are. */
const MIN_SPLIT_BYTES = 1 << 17;
const results = new Float64Array(memory, 48, 1);
const AS_ARGUMENT = -1;
const FLAG = {
  decrypt: 1,
  padding: 2,
  stealing: 4,
  freshOutput: 16,
  hasAad: 32,
  hasLength: 64,
  opens: 128,
  tagBytes: 256,
  borrowsKey: 1 << 13,
  inputInScratch: 1 << 14,
  outputInScratch: 1 << 15,
};

const KEY = new Uint8Array(memory, 64, 64);
const MAX_IV = 128;
const IV = new Uint8Array(memory, 128, MAX_IV);
const ivWords = new Int32Array(memory, 128, 4);
const MAX_ENCLOSED = 256;
const AAD = new Uint8Array(memory, 256, MAX_ENCLOSED);
const INPUT = new Uint8Array(memory, 512, MAX_ENCLOSED);
const MAX_SMALL_OUTPUT = MAX_HEAP_BUFFER;
const outputWords = new Int32Array(memory, 768, MAX_SMALL_OUTPUT / 4);
const TAG = new Uint8Array(memory, 832, 16);
const tagWords = new Int32Array(memory, 832, 4);
const OUTPUTS = Array.from(
  { length: MAX_SMALL_OUTPUT + 1 },
  (_, length) => new BufferView(memory, 768, length),
);
const keyHandle = new Int32Array(memory, 848, 1);
const scratch = new Scratch(memory, 896, 65536);

/** @type {(target: Uint8Array, source: Uint8Array) => void} */
const copy = Function.prototype.call.bind(Uint8Array.prototype.set);

/**
 * @param {Uint8Array} field
 * @param {number} word
 * @param {Uint8Array} bytes
 */
function enclose(field, word, bytes) {
  const length = lengthOf(bytes);
  words[word] = length;
  if (length > 0) copy(field, bytes);
}

/**
 * Copies short bytes in. Long ones are to be passed as an argument.
 * @param {Uint8Array} field
 * @param {number} word
 * @param {Uint8Array} bytes
 */
function encloseIfShort(field, word, bytes) {
  if (lengthOf(bytes) > MAX_ENCLOSED) words[word] = AS_ARGUMENT;
  else enclose(field, word, bytes);
}

/**
 * @param {number} handle
 * @param {number} flags
 */
function address(handle, flags) {
  words[HANDLE] = handle;
  words[FLAGS] = flags;
}

/**
 * The session whose key and IV may still wait here.
 * @type {{ leaveMailbox(): void } | undefined}
 */
let occupant;

/** @param {{ leaveMailbox(): void }} session */
function occupy(session) {
  occupant = session;
}

/** Comes before any call that puts a key or an IV. */
function vacate() {
  if (occupant !== undefined) occupant.leaveMailbox();
  occupant = undefined;
}

/**
 * Comes last, so that no exception can strand the key here.
 * @param {number} modeId
 * @param {Uint8Array} secret
 * @param {number} tagBytes
 */
function putKey(modeId, secret, tagBytes) {
  words[MODE] = modeId;
  words[TAG_BYTES] = tagBytes;
  enclose(KEY, KEY_BYTES, secret);
}

/**
 * In place of putKey.
 * @param {number} handle of a prepared key
 * @param {number} tagBytes
 */
function putBorrowedKey(handle, tagBytes) {
  keyHandle[0] = handle;
  words[TAG_BYTES] = tagBytes;
}

/**
 * @param {Uint8Array} iv
 * @param {bigint | undefined} position
 */
function putIv(iv, position) {
  const length = lengthOf(iv);
  if (length === 12 || length === 16) {
    // For the usual lengths this takes a third of the time of a general copy.
    words[IV_BYTES] = length;
    for (let i = 0; i < length; i += 4)
      ivWords[i >> 2] = iv[i] | (iv[i + 1] << 8) | (iv[i + 2] << 16) | (iv[i + 3] << 24);
  } else {
    enclose(IV, IV_BYTES, iv);
  }
  words[POSITION] = position === undefined ? 0 : Number(BigInt.asIntN(32, position));
  words[POSITION + 1] = position === undefined ? 0 : Number(position >> 32n);
}

/**
 * @param {Uint8Array} tag
 * @returns {number} its length
 */
function putTag(tag) {
  const length = lengthOf(tag);
  if (length > 0) copy(TAG, tag);
  return length;
}

/**
 * @param {number} a
 * @param {number} b
 * @param {number} c
 * @param {number} d
 */
function putTagWords(a, b, c, d) {
  tagWords[0] = a;
  tagWords[1] = b;
  tagWords[2] = c;
  tagWords[3] = d;
}

/** @param {Uint8Array} aad */
const putAad = (aad) => encloseIfShort(AAD, AAD_BYTES, aad);

/** @param {number} length */
function putDeclaredLength(length) {
  words[DECLARED_LENGTH] = length;
}

/**
 * The output is to come back in the mailbox if it is small, else as an argument.
 * @param {Uint8Array} input
 * @param {number} outputBytes
 */
function putText(input, outputBytes) {
  if (scratch.holds(input)) {
    words[FLAGS] |= FLAG.inputInScratch;
    words[INPUT_BYTES] = lengthOf(input);
  } else {
    encloseIfShort(INPUT, INPUT_BYTES, input);
  }
  words[OUTPUT_BYTES] = outputBytes > MAX_SMALL_OUTPUT ? AS_ARGUMENT : outputBytes;
}

/**
 * Follows putText.
 * @param {number} outputBytes
 */
function sendOutputToScratch(outputBytes) {
  words[FLAGS] |= FLAG.outputInScratch;
  words[OUTPUT_BYTES] = outputBytes;
}

/**
 * For the caller's own output, whose address the addon must compare with the input's, and for
 * background jobs.
 */
function passText() {
  words[INPUT_BYTES] = AS_ARGUMENT;
  words[OUTPUT_BYTES] = AS_ARGUMENT;
}

/**
 * Comes first, since counting the processors runs other code.
 * @param {number} bytes
 */
function putThreads(bytes) {
  words[THREADS] = bytes < MIN_SPLIT_BYTES ? 1 : threadCount();
}

/** @param {number} id */
function putJob(id) {
  words[JOB] = id;
}

/** @param {number} count */
function putRecordCount(count) {
  words[INPUT_BYTES] = count;
}

/** @param {number} length */
function wipeOutput(length) {
  for (let word = (length + 3) >> 2; word-- > 0;) outputWords[word] = 0;
}

/**
 * Moves a small result to a Buffer of its own.
 * @param {number} length
 */
function takeOutput(length) {
  const output = allocate(length);
  if (length > 0) {
    copy(output, OUTPUTS[length]);
    wipeOutput(length);
  }
  return output;
}

/**
 * A small result where it lies, for the caller to wipe.
 * @param {number} length
 */
const viewOutput = (length) => OUTPUTS[length];

/** Where a call that opens a cipher leaves its handle, or -1. */
const newHandle = new Int32Array(memory, 4 * HANDLE, 1);

/** A count of bytes or a handle, or one of status.js. */
const result = () => results[0];

module.exports = {
  AS_ARGUMENT,
  FLAG,
  MAX_IV,
  MAX_SMALL_OUTPUT,
  addon,
  address,
  newHandle,
  occupy,
  passText,
  putAad,
  putDeclaredLength,
  putIv,
  putJob,
  putKey,
  putRecordCount,
  putTag,
  putTagWords,
  putText,
  putThreads,
  result,
  results,
  tagWords,
  takeOutput,
  vacate,
  putBorrowedKey,
  scratch,
  sendOutputToScratch,
  viewOutput,
};
