'use strict';
// A whole message that does not run at once: a job's, or one of a batch.
const { shrink } = require('./bytes.js');
const { FLAG } = require('./interface.js');

/**
 * @typedef {object} Request Its lengths suit the mode, and `output` has room for `size` bytes.
 * @property {import('../backends/types.js').BackendKey} key
 * @property {number} flags from `messageFlags`
 * @property {Uint8Array} iv
 * @property {Uint8Array} data
 * @property {Uint8Array | undefined} aad
 * @property {Uint8Array | undefined} output where the backend writes. Without it, the backend
 *   allocates.
 * @property {number} size of the result; where that depends on padding, the most that it can be
 * @property {bigint | undefined} position
 * @property {number} sectorBytes or 0
 * @property {Uint8Array | undefined} tag to check, if `data` is the ciphertext alone
 * @property {Uint8Array | undefined} callersOutput where the result must end up. Without it, an
 *   `output` is owned by the package, and no other code can reach it.
 * @property {boolean} copied `data` is the package's own copy, to be wiped
 * @property {boolean} ownsInput no code outside the package can reach `data` or `aad`
 */

/**
 * A message's settings as one number. Add FLAG.decrypt to decrypt.
 * @param {{ tagBytes: number, padding: boolean }} settings
 */
const messageFlags = ({ tagBytes, padding }) =>
  (tagBytes * FLAG.tagLength) | (padding ? FLAG.padding : 0);

/** @param {number} flags */
const decrypts = (flags) => (flags & FLAG.decrypt) !== 0;

/** @param {number} flags */
const isPadded = (flags) => (flags & FLAG.padding) !== 0;

const TAG_SHIFT = Math.log2(FLAG.tagLength);

/** @param {number} flags */
const tagBytesIn = (flags) => (flags >> TAG_SHIFT) & 31;

/**
 * Takes what a key's `run` does. Every request starts here, so that V8 sees one shape.
 * @type {(key: Request['key'], ...message: Parameters<Request['key']['run']>) => Request}
 */
const newRequest = (key, flags, iv, data, aad, output, size, position, sectorBytes = 0) => ({
  key,
  flags,
  iv,
  data,
  aad,
  output,
  size,
  position,
  sectorBytes,
  tag: undefined,
  callersOutput: undefined,
  copied: false,
  ownsInput: false,
});

/** @param {Request} request */
const runAtOnce = ({ key, flags, iv, data, aad, output, size, position, sectorBytes }) =>
  key.run(flags, iv, data, aad, output, size, position, sectorBytes);

/**
 * @param {Request} request
 * @param {Uint8Array} output the request's, or the one that the backend allocated
 * @param {number} written or a status
 * @returns {import('../backends/types.js').Outcome}
 */
const outcomeOf = (request, output, written) =>
  written < 0 || request.output ? written : shrink(/** @type {Buffer} */ (output), written);

module.exports = { decrypts, isPadded, messageFlags, newRequest, outcomeOf, runAtOnce, tagBytesIn };
