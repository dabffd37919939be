'use strict';
const { Buffer } = require('node:buffer');
const { createHash } = require('node:crypto');

/** Its period is prime, so neighbouring blocks differ. */
const PATTERN = Buffer.from(Array.from({ length: 251 }, (_, index) => (index * 167 + 13) & 255));

const textOf = (length) => Buffer.alloc(length, PATTERN);
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');

module.exports = { digest, textOf };
