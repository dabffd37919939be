'use strict';
// Where a name leads. Paths are bytes, since a link's target need not be UTF-8. They are never
// tidied, as path.join and fs.realpath would: only the system knows where `link/..` is.
const { Buffer } = require('node:buffer');
const fs = require('node:fs/promises');
const path = require('node:path');
const { codedError } = require('../core/errors.js');

/** @typedef {import('node:fs').BigIntStats} Stats */

const MAX_LINKS = 64;
/** It may not be read, or its file system cannot sync such a thing. */
const CANNOT_SYNC = ['EACCES', 'EPERM', 'EINVAL', 'ENOTSUP', 'ENOSYS', 'EBADF', 'EROFS'];

/**
 * For `catch`: these failures give nothing.
 * @param {string[]} codes
 */
const unless =
  (...codes) =>
  (/** @type {NodeJS.ErrnoException} */ error) => {
    if (!codes.includes(error.code ?? '')) throw error;
    return undefined;
  };

/** @param {Buffer | string} file */
const statIfThere = (file) => fs.stat(file, { bigint: true }).catch(unless('ENOENT'));

/** @param {Buffer | string} file */
const lstatIfThere = (file) => fs.lstat(file).catch(unless('ENOENT'));

/** @type {(a: Stats | undefined, b: Stats | undefined) => boolean} */
const isSameFile = (a, b) =>
  Boolean(a?.isFile() && b?.isFile() && a.dev === b.dev && a.ino === b.ino);

/**
 * The path of `name` in the folder of `file`.
 * @param {Buffer} file
 * @param {Buffer | string} name
 */
function beside(file, name) {
  const folderBytes = file.length - path.basename(file.toString('latin1')).length;
  return Buffer.concat([file.subarray(0, folderBytes), Buffer.from(name)]);
}

/**
 * The end of a chain of links, which need not exist.
 * @param {string} file
 */
async function followLinks(file) {
  /** @type {Buffer} */
  let place = Buffer.from(file);
  for (let links = 0; links < MAX_LINKS; links++) {
    if (['/', path.sep].includes(place.toString('latin1').slice(-1)))
      throw codedError(Error, 'EISDIR', `${file} names a directory`);
    if (!(await lstatIfThere(place))?.isSymbolicLink()) return place;
    const target = await fs.readlink(place, 'buffer');
    place = path.isAbsolute(target.toString('latin1')) ? target : beside(place, target);
  }
  throw codedError(Error, 'ELOOP', `${file} leads through too many symbolic links`);
}

/** @param {Buffer | string} file */
async function syncByName(file) {
  const handle = await fs.open(file, 'r').catch(unless(...CANNOT_SYNC));
  await handle
    ?.sync()
    .catch(unless(...CANNOT_SYNC))
    .finally(() => handle.close());
}

/**
 * A file's name is on the disk only once its folder is.
 * @param {Buffer} file
 */
async function syncFolderOf(file) {
  if (process.platform !== 'win32') await syncByName(beside(file, '.'));
}

/**
 * Puts a regular file that another program wrote, and its name, on the disk.
 * @param {string} file
 */
async function syncExisting(file) {
  if (!(await statIfThere(file))?.isFile()) return;
  await syncByName(file);
  // A name such as /dev/fd/3 can lead to a file whose folder has gone.
  await syncFolderOf(await followLinks(file)).catch(unless('ENOENT'));
}

module.exports = {
  beside,
  followLinks,
  isSameFile,
  lstatIfThere,
  statIfThere,
  syncExisting,
  syncFolderOf,
  unless,
};
