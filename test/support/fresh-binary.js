'use strict';
// Loaded before any test: a pass on a stale binary would say nothing about the sources.

const { whyBinaryIsStale } = require('./binary');

function refuseStaleBinary() {
  const problem = whyBinaryIsStale();
  if (!problem) return;
  console.error(problem);
  process.exit(1);
}

module.exports = { mochaGlobalSetup: refuseStaleBinary, refuseStaleBinary };
