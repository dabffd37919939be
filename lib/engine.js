'use strict';
// What does the work for a new cipher or key.
const backend = require('./backend.js');
const { unsupported } = require('./errors.js');
const { inFipsMode } = require('./fips.js');

/** @type {import('./types.js').Engine | undefined} */
const native = backend.addon && require('./native/index.js');

function engine() {
  if (native !== undefined && !inFipsMode()) return native;
  throw unsupported(`this call needs the native backend: ${native ? 'Node is in FIPS mode' : backend.reason}`);
}

module.exports = { engine };
