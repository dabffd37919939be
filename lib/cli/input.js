'use strict';
const fs = require('node:fs');
const tty = require('node:tty');
const { Reader } = require('../files/reader.js');
const { readFromFile, readFromPipe } = require('./descriptors.js');
const { Failure, cannot } = require('./failure.js');

/**
 * @typedef {object} Input
 * @property {string} name
 * @property {InstanceType<typeof Reader>} reader
 * @property {fs.BigIntStats} [stats] none for a program's output
 * @property {string} [path]
 * @property {boolean} isTerminal
 * @property {() => void} close
 */

/**
 * @param {string} file "-" for standard input
 * @returns {Input}
 */
function openInput(file) {
  const [name, path] = file === '-' ? ['standard input'] : [file, file];
  let descriptor = 0;
  let stats;
  function close() {
    if (descriptor > 0) fs.closeSync(descriptor);
    descriptor = -1;
  }
  try {
    if (path !== undefined) descriptor = fs.openSync(path, 'r');
    stats = fs.fstatSync(descriptor, { bigint: true });
  } catch (error) {
    throw cannot('io', `read ${name}`, error);
  }
  if (stats.isDirectory()) {
    close();
    throw new Failure('io', `cannot read ${name}: it is a directory`);
  }
  const readSome = stats.isFile() ? readFromFile : readFromPipe;
  const reader = new Reader(
    (space) =>
      readSome(descriptor, space).catch((error) => {
        throw cannot('io', `read ${name}`, error);
      }),
    stats.isFile() ? Number(stats.size) : 0,
  );
  return { name, path, reader, stats, isTerminal: tty.isatty(descriptor), close };
}

module.exports = { openInput };
