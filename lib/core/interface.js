'use strict';
// What JavaScript and the addon agree on. `npm run generate` makes the C++ side from this file and
// from the table in modes.js.

/** By `process.arch`, from slowest to fastest. */
const TIERS_BY_ARCH = /** @type {const} */ ({
  x64: ['aesni', 'avx', 'vaes256', 'vaes512'],
  arm64: ['armv8', 'eor3'],
});
/** A tier's number is its place. */
const TIERS = Object.values(TIERS_BY_ARCH).flat();

/** How a backend reports failure: in place of a count of bytes. */
const status = {
  BAD_ARGUMENT: -1,
  BAD_LENGTH: -2,
  BAD_PADDING: -3,
  AUTH_FAILED: -4,
  EQUAL_KEY_HALVES: -5,
  NO_ROOM: -6,
  OVERLAP: -7,
  NO_MEMORY: -8,
  ABORTED: -9,
};

const FLAG = {
  decrypt: 1 << 0,
  padding: 1 << 1,
  /** The lowest of two bits that hold an index into CTS_MODES. */
  stealing: 1 << 2,
  /** The package has just allocated the output. */
  freshOutput: 1 << 4,
  hasAad: 1 << 5,
  hasLength: 1 << 6,
  /** The call first opens its cipher, and leaves the handle in the mailbox. */
  opens: 1 << 7,
  /**
   * The lowest of five bits that hold a tag's length: for a cipher, of the tag to expect, if it has
   * been given one; for a whole message, of the tag to make or check.
   */
  tagLength: 1 << 8,
  /** The cipher is opened on the prepared key that `keyHandle` names. */
  borrowsKey: 1 << 13,
  inputInScratch: 1 << 14,
  outputInScratch: 1 << 15,
  /** A whole message's tag is in the mailbox, not in its input. */
  detachedTag: 1 << 16,
  /** The call is part of a message that another call counts. */
  uncounted: 1 << 17,
  /** CPU time counts for more than waiting. Only JavaScript reads this. */
  oneThread: 1 << 18,
};

/** In place of a length: the bytes are an argument of the call. */
const AS_ARGUMENT = -1;

const TYPE_BYTES = { uint32_t: 4, uint64_t: 8, double: 8, Span: 8 };

/** @typedef {{ type: keyof typeof TYPE_BYTES | number, offset: number, bytes: number }} Field */

/**
 * Lays fields out as C++ does. A number is a length in bytes, and starts a cache line.
 * @template {string} Name
 * @param {Record<Name, Field['type']>} types
 */
function struct(types) {
  const fields = /** @type {Record<Name, Field>} */ ({});
  let end = 0;
  for (const name in types) {
    /** @type {Field['type']} */
    const type = types[name];
    const bytes = typeof type === 'number' ? type : TYPE_BYTES[type];
    const alignment = typeof type === 'number' ? 64 : bytes;
    const offset = Math.ceil(end / alignment) * alignment;
    fields[name] = { type, offset, bytes };
    end = offset + bytes;
  }
  return { fields, bytes: end };
}

const MAILBOX = struct({
  handle: 'uint32_t',
  mode: 'uint32_t',
  flags: 'uint32_t',
  tagBytes: 'uint32_t',
  keyBytes: 'uint32_t',
  ivBytes: 'uint32_t',
  aadBytes: 'uint32_t',
  inputBytes: 'uint32_t',
  outputBytes: 'uint32_t',
  declaredLength: 'uint32_t',
  position: 'uint64_t',
  result: 'double',
  threads: 'uint32_t',
  job: 'uint32_t',
  key: 64,
  iv: 128,
  aad: 256,
  input: 256,
  output: 64,
  tag: 16,
  keyHandle: 'uint32_t',
  /** What comes before a box's sealed text. Its last `nonceBytes` are the nonce. */
  headerBytes: 'uint32_t',
  nonceBytes: 'uint32_t',
  /** Not zero if a job is to keep its buffers' memory, and not only their objects. */
  holdsStores: 'uint32_t',
  /** Of each data unit of a whole XTS message, or 0 if it is one unit. */
  sectorBytes: 'uint32_t',
  /** How many the addon has begun. */
  messages: 'double',
  /** Of input, in all of those. */
  bytesTaken: 'double',
  /** For the bytes of strings. JavaScript wipes it. */
  scratch: 65536,
});

/**
 * One item of a batch. A Span is two words: a place in the batch's table and a length, or an index
 * among the long buffers and AS_ARGUMENT.
 */
const BATCH_RECORD = struct({
  handle: 'uint32_t',
  flags: 'uint32_t',
  position: 'uint64_t',
  iv: 'Span',
  aad: 'Span',
  data: 'Span',
  output: 'Span',
  /** Where JavaScript will move the result, if `output` is only a stop on the way. */
  destination: 'Span',
  result: 'double',
});

/**
 * The index of a field's first 32-bit word.
 * @param {Field} field
 */
const wordOf = ({ offset }) => offset >> 2;

module.exports = { AS_ARGUMENT, BATCH_RECORD, FLAG, MAILBOX, TIERS, TIERS_BY_ARCH, status, wordOf };
