'use strict';
// Prints the milliseconds that a new process takes to load the package.
require('node:crypto');
require('node:stream');

const started = process.hrtime.bigint();
require('../lib/index.js');
const elapsed = process.hrtime.bigint() - started;
process.stdout.write(String(Number(elapsed) / 1e6));
