'use strict';
// Written by scripts/revision.js whenever the addon is built. Do not edit.
module.exports = 'c40ebe2ec1ad306b';
