'use strict';
// node:worker_threads, taken at load, since a test runner's `require` ends with its test file.
// Only a startup snapshot leaves it until it is needed: Node warns of it there.
const { runInThisContext } = require('node:vm');
const { isBuildingSnapshot } = require('./snapshot.js');

const load = () => require('node:worker_threads');
const loaded = isBuildingSnapshot() ? undefined : load();

const workerThreads = () => loaded ?? load();

/** The real one: a test runner's sandbox may lack it, or have an imitation. */
const { structuredClone } = runInThisContext('globalThis');

module.exports = { structuredClone, workerThreads };
