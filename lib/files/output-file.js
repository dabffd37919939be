'use strict';
// The one way in which the calls and the command write a file. It is written beside its place, put
// on the disk, and then renamed, so it appears whole or not at all.
const { Buffer, isUtf8 } = require('node:buffer');
const { randomBytes } = require('node:crypto');
const { rmdirSync, unlinkSync } = require('node:fs');
const fs = require('node:fs/promises');
const { abortError, codedError } = require('../core/errors.js');
const places = require('./places.js');
const { inside, lockOf, takeLock } = require('./replacement-lock.js');

const { beside, isSameFile, lstatIfThere, statIfThere } = places;

/** @import { Stats } from './places.js' */
/**
 * @typedef {object} Rules
 * @property {boolean} overwrite
 * @property {string} [overwriteHint] ends the message for a file that exists
 * @property {boolean} isPrivate only its owner may read it
 * @property {{ stats: Stats, path?: string, isPlaintext: boolean }} [input] still open
 * @property {AbortSignal} [signal]
 */

const ignore = () => {};

class OutputFile {
  #name;
  #rules;
  /** @type {Buffer} */
  #target = Buffer.alloc(0);
  /** @type {fs.FileHandle | undefined} */
  #handle;
  #temporaryName = `.aesni-${randomBytes(6).toString('hex')}.tmp`;
  /**
   * Where the new version may lie, in the order in which it moves, and the folders made for it.
   * @type {Buffer[]}
   */
  #files = [];
  /** @type {Buffer[]} */
  #folders = [];
  /** @type {Promise<unknown> | undefined} */
  #step;
  #isAbandoned = false;
  /** @type {Stats | undefined} */
  replaced;
  replacesInput = false;
  isPlaced = false;

  /**
   * @param {string} name
   * @param {Rules} rules
   */
  constructor(name, rules) {
    this.#name = name;
    this.#rules = rules;
  }

