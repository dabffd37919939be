'use strict';
// The library as the command uses it: from the bundle, since its start-up counts even on a large file.

/** @type {typeof import('../entries.js')} */
const { api, forCommand } = /** @type {any} */ (require('../generated/bundle.js'));

module.exports = { ...api, ...forCommand };
