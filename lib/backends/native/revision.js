'use strict';
// Written by scripts/revision.js whenever the addon is built. Do not edit.
module.exports = 'e39ddd534ed822b8';
