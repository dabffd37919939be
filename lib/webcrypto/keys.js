'use strict';
// The prepared key behind each CryptoKey. It lives as long as that does.
const { isCryptoKey } = require('node:util').types;
const { currentBackend } = require('../backends/index.js');
const { createAttachment } = require('../core/attachments.js');
const { lengthOf, wipe } = require('../core/bytes.js');
const { accessor, exportSecret } = require('../core/key-objects.js');
const { findAlgorithm } = require('../core/modes.js');
const { cloneThroughPort } = require('../core/worker-threads.js');
const { MODE_BY_NAME, field } = require('./arguments.js');

/** @import { BackendKey } from '../backends/types.js' */
/** @typedef {import('node:crypto').webcrypto.CryptoKey} CryptoKey */
/** @typedef {{ key?: BackendKey, name?: string, usages?: string[] }} Prepared */

/**
 * From Node 24 on, a key's `algorithm` and `usages` are copies whose edits mean nothing, and
 * reading a key that is not extractable gives a deprecation warning or an error.
 */
const GUARDS_KEYS = parseInt(process.versions.node) >= 24;

/** @type {ReturnType<typeof accessor>} */
let algorithmOf;
/** @type {ReturnType<typeof accessor>} */
let usagesOf;
/** @type {ReturnType<typeof accessor> | undefined} */
let isExtractable;

/** @type {ReturnType<typeof createAttachment<Prepared>>} */
const prepared = createAttachment();

/**
 * @param {CryptoKey} holder
 * @param {Uint8Array} secret
 * @param {CryptoKey} [untouched] a copy whose algorithm and usages no caller can have edited
 */
function prepare(holder, secret, untouched = holder) {
  // Taken from a key, since the global CryptoKey may be missing, or a polyfill's.
  algorithmOf ??= accessor(untouched, 'algorithm');
  usagesOf ??= accessor(untouched, 'usages');
  const { name, length } = algorithmOf(untouched);
  const algorithm = findAlgorithm(`aes-${length}-${MODE_BY_NAME.get(name)}`);
  const backend = currentBackend();
  if (algorithm?.keyBytes !== lengthOf(secret) || !backend.provides(algorithm)) return;
  const key = backend.openKey({ algorithm, tagBytes: 0, padding: true, stealing: 0 }, secret);
  if (typeof key !== 'number')
    prepared.set(holder, { key, name, usages: [...usagesOf(untouched)] });
}

/** @param {CryptoKey} holder one that importKey has not shown us */
function prepareUnseen(holder) {
  prepared.set(holder, {});
  let secret;
  try {
    if (GUARDS_KEYS) {
      // Without a clone of each key, which would cost as much as Node's whole call.
      isExtractable ??= accessor(cloneThroughPort(holder), 'extractable');
      if (!isExtractable(holder)) return;
    }
    const untouched = GUARDS_KEYS || usagesOf === undefined ? cloneThroughPort(holder) : holder;
    secret = exportSecret(untouched);
    if (secret !== undefined) prepare(holder, secret, untouched);
  } catch {
    // A key that its owner has edited beyond cloning, or that Node will not show, stays with Node.
  } finally {
    if (secret !== undefined) wipe(secret);
  }
}

/**
 * Some versions of Node honour edits to a key's `algorithm` and `usages`, and some do not. So the
 * call must be allowed either way.
 * @param {unknown} holder
 * @param {string} name
 * @param {string} usage
 */
function keyFor(holder, name, usage) {
  if (prepared.get(holder) === undefined && isCryptoKey(holder)) prepareUnseen(holder);
  const { key, name: trueName, usages } = prepared.get(holder) ?? {};
  if (key === undefined || trueName !== name || !usages?.includes(usage)) return undefined;
  const algorithm = algorithmOf(holder);
  const isUnedited =
    field(algorithm, 'name') === name && field(algorithm, 'length') === key.setup.algorithm.bits;
  return isUnedited && Array.prototype.includes.call(usagesOf(holder), usage) ? key : undefined;
}

module.exports = { keyFor, prepare };
