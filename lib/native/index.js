'use strict';
// The engine that runs on the addon.
const { runBatch } = require('./batch.js');
const { cmac, openKey } = require('./key.js');
const { openSession } = require('./session.js');

module.exports = { cmac, openKey, openSession, provides: () => true, runBatch };
