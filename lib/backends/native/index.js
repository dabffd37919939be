'use strict';
// The engine that runs on the addon.
const { runBatch } = require('./batch.js');
const { keptKey } = require('./kept-keys.js');
const { cmac, openKey } = require('./key.js');
const { scratch } = require('./mailbox.js');
const { openSession } = require('./session.js');

module.exports = { cmac, keptKey, openKey, openSession, provides: () => true, runBatch, scratch };
