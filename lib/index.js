'use strict';

module.exports = require('./generated/bundle.js').api;
