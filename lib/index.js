'use strict';
const { getCipherInfo, getCiphers } = require('./dropin/catalog.js');
const { Cipheriv, Decipheriv, createCipheriv, createDecipheriv } = require('./dropin/cipheriv.js');
const { info } = require('./info.js');

module.exports = { Cipheriv, Decipheriv, createCipheriv, createDecipheriv, getCipherInfo, getCiphers, info };
