'use strict';
// Making node:crypto's ciphers for the node backend, and reading their failures.
const crypto = require('node:crypto');
const { lengthOf } = require('../../core/bytes.js');
const { ALGORITHMS, CTS_MODES } = require('../../core/modes.js');
const { createNodeCipher, inFipsMode } = require('../../core/node-crypto.js');
const { MAILBOX, status } = require('../../core/interface.js');
const { Scratch } = require('../../core/scratch.js');
const { MODES_ON_CBC } = require('./on-cbc.js');

/** @import { Algorithm } from '../../core/modes.js' */
/** @import { Setup } from '../types.js' */

const SCRATCH_BYTES = MAILBOX.fields.scratch.bytes;
const scratch = new Scratch(new ArrayBuffer(SCRATCH_BYTES), 0, SCRATCH_BYTES);

/** For each algorithm, a name that works in every version of Node that has it. */
const NODE_NAMES = ALGORITHMS.map(({ name, mode, bits }) => {
  if (mode.name in MODES_ON_CBC) return `aes-${bits}-cbc`;
  return mode.family === 'wrap' && mode.oid ? `id-aes${bits}-${mode.name}` : name;
});

/** @param {Algorithm} algorithm */
const nodeName = ({ index }) => NODE_NAMES[index];

/** @type {boolean[] | undefined} */
let known;

function findKnown() {
  const names = new Set(crypto.getCiphers());
  return NODE_NAMES.map((name) => names.has(name));
}

/** @param {Algorithm} algorithm */
const provides = ({ index, mode }) =>
  (known ??= findKnown())[index] && !(mode.name in MODES_ON_CBC && inFipsMode());

/** @param {Setup} setup */
function nodeOptions({ algorithm: { mode }, tagBytes, explicitTag, stealing }) {
  if (mode.name === 'cbc-cts') return { ctsMode: CTS_MODES[stealing] };
  return explicitTag && mode.tagBytes.length > 0 ? { authTagLength: tagBytes } : undefined;
}

/**
 * @param {Setup} setup
 * @param {crypto.KeyObject | Uint8Array} secret
 * @param {Uint8Array} iv
 */
const openNodeCipher = (setup, secret, iv) =>
  createNodeCipher(
    setup.decrypt,
    nodeName(setup.algorithm),
    secret,
    lengthOf(iv) > 0 ? iv : null,
    nodeOptions(setup),
  );

/**
 * The status that a failure of node:crypto stands for. Any other failure is thrown on.
 * @param {unknown} error
 */
function statusOf(error) {
  const { message } = /** @type {Error} */ (error);
  if (/duplicated keys/i.test(message)) return status.EQUAL_KEY_HALVES;
  if (/(wrong|invalid).final.block.length/i.test(message)) return status.BAD_LENGTH;
  if (/not.multiple.of.block.length/i.test(message)) return status.BAD_LENGTH;
  if (/bad.decrypt/i.test(message)) return status.BAD_PADDING;
  if (/authenticate|add data in unsupported state/i.test(message)) return status.AUTH_FAILED;
  throw error;
}

module.exports = { openNodeCipher, provides, scratch, statusOf };
