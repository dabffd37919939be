'use strict';
// Written by scripts/revision.js whenever the addon is built. Do not edit.
module.exports = '31f78535ffff1a97';
