'use strict';
// Written by scripts/revision.js whenever the addon is built. Do not edit.
module.exports = '6481973b31f22e09';
