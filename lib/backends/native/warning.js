'use strict';
// Tells the operator, once, of a fallback that can be cured.
const { inFipsMode } = require('../../core/node-crypto.js');
const { isBuildingSnapshot } = require('../../core/snapshot.js');
const { workerThreads } = require('../../core/worker-threads.js');

/** Other copies of the package see it too, and so do workers that start later. */
const WARNED = 'aesni.warnedOfFallback';

function isFirstWarning() {
  if (isBuildingSnapshot()) return true;
  const { getEnvironmentData, setEnvironmentData } = workerThreads();
  if (getEnvironmentData(WARNED)) return false;
  setEnvironmentData(WARNED, true);
  return true;
}

/**
 * @param {string} cause
 * @param {string} cure
 */
function warnOfFallback(cause, cure) {
  // In FIPS mode the addon would do no work anyway.
  if (inFipsMode() || !isFirstWarning()) return;
  process.emitWarning(
    `aesni is running on node:crypto, without its addon: ${cause}. ${cure} ` +
      'To accept this and silence the warning, set AESNI_BACKEND=node.',
    { code: 'AESNI_FALLBACK' },
  );
}

module.exports = { warnOfFallback };
