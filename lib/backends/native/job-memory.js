'use strict';
// A caller can detach a buffer in mid-job, and so free its memory. A job therefore either holds that
// memory (src/binding/backing_store.h), or works on a copy that the package owns.
const { allocate, lengthOf, overlapsBadly, slice, wipe } = require('../../core/bytes.js');
const { status } = require('../../core/interface.js');
const { IS_NODE } = require('../../core/node-crypto.js');
const { inSlices } = require('../../core/scheduling.js');
const { addon } = require('./mailbox.js');

/** @import { Job } from './jobs.js' */

/**
 * Only the versions on which holding was tested. In Node 22 `transfer` can move memory that is held,
 * and the one that a V8 flag gives Node 20 is not trusted either.
 */
function hostKeepsHeldMemory() {
  const major = IS_NODE ? parseInt(process.versions.node) : 0;
  return major === 24 || major === 26 || (major === 20 && !('transfer' in ArrayBuffer.prototype));
}

const HOLDS_STORES = addon.canHoldStores && hostKeepsHeldMemory();

/**
 * @param {Uint8Array} from
 * @param {Uint8Array} to
 * @param {number} total
 * @param {AbortSignal} [signal]
 */
const copy = (from, to, total, signal) =>
  inSlices(total, (start, length) => {
    if (signal?.aborted) return status.ABORTED;
    if (lengthOf(from) < total || lengthOf(to) < total) return status.BAD_ARGUMENT;
    return slice(to, start, length).set(slice(from, start, length));
  });

/**
 * @param {Job} job
 * @param {(job: Job) => Promise<number>} run
 */
async function runOnCopies(job, run) {
  const { data, aad, output, size, ownsOutput, signal } = job;
  if (overlapsBadly(data, output)) return status.OVERLAP;
  const dataBytes = lengthOf(data);
  const ownOutput = ownsOutput ? output : allocate(Math.max(size, dataBytes));
  // Working in place saves a buffer, and its page faults.
  const ownData = dataBytes <= lengthOf(ownOutput) ? ownOutput : allocate(dataBytes);
  const ownAad = aad && allocate(lengthOf(aad));
  const toWipe = new Set([ownData, ownOutput]);
  try {
    const written =
      (await copy(data, ownData, dataBytes, signal)) ||
      (aad && ownAad && (await copy(aad, ownAad, ownAad.length, signal))) ||
      (await run({ ...job, data: slice(ownData, 0, dataBytes), aad: ownAad, output: ownOutput }));
    if (written < 0) return written;
    if (ownsOutput) toWipe.delete(output);
    // It is too late to abort, so the caller's output is written whole.
    return (!ownsOutput && (await copy(ownOutput, output, written))) || written;
  } finally {
    for (const bytes of toWipe)
      await inSlices(lengthOf(bytes), (start, length) => wipe(slice(bytes, start, length)));
  }
}

module.exports = { HOLDS_STORES, runOnCopies };
