'use strict';
// The whole backends, with prepared keys and batches. sessions.js chooses between them.
const { registrations } = require('../core/node-crypto.js');
const { threadCount } = require('../core/threads.js');
const tier = require('./native/tier.js');
const nodeBackend = require('./node/index.js');
const { currentSessions, nativeSessions, reasonForChoice } = require('./sessions.js');

/** @import { Backend } from './types.js' */

/** @type {typeof import('./native/index.js') | undefined} */
const nativeBackend = tier.addon && require('./native/index.js');

/** @returns {Backend} */
const currentBackend = () => (currentSessions() === nativeSessions && nativeBackend) || nodeBackend;

/**
 * Keys made on either side of a change to FIPS mode belong to different backends. The node backend
 * runs a batch of any.
 * @param {import('./types.js').Request[]} requests
 * @returns {Backend}
 */
function backendOf(requests) {
  for (let i = 0; i < requests.length; i++) if (!requests[i].key.isNative) return nodeBackend;
  return nativeBackend ?? nodeBackend;
}

/** @returns {import('../index.js').Info} */
function info() {
  const isNative = currentBackend() === nativeBackend;
  return {
    backend: isNative ? tier.name : 'node',
    threads: isNative ? threadCount() : 1,
    reason: reasonForChoice(),
    registered: registrations(),
    ...(nativeBackend?.usage() ?? { messages: 0, bytes: 0 }),
  };
}

module.exports = { backendOf, currentBackend, info };