  #alreadyExists() {
    const message = `${this.#name} already exists${this.#rules.overwriteHint ?? ''}`;
    return codedError(Error, 'EEXIST', message);
  }

  #changed() {
    const message = `${this.#name} changed while it was read, so it is not replaced`;
    return codedError(Error, 'ERR_AESNI_FILE_CHANGED', message);
  }

  /**
   * For each call that makes or moves something, so that `abandon` can wait for it.
   * @template T
   * @param {() => Promise<T>} call
   */
  async #change(call) {
    const { signal } = this.#rules;
    if (this.#isAbandoned || signal?.aborted) throw abortError(signal);
    const step = (this.#step = call());
    return step.finally(() => (this.#step = undefined));
  }

  /** @param {Stats} replaced */
  async #checkReplaced(replaced) {
    const { input } = this.#rules;
    if (!replaced.isFile()) {
      const code = replaced.isDirectory() ? 'EISDIR' : 'ERR_AESNI_INVALID_ARGUMENT';
      throw codedError(Error, code, `${this.#name} is not a regular file`);
    }
    // A name such as /dev/fd/3 can lead to a file that has been deleted.
    if (!(await statIfThere(this.#target)))
      throw codedError(Error, 'ENOENT', `the file that ${this.#name} leads to has moved`);
    this.replacesInput = isSameFile(replaced, input?.stats);
    this.replaced = this.replacesInput ? input?.stats : replaced;
    if (this.replacesInput && input?.isPlaintext && replaced.nlink > 1) {
      const why = 'has other hard links, which would keep the plaintext';
      const message = `${this.#name} ${why}; encrypt it to another name, then remove them all`;
      throw codedError(Error, 'ERR_AESNI_FILE_LINKED', message);
    }
    // If it was replaced since it was opened, the input may be this file all the same.
    if (
      input?.path &&
      input.stats.isFile() &&
      !isSameFile(await statIfThere(input.path), input.stats)
    )
      throw this.#changed();
  }

  async open() {
    const { overwrite, isPrivate } = this.#rules;
    const replaced = await statIfThere(this.#name);
    if (!overwrite && !replaced?.isDirectory() && (await lstatIfThere(this.#name)))
      throw this.#alreadyExists();
    this.#target = await places.followLinks(this.#name);
    if (replaced) await this.#checkReplaced(replaced);
    const temporary = beside(this.#target, this.#temporaryName);
    this.#files = [temporary];
    const permissions = isPrivate || replaced ? 0o600 : 0o666;
    this.#handle = await this.#change(() => fs.open(temporary, 'wx', permissions));
  }

  /** @param {Uint8Array} bytes */
  async write(bytes) {
    const handle = /** @type {fs.FileHandle} */ (this.#handle);
    for (let done = 0; done < bytes.length;) done += (await handle.write(bytes, done)).bytesWritten;
  }

  /** If the rename reached the disk before the data, a power cut would lose both versions. */
  async #finishWriting() {
    const handle = /** @type {fs.FileHandle} */ (this.#handle);
    if (this.replaced) {
      const { uid, gid, mode } = this.replaced;
      // Under another owner or group the old permissions would mean something else.
      await handle
        .chown(Number(uid), Number(gid))
        .then(() => (this.#rules.isPrivate ? undefined : handle.chmod(Number(mode) & 0o777)))
        .catch(ignore);
    }
    await handle.sync();
    await handle.close();
  }

  /** A link, unlike a rename, fails if the file has appeared in the meantime. */
  async #placeNew() {
    const isLinked = await this.#change(() =>
      fs.link(this.#files[0], this.#target).then(() => true, ignore),
    );
    // Some file systems have no links.
    if (!isLinked) await this.#placeUnderLock();
  }

  /** What another program has written there would be lost in the rename. */
  async #checkUnchanged() {
    const { replaced, replacesInput } = this;
    if (!this.#rules.overwrite && (await lstatIfThere(this.#target))) throw this.#alreadyExists();
    const now = replaced && (await statIfThere(this.#target));
    /** @param {('size' | 'mtimeNs' | 'ctimeNs' | 'birthtimeNs')[]} fields */
    const hasKept = (...fields) => fields.every((field) => now?.[field] === replaced?.[field]);
    // A new file can get the number of a deleted one, but not while that is open as the input.
    const isSame = isSameFile(now, replaced) && (replacesInput || hasKept('birthtimeNs'));
    // Unless it is the input, a whole new file there is only one more to overwrite.
    const isLost = replacesInput
      ? !isSame || !hasKept('size', 'mtimeNs', 'ctimeNs')
      : isSame && !hasKept('size', 'mtimeNs');
    if (isLost) throw this.#changed();
  }

  async #placeUnderLock() {
    const [temporary] = this.#files;
    const [own, lock] = [beside(temporary, `${this.#temporaryName}.lock`), lockOf(this.#target)];
    const [waiting, held] = [own, lock].map((folder) => inside(folder, this.#temporaryName));
    this.#files.push(waiting, held);
    this.#folders.push(own, lock);
    // Deno's mkdir takes no bytes.
    await this.#change(() => fs.mkdir(isUtf8(own) ? own.toString() : own));
    await this.#change(() => fs.rename(temporary, waiting));
    await takeLock(lock, () => this.#change(() => fs.rename(own, lock)));
    await this.#checkUnchanged();
    await this.#change(() => fs.rename(held, this.#target)).catch((error) => {
      throw error.code === 'ENOENT' ? this.#changed() : error; // The lock was broken.
    });
  }

  /** @param {() => unknown} [closeInput] Windows cannot replace a file that is open. */
  async commit(closeInput) {
    await this.#finishWriting();
    if (process.platform === 'win32') await closeInput?.();
    await (this.#rules.overwrite ? this.#placeUnderLock() : this.#placeNew());
    this.isPlaced = true;
    await this.discard();
    await places.syncFolderOf(this.#target);
  }

  /** Removes all but a file that has been placed. A lock that another writer holds is not empty, and stays. */
  async discard() {
    await this.#handle?.close().catch(ignore);
    for (const file of this.#files) await fs.unlink(file).catch(ignore);
    for (const folder of this.#folders) await fs.rmdir(folder).catch(ignore);
    this.#files = this.#folders = [];
  }

  /** As `discard`, for a process that is about to end. It does what it can at once. */
  async abandon() {
    this.#isAbandoned = true;
    for (let step; ; await step.catch(ignore)) {
      step = this.#step;
      for (const place of [...this.#files, ...this.#folders]) {
        try {
          (this.#files.includes(place) ? unlinkSync : rmdirSync)(place);
        } catch {
          // It is not there, or not yet.
        }
      }
      if (step === undefined) return;
    }
  }
}

module.exports = { OutputFile };
