'use strict';
// The backend that runs on the addon.
const { runBatch } = require('./batch.js');
const { cmac, openKey } = require('./key.js');
const { messageCount } = require('./mailbox.js');
const sessions = require('./session.js');

module.exports = { ...sessions, cmac, messageCount, openKey, runBatch };
