'use strict';
// A whole message under a prepared key, as a backend takes it.
const { shrink } = require('./bytes.js');

/**
 * @typedef {object} Request Its lengths suit the mode, and `output` has room for `size` bytes.
 * @property {import('../backends/types.js').BackendKey} key
 * @property {boolean} decrypt
 * @property {Uint8Array} iv
 * @property {Uint8Array | undefined} aad
 * @property {Uint8Array} data
 * @property {number} tagBytes
 * @property {boolean} padding
 * @property {Uint8Array} [tag] to check, if `data` is the ciphertext alone
 * @property {bigint} [position]
 * @property {number} size of the result; where that depends on padding, the most that it can be
 * @property {Uint8Array} [output] where the backend writes. Without it, the backend allocates.
 * @property {Uint8Array} [callersOutput] where the result must end up. Without it, an `output` is
 *   owned by the package, and no other code can reach it.
 * @property {boolean} copied `data` is the package's own copy, to be wiped
 * @property {boolean} ownsInput no code outside the package can reach `data` or `aad`
 * @property {boolean} onOneThread CPU time counts for more than waiting
 */

/**
 * Every request starts here, so that V8 sees one shape. A batch takes the key's own tag length and
 * padding, and no detached tag.
 * @type {(key: Request['key'], decrypt: boolean, iv: Uint8Array, aad: Request['aad'],
 *   data: Uint8Array) => Request}
 */
const newRequest = (key, decrypt, iv, aad, data) => ({
  key,
  decrypt,
  iv,
  aad,
  data,
  tagBytes: key.setup.tagBytes,
  padding: key.setup.padding,
  tag: undefined,
  position: undefined,
  size: 0,
  output: undefined,
  callersOutput: undefined,
  copied: false,
  ownsInput: false,
  onOneThread: false,
});

/**
 * @param {Request} request
 * @param {Uint8Array} output the request's, or the one that the backend allocated
 * @param {number} written or a status
 * @returns {import('../backends/types.js').Outcome}
 */
const outcomeOf = (request, output, written) =>
  written < 0 || request.output ? written : shrink(/** @type {Buffer} */ (output), written);

module.exports = { newRequest, outcomeOf };
