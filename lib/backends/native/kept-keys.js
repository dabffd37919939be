'use strict';
// The expanded keys of KeyObjects and CryptoKeys. Each belongs to its object, and is wiped once
// that is collected.
const { createAttachment } = require('../../core/attachments.js');
const { lengthOf, wipe } = require('../../core/bytes.js');
const { exportSecret, isKeyHolder } = require('../../core/key-objects.js');
const { openKey } = require('./key.js');

/** @import { Algorithm } from '../../core/modes.js' */
/** @typedef {InstanceType<typeof import('./key.js').NativeKey>} NativeKey */

/**
 * One for each cipher that the object has served.
 * @type {ReturnType<typeof createAttachment<NativeKey[]>>}
 */
const kept = createAttachment();

/** @type {NativeKey[]} */
const NONE_YET = [];

/**
 * Nothing if `holder` has no key that suits, or is new: many serve one message, and keeping a key
 * costs more than that.
 * @param {unknown} holder
 * @param {Algorithm} algorithm
 */
function keptKey(holder, algorithm) {
  const keys = kept.get(holder);
  if (keys === undefined) {
    if (isKeyHolder(holder)) kept.set(holder, NONE_YET);
    return undefined;
  }
  for (const key of keys) if (key.setup.algorithm === algorithm) return key;
  const secret = exportSecret(holder);
  if (secret === undefined) return undefined;
  try {
    if (lengthOf(secret) !== algorithm.keyBytes) return undefined;
    const key = openKey({ algorithm, tagBytes: 0, padding: true, stealing: 0 }, secret);
    if (typeof key === 'number') return undefined;
    kept.set(/** @type {object} */ (holder), [...keys, key]);
    return key;
  } finally {
    wipe(secret);
  }
}

module.exports = { keptKey };
