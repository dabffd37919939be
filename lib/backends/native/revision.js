'use strict';
// Written by scripts/revision.js whenever the addon is built. Do not edit.
module.exports = 'a4f57308fccea77d';
