'use strict';
const backend = require('./choice.js');
const { inFipsMode } = require('../core/fips.js');
const { threadCount } = require('../core/threads.js');

/** @returns {import('../index.js').Info} */
function info() {
  if (inFipsMode()) return { backend: 'node', threads: 1, reason: 'Node is in FIPS mode' };
  return {
    backend: backend.name,
    threads: backend.addon ? threadCount() : 1,
    reason: backend.reason,
  };
}

module.exports = { info };
