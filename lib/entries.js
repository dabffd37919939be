'use strict';
// What scripts/bundle.js joins into generated/bundle.js. Every entry point goes through it, so they share one state.

module.exports = {
  api: require('./api.js'),
  patchNodeCrypto: () => void require('./patch.js'),
  forCommand: { findAlgorithm: require('./modes.js').findAlgorithm, ...require('./segmented/format.js') },
};
