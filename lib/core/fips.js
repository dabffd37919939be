'use strict';
// Whether Node is in FIPS mode, in which all work belongs to its validated module. Any thread can
// switch it at any time, so it is asked for each new cipher and key.
const crypto = require('node:crypto');

const inFipsMode = () => Boolean(crypto.getFips?.());

module.exports = { inFipsMode };
