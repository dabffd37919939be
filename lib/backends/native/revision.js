'use strict';
// Written by scripts/revision.js whenever the addon is built. Do not edit.
module.exports = '427f84f72e7bb406';
