'use strict';
// `aesni/register`: makes node:crypto's own createCipheriv and createDecipheriv those of this package, in this thread.
const { syncBuiltinESMExports } = require('node:module');
const { createCipheriv, createDecipheriv } = require('./dropin/cipheriv.js');
const { forgetFips } = require('./fips.js');
const { ORIGINALS, originals } = require('./node-crypto.js');

/** @type {any} */
const crypto = require('node:crypto');

/** Shared by all copies of the package, since each keeps its own answer. */
const FIPS_LISTENERS = Symbol.for('aesni.fipsListeners');

function patch() {
  /** @type {Set<() => void>} */
  const listeners = new Set();
  const setNodeFips = crypto.setFips;

  /** @param {boolean} enabled */
  function setFips(enabled) {
    try {
      return setNodeFips(enabled);
    } finally {
      for (const listener of listeners) listener();
    }
  }

  Object.defineProperties(crypto, { [ORIGINALS]: { value: originals }, [FIPS_LISTENERS]: { value: listeners } });
  Object.assign(crypto, { createCipheriv, createDecipheriv, setFips });
  syncBuiltinESMExports();
}

// The first copy wins: programs may already hold its functions, or have wrapped them.
if (!Object.hasOwn(crypto, ORIGINALS)) patch();
crypto[FIPS_LISTENERS].add(forgetFips);
forgetFips();
