'use strict';
// Written by scripts/revision.js whenever the addon is built. Do not edit.
module.exports = 'c9117ba20d1c22bc';
