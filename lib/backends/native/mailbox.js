'use strict';
// Filling and reading the mailbox. No caller's code may run between filling it and the call that
// reads it, so arguments are checked and converted before they come here.
const { BufferView, allocate, lengthOf, shrink } = require('../../core/bytes.js');
const { AS_ARGUMENT, FLAG, MAILBOX, wordOf } = require('../../core/interface.js');
const { Scratch } = require('../../core/scratch.js');
const { threadCount } = require('../../core/threads.js');
const tier = require('./tier.js');

const addon = /** @type {import('./load.js').Addon} */ (tier.addon);
const memory = addon.mailbox;
const { fields } = MAILBOX;

/** @param {import('../../core/interface.js').Field} field */
const bytesAt = ({ offset, bytes }) => new Uint8Array(memory, offset, bytes);

/** @param {import('../../core/interface.js').Field} field */
const wordsAt = ({ offset, bytes }) => new Int32Array(memory, offset, bytes / 4);

const words = new Int32Array(memory, 0, wordOf(fields.scratch));
const HANDLE = wordOf(fields.handle);
const MODE = wordOf(fields.mode);
const FLAGS = wordOf(fields.flags);
const TAG_BYTES = wordOf(fields.tagBytes);
const KEY_BYTES = wordOf(fields.keyBytes);
const KEY_HANDLE = wordOf(fields.keyHandle);
const IV_BYTES = wordOf(fields.ivBytes);
const AAD_BYTES = wordOf(fields.aadBytes);
const INPUT_BYTES = wordOf(fields.inputBytes);
const OUTPUT_BYTES = wordOf(fields.outputBytes);
const DECLARED_LENGTH = wordOf(fields.declaredLength);
const HEADER_BYTES = wordOf(fields.headerBytes);
const NONCE_BYTES = wordOf(fields.nonceBytes);
const POSITION = wordOf(fields.position);
const THREADS = wordOf(fields.threads);
const JOB = wordOf(fields.job);
const HOLDS_STORES = wordOf(fields.holdsStores);
const SECTOR_BYTES = wordOf(fields.sectorBytes);
const results = new Float64Array(memory, fields.result.offset, 1);

const [KEY, IV, AAD, INPUT, TAG] = [
  fields.key,
  fields.iv,
  fields.aad,
  fields.input,
  fields.tag,
].map(bytesAt);
const [ivWords, aadWords, outputWords, tagWords] = [
  fields.iv,
  fields.aad,
  fields.output,
  fields.tag,
].map(wordsAt);
const scratch = new Scratch(memory, fields.scratch.offset, fields.scratch.bytes);

const MAX_ENCLOSED = Math.min(fields.aad.bytes, fields.input.bytes);
const MAX_FEW_BYTES = 20;
const MAX_SMALL_OUTPUT = fields.output.bytes;
/** Shorter messages are never split, so they need not know how many threads there are. */
const MIN_SPLIT_BYTES = 1 << 17;
const OUTPUTS = Array.from(
  { length: MAX_SMALL_OUTPUT + 1 },
  (_, length) => new BufferView(memory, fields.output.offset, length),
);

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
 * For up to MAX_FEW_BYTES, on which a general copy spends three times as long.
 * @param {Int32Array} field
 * @param {Uint8Array} bytes
 * @param {number} length
 */
function copyFewBytes(field, bytes, length) {
  let at = 0;
  for (; at + 4 <= length; at += 4)
    field[at >> 2] =
      bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  let rest = 0;
  for (let i = length; i > at;) rest = (rest << 8) | bytes[--i];
  if (at < length) field[at >> 2] = rest;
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

const WAITING_FIELDS = { occupy, putBorrowedKey, putIv, putKey };

/** The only way to the fields of the key and IV. A session that waits in them is opened first. */
function claim() {
  if (occupant !== undefined) occupant.leaveMailbox();
  occupant = undefined;
  return WAITING_FIELDS;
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
  words[KEY_HANDLE] = handle;
  words[TAG_BYTES] = tagBytes;
}

/**
 * @param {Uint8Array} iv
 * @param {bigint | undefined} position
 */
function putIv(iv, position) {
  const length = lengthOf(iv);
  if (length <= MAX_FEW_BYTES) copyFewBytes(ivWords, iv, (words[IV_BYTES] = length));
  else enclose(IV, IV_BYTES, iv);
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
function putAad(aad) {
  const length = lengthOf(aad);
  if (length <= MAX_FEW_BYTES) copyFewBytes(aadWords, aad, (words[AAD_BYTES] = length));
  else encloseIfShort(AAD, AAD_BYTES, aad);
}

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
 * As putText, and finds the output a place. Gives the Buffer to pass, if it needs one.
 * @param {Uint8Array} input
 * @param {number} outputBytes
 * @param {boolean} [mayBeView] the result may stay in reused memory
 */
function putTextAndPlaceOutput(input, outputBytes, mayBeView) {
  const isSmall = outputBytes <= MAX_SMALL_OUTPUT;
  const inScratch = mayBeView && !isSmall && scratch.takesResult(input, outputBytes);
  const output = isSmall || inScratch ? undefined : allocate(outputBytes);
  putText(input, outputBytes);
  if (inScratch) {
    words[FLAGS] |= FLAG.outputInScratch;
    words[OUTPUT_BYTES] = outputBytes;
  }
  return output;
}

/**
 * The call's result, from wherever it was placed, or its failure.
 * @param {Buffer | undefined} output
 * @param {boolean} [mayBeView]
 */
function collectOutput(output, mayBeView) {
  const written = results[0];
  if (written < 0) return written;
  if (output !== undefined) return shrink(output, written);
  if (words[FLAGS] & FLAG.outputInScratch) return scratch.view(written | 0);
  return mayBeView ? OUTPUTS[written | 0] : takeOutput(written | 0);
}

/**
 * @param {number} headerBytes
 * @param {number} nonceBytes
 */
function putBoxLayout(headerBytes, nonceBytes) {
  words[HEADER_BYTES] = headerBytes;
  words[NONCE_BYTES] = nonceBytes;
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
function putJob(id, holdsStores = false) {
  words[JOB] = id;
  words[HOLDS_STORES] = Number(holdsStores);
}

/** @param {number} bytes */
function putSectorBytes(bytes) {
  words[SECTOR_BYTES] = bytes;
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

/** Where a call that opens a cipher leaves its handle, or -1. */
const newHandle = wordsAt(fields.handle);

/** A count of bytes or a handle, or a status. */
const result = () => results[0];

function usage() {
  const [messages, bytes] = new Float64Array(memory, fields.messages.offset, 2);
  return { messages, bytes };
}

module.exports = {
  usage,
  addon,
  address,
  newHandle,
  passText,
  putAad,
  putDeclaredLength,
  putJob,
  putRecordCount,
  putSectorBytes,
  putTag,
  putTagWords,
  putThreads,
  result,
  results,
  tagWords,
  claim,
  scratch,
  collectOutput,
  putBoxLayout,
  putTextAndPlaceOutput,
};
