'use strict';
// Where the command writes. A file appears whole or not at all: it is written beside its place, and then renamed.
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const tty = require('node:tty');
const { isSameFile, writeFully } = require('./descriptors.js');
const { Failure, cannot } = require('./failure.js');

/**
 * @typedef {object} Rules
 * @property {boolean} [force] an existing file may be replaced; absent if the command has no --force
 * @property {boolean} secret only the owner may read a new file; otherwise it is ciphertext, which no terminal gets
 * @property {boolean} [durable] it must be on the disk before the command ends
 * @property {fs.BigIntStats} [input]
 * @property {fs.BigIntStats} [secretFile]
 */

const SIGNALS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']);

class Output {
  #descriptor = 1;
  #rules;
  #target = '';
  /** @type {string | undefined} */
  #temporary;
  /** @type {fs.BigIntStats | undefined} */
  #replaced;

  /** @param {string} file "-" for standard output @param {Rules} rules */
  constructor(file, rules) {
    this.name = file === '-' ? 'standard output' : file;
    this.#rules = rules;
    try {
      this.#open(file);
    } catch (error) {
      this.discard();
      throw error instanceof Failure ? error : cannot('io', `write ${this.name}`, error);
    }
    this.isTerminal = tty.isatty(this.#descriptor);
    if (this.isTerminal && !rules.secret) throw new Failure('refused', 'ciphertext is not written to a terminal; use --out FILE or a pipe');
  }

  #alreadyExists() {
    const hint = this.#rules.force === undefined ? '' : '; use --force to replace it';
    return new Failure('refused', `${this.name} already exists${hint}`);
  }

  /** @param {string} file */
  #open(file) {
    const { force, input, secretFile } = this.#rules;
    const standard = file === '-' || file === '/dev/stdout';
    const existing = standard ? fs.fstatSync(1, { bigint: true }) : fs.statSync(file, { bigint: true, throwIfNoEntry: false });
    if (isSameFile(existing, secretFile)) throw new Failure('refused', `${this.name} is the key or password file, which would be lost`);
    if (standard) {
      if (isSameFile(existing, input)) throw new Failure('refused', 'standard output is the input file; use --out with --force to replace it');
      return;
    }
    if (existing?.isDirectory() || /[\\/]$/.test(file)) throw new Failure('io', `cannot write ${file}: it names a directory`);
    const holdsData = existing ? existing.isFile() || existing.isBlockDevice() : fs.lstatSync(file, { throwIfNoEntry: false });
    if (holdsData && !force) throw this.#alreadyExists();
    if (existing && !existing.isFile()) {
      this.#descriptor = fs.openSync(file, 'w');
      return;
    }
    this.#replaced = existing;
    this.#target = existing ? fs.realpathSync(file) : file;
    this.#createTemporary();
  }

  #createTemporary() {
    process.on('exit', () => this.discard());
    for (const signal of SIGNALS) {
      process.once(signal, () => {
        this.discard();
        if (process.platform === 'win32') process.exit(130);
        process.kill(process.pid, signal);
      });
    }
    const temporary = path.join(path.dirname(this.#target), `.aesni-${randomBytes(6).toString('hex')}.tmp`);
    this.#descriptor = fs.openSync(temporary, 'wx', this.#rules.secret || this.#replaced ? 0o600 : 0o666);
    this.#temporary = temporary;
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    return writeFully(this.#descriptor, bytes).catch((error) => {
      throw cannot('io', `write ${this.name}`, error);
    });
  }

  /** Ciphertext keeps the old file's permissions. Plaintext stays its owner's alone. @param {fs.BigIntStats} old */
  #inherit({ uid, gid, mode }) {
    try {
      fs.fchownSync(this.#descriptor, Number(uid), Number(gid));
      if (!this.#rules.secret) fs.fchmodSync(this.#descriptor, Number(mode) & 0o777);
    } catch {
      // Under another owner or group the old permissions would mean something else.
    }
  }

  /** A link, unlike a rename, fails if the file has appeared in the meantime. @param {string} temporary */
  #placeNew(temporary) {
    try {
      fs.linkSync(temporary, this.#target);
    } catch {
      if (fs.lstatSync(this.#target, { throwIfNoEntry: false })) throw this.#alreadyExists();
      fs.renameSync(temporary, this.#target); // Some file systems have no links.
    }
  }

  commit() {
    const temporary = this.#temporary;
    if (temporary === undefined) return;
    try {
      if (this.#replaced) this.#inherit(this.#replaced);
      // If the rename reached the disk before the data, a power cut would lose both versions.
      if (this.#replaced || this.#rules.durable) fs.fsyncSync(this.#descriptor);
      this.#close();
      if (this.#rules.force) fs.renameSync(temporary, this.#target);
      else this.#placeNew(temporary);
    } catch (error) {
      throw error instanceof Failure ? error : cannot('io', `write ${this.name}`, error);
    } finally {
      this.discard();
    }
  }

  #close() {
    const descriptor = this.#descriptor;
    this.#descriptor = -1;
    if (descriptor >= 0) fs.closeSync(descriptor);
  }

  discard() {
    if (this.#temporary === undefined) return;
    fs.rmSync(this.#temporary, { force: true });
    this.#temporary = undefined;
  }
}

module.exports = { Output };
