'use strict';
// What does the work for a new cipher or key.
const backend = require('./backend.js');
const { inFipsMode } = require('./fips.js');

/** @import { Engine } from './types.js' */

/** @type {Engine | undefined} */
const native = backend.addon && require('./native/index.js');
/** @type {typeof import('./fallback/index.js') | undefined} */
let fallback;

const fallbackEngine = () => (fallback ??= require('./fallback/index.js'));
/** @returns {Engine} */
const engine = () => (native !== undefined && !inFipsMode() ? native : fallbackEngine());

module.exports = { engine, fallbackEngine, native };
