'use strict';
// `aesni/register`: makes node:crypto's own createCipheriv and createDecipheriv those of this
// package, in this thread.
const { syncBuiltinESMExports } = require('node:module');
const { createCipheriv, createDecipheriv } = require('./dropin/cipheriv.js');
const { ORIGINALS, originals, replaceFunctions } = require('./core/node-crypto.js');

/** @type {any} */
const crypto = require('node:crypto');

// The first copy wins: programs may already hold its functions, or have wrapped them.
if (!Object.hasOwn(crypto, ORIGINALS)) {
  replaceFunctions(crypto, 'node:crypto', { createCipheriv, createDecipheriv });
  Object.defineProperty(crypto, ORIGINALS, { value: originals });
  syncBuiltinESMExports();
}
