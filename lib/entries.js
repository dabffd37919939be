'use strict';
// What scripts/bundle.js joins into generated/bundle.js. Both entry points go through it, and so share one state.

module.exports = { api: require('./api.js'), patchNodeCrypto: () => void require('./patch.js') };
