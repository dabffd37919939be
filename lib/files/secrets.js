'use strict';
// One secret, or a list of them of which any may be the file's.
const { lengthOf } = require('../core/bytes.js');
const { codedError, invalidArgument } = require('../core/errors.js');
const { withSecret } = require('../core/options.js');
const { KEY_BYTES, Segments, isNotAuthentic, readAad, sizesToTry } = require('./format.js');

/** The characters of the shortest key text: 32 bytes as base64. */
const KEY_TEXT_LENGTH = 43;

/** @param {InstanceType<typeof Segments>[]} candidates */
function destroyAll(candidates) {
  for (const segments of candidates) segments.destroy();
}

/**
 * 1 or 0, without a branch.
 * @param {number} byte
 * @param {number} least
 */
const within = (byte, least, most = least) => ((least - 1 - byte) & (byte - most - 1)) >>> 31;

/**
 * Whether it is printable ASCII, in UTF-8 or UTF-16, or has a key's length of that beside a comment
 * in another language. Only the answer is branched on, and for a random secret it is "no".
 * @param {Uint8Array} secret
 */
function isText(secret) {
  const length = lengthOf(secret);
  let [printable, binary, run, hasKeyText] = [0, 0, 0, 0];
  for (let i = 0; i < length; i++) {
    const byte = secret[i];
    const isPrintable = within(byte, 0x20, 0x7e) | within(byte, 0x09, 0x0d);
    const isOfMark = within(byte, 0xfe, 0xff) | within(byte, 0xef) | within(byte | 4, 0xbf);
    const isOfText = isPrintable | isOfMark | within(byte, 0);
    printable += isPrintable;
    binary |= isOfText ^ 1;
    run = (run + isPrintable) & -isOfText;
    hasKeyText |= (KEY_TEXT_LENGTH - 1 - run) >>> 31;
  }
  // NULs and the bytes of byte-order marks are no text by themselves.
  return (hasKeyText | ((binary ^ 1) & (((length >>> 2) - printable) >>> 31))) === 1;
}

/**
 * @param {Uint8Array} secret
 * @param {string} name
 * @param {boolean} encrypts
 */
function checkSecret(secret, name, encrypts) {
  /** @param {string} must */
  const refusal = (must) => codedError(RangeError, 'ERR_AESNI_INVALID_KEY', `${name} must ${must}`);
  if (lengthOf(secret) < KEY_BYTES) throw refusal(`be at least ${KEY_BYTES} bytes long`);
  if (encrypts && isText(secret))
    throw refusal('be random bytes, not text; decode a key file or variable with parseKey');
}

/**
 * Checks and copies every secret.
 * @param {boolean} decrypt
 * @param {unknown} secrets
 * @param {Record<string, unknown>} options
 */
function segmentsForEach(decrypt, secrets, options) {
  const [aad, sizes] = [readAad(options.aad), sizesToTry(decrypt, options.segmentSize)];
  const isList = Array.isArray(secrets);
  if (isList && secrets.length === 0)
    throw invalidArgument('secret', 'a secret or a list of at least one');
  /** @type {InstanceType<typeof Segments>[]} */
  const candidates = [];
  try {
    for (const secret of isList ? secrets : [secrets]) {
      const name = isList ? `secret[${candidates.length}]` : 'secret';
      /** @param {Uint8Array} bytes */
      const add = (bytes) => {
        checkSecret(bytes, name, !decrypt && candidates.length === 0);
        candidates.push(new Segments(decrypt, bytes, aad, sizes));
      };
      withSecret(secret, add, name);
    }
    return candidates;
  } catch (error) {
    destroyAll(candidates);
    throw error;
  }
}

/**
 * Finds the first candidate under which a segment is authentic, and destroys the others.
 * @param {InstanceType<typeof Segments>[]} candidates
 * @template T
 * @param {(segments: InstanceType<typeof Segments>) => Promise<T>} decrypt must leave the
 *   ciphertext as it is
 */
async function findSecret(candidates, decrypt) {
  for (let index = 0; ; index++) {
    const segments = candidates[index];
    try {
      const plaintext = await decrypt(segments);
      destroyAll(candidates.filter((other) => other !== segments));
      return { segments, index, plaintext };
    } catch (error) {
      if (!isNotAuthentic(error) || index === candidates.length - 1) throw error;
    }
  }
}

module.exports = { destroyAll, findSecret, segmentsForEach };
