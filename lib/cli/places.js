'use strict';
// Whether two names on the command line read the same thing.
const fs = require('node:fs');

/**
 * Opens nothing, since opening a named pipe waits.
 * @param {string} file "-" for standard input
 */
function statSource(file) {
  // Outside Linux, these names have an identity other than their descriptor's.
  const isStandard = file === '-' || file === '/dev/stdin';
  const descriptor = isStandard ? '0' : /^\/dev\/fd\/(\d+)$/.exec(file)?.[1];
  const options = /** @type {const} */ ({ bigint: true });
  try {
    return descriptor ? fs.fstatSync(Number(descriptor), options) : fs.statSync(file, options);
  } catch {
    return undefined; // Reading it will say why.
  }
}

/**
 * Whether both names read one file or pipe. A terminal does not count: what is typed for each ends
 * with its own Ctrl-D.
 * @param {string} first
 * @param {string} second
 */
function isOneSource(first, second) {
  const [a, b] = [first, second].map(statSource);
  if (!a || !b || a.isCharacterDevice() || a.isDirectory()) return false;
  // Windows gives pipes no number.
  return a.ino === 0n ? first === second : a.dev === b.dev && a.ino === b.ino;
}

/**
 * As isOneSource, but a file does not count, since it can be read twice.
 * @param {string} first
 * @param {string} second
 */
const isOnePipe = (first, second) => isOneSource(first, second) && !statSource(first)?.isFile();

module.exports = { isOnePipe, isOneSource };
