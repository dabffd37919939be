'use strict';
// Prints the milliseconds that a new process takes to load the file that its argument names.
require('node:crypto');
require('node:stream');

const started = process.hrtime.bigint();
require(process.argv[2]);
const elapsed = process.hrtime.bigint() - started;
process.stdout.write(String(Number(elapsed) / 1e6));
