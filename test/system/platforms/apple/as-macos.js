'use strict';
// For --require: the package believes that it is on macOS, and the file that it picks goes to the
// loader.
const assert = require('node:assert/strict');

const { dlopen, env } = process;
Object.defineProperty(process, 'platform', { value: 'darwin' });
process.dlopen = (holder, file) => {
  assert.equal(file, env.MACHO_FILE);
  dlopen(holder, env.MACHO_LOADER);
};
