'use strict';
// node:worker_threads, taken at load, since a test runner's `require` ends with its test file.
// Only a startup snapshot leaves it until it is needed: Node warns of it there.
const { isBuildingSnapshot } = require('./snapshot.js');

const load = () => require('node:worker_threads');
const loaded = isBuildingSnapshot() ? undefined : load();

const workerThreads = () => loaded ?? load();

module.exports = { workerThreads };
