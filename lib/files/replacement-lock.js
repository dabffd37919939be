'use strict';
// Lets one writer at a time check a file and replace it, across processes. Node has no flock.
//
// The lock is a folder beside the file, which holds the new version. A writer takes it by renaming
// a folder of its own, which fails while another's new version is in there. A lock that stays, as a
// killed writer's does, is broken by deleting that version. If its writer was only slow, it then has
// nothing to rename, and fails. So a broken lock never lets two writers through.
const { Buffer } = require('node:buffer');
const { createHash } = require('node:crypto');
const fs = require('node:fs/promises');
const path = require('node:path');
const { setTimeout } = require('node:timers/promises');
const { codedError } = require('../core/errors.js');
const { beside, lstatIfThere, unless } = require('./places.js');

/** A writer holds the lock for one stat and one rename. */
const PATIENCE_MS = 2000;
const RETRY_MS = 5;
const VERSION_NAME = /^\.aesni-[0-9a-f]+\.tmp$/;

/** @type {(folder: Buffer, name: string) => Buffer} */
const inside = (folder, name) => Buffer.concat([folder, Buffer.from(path.sep + name)]);

/**
 * Names that a file system may take for one get the same lock.
 * @param {Buffer} target
 */
function lockOf(target) {
  const name = path.basename(target.toString()).normalize().toLowerCase();
  return beside(
    target,
    `.aesni-${createHash('sha256').update(name).digest('hex').slice(0, 16)}.lock`,
  );
}

/**
 * @param {Buffer} lock
 * @param {string | undefined} holder the name that has been in it for too long
 */
async function breakLock(lock, holder) {
  const isOurs = holder && VERSION_NAME.test(holder);
  const broken = isOurs && fs.unlink(inside(lock, holder)).catch(unless('ENOENT'));
  if (
    broken &&
    (await broken.then(
      () => true,
      () => false,
    ))
  )
    return;
  throw codedError(
    Error,
    'EBUSY',
    `the lock ${lock} is in the way; delete it if nothing is using it`,
  );
}

/**
 * @param {Buffer} lock
 * @param {() => Promise<void>} renameToLock
 */
async function takeLock(lock, renameToLock) {
  /** @type {string | undefined} */
  let lastHolder;
  for (let waited = 0; ; waited += RETRY_MS) {
    const busy = unless('ENOTEMPTY', 'EEXIST', 'ENOTDIR', 'EPERM');
    if (await renameToLock().then(() => true, busy)) return;
    const isFolder = (await lstatIfThere(lock))?.isDirectory();
    const [holder] = (isFolder && (await fs.readdir(lock).catch(unless('ENOENT', 'EACCES')))) || [];
    if (holder !== lastHolder) [lastHolder, waited] = [holder, 0];
    if (waited >= PATIENCE_MS) await breakLock(lock, holder);
    // Windows renames nothing onto a folder, even an empty one.
    if (holder === undefined) await fs.rmdir(lock).catch(() => {});
    await setTimeout(RETRY_MS);
  }
}

module.exports = { inside, lockOf, takeLock };
