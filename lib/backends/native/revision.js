'use strict';
// Written by scripts/revision.js whenever the addon is built. Do not edit.
module.exports = 'd7c03019a2ac0f3f';
