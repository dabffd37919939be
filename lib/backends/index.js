'use strict';
// What does the work for a new cipher or key. Both engines are loaded now: under a test runner,
// `aesni/register` keeps this copy in use after its `require` has stopped working.
const backend = require('./choice.js');
const fallback = require('./node/index.js');
const { inFipsMode } = require('../core/fips.js');

/** @import { Engine } from './types.js' */

/** @type {Engine | undefined} */
const native = backend.addon && require('./native/index.js');

const fallbackEngine = () => fallback;
/** @returns {Engine} */
const engine = () => (native !== undefined && !inFipsMode() ? native : fallback);

module.exports = { engine, fallbackEngine, native };
