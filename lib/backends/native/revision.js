'use strict';
// Written by scripts/revision.js whenever the addon is built. Do not edit.
module.exports = '1f806dd1d2d2a829';
