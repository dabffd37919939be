'use strict';
// The backend that runs on the addon.
const { runBatch } = require('./batch.js');
const { cmac, openKey } = require('./key.js');
const { usage } = require('./mailbox.js');
const sessions = require('./session.js');

module.exports = { ...sessions, cmac, usage, openKey, runBatch };
