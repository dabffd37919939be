'use strict';
// Every process that starts from a V8 startup snapshot gets the same copy of what was in memory. So
// while one is being built, nothing that belongs to this process or machine may be kept.
const { startupSnapshot } = require('node:v8');

function isBuildingSnapshot() {
  try {
    return Boolean(startupSnapshot.isBuildingSnapshot());
  } catch (error) {
    // Other runtimes have no snapshots, and may say so by throwing.
    if (/** @type {Error} */ (error).name === 'RangeError') throw error;
    return false;
  }
}

module.exports = { isBuildingSnapshot };
