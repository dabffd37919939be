'use strict';
const { Scratch } = require('../../core/scratch.js');

const CAPACITY = 65536;

module.exports = { scratch: new Scratch(new ArrayBuffer(CAPACITY), 0, CAPACITY) };
