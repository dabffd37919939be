'use strict';
// Where the command writes: a file, through the routine that the calls use too, or else standard
// output, a pipe or a device.
const fs = require('node:fs');
const tty = require('node:tty');
const { OutputFile } = require('../files/output-file.js');
const { isSameFile, syncExisting } = require('../files/places.js');
const { writeFully } = require('./descriptors.js');
const { Failure, cannot, refused } = require('./failure.js');
const { beforeEnding } = require('./signals.js');

/**
 * @typedef {object} Rules
 * @property {boolean} [force] an existing file may be replaced; absent if the command has no
 *   --force
 * @property {boolean} secret only the owner may read a new file; otherwise it is ciphertext, which
 *   no terminal gets
 * @property {import('./input.js').Input} [input]
 * @property {boolean} [readsPlaintext]
 * @property {import('./formats.js').Format[]} [formats] whose secret files must not be replaced. The
 *   last is the output's.
 */

const REFUSALS = ['EEXIST', 'ERR_AESNI_FILE_CHANGED', 'ERR_AESNI_FILE_LINKED'];
const FORCE_HINT = '; use --force to replace it';

class Output {
  #descriptor = 1;
  #rules;
  #isDisk = false;
  #forget = () => {};
  /** @type {InstanceType<typeof OutputFile> | undefined} */
  file;
  isPipe = false;
  isTerminal = false;

  /**
   * @param {string} path "-" for standard output
   * @param {Rules} rules
   */
  constructor(path, rules) {
    this.path = path;
    this.name = path === '-' ? 'standard output' : path;
    this.#rules = rules;
  }

  /** @type {(error: any) => never} */
  #fail = (error) => {
    if (error instanceof Failure) throw error;
    if (REFUSALS.includes(error.code)) throw refused(error.message);
    if (this.file?.isPlaced)
      throw cannot('io', `sync the folder of ${this.name}, which has been written`, error);
    throw cannot('io', `write ${this.name}`, error);
  };

  async open() {
    await this.#open().catch(this.#fail);
    this.isTerminal = !this.file && tty.isatty(this.#descriptor);
    if (this.isTerminal && !this.#rules.secret)
      throw refused('ciphertext is not written to a terminal; use --out FILE or a pipe');
  }

  async #open() {
    const { path } = this;
    const { input, formats = [] } = this.#rules;
    const isStandard = path === '-' || path === '/dev/stdout';
    const options = /** @type {const} */ ({ bigint: true, throwIfNoEntry: false });
    const existing = isStandard ? fs.fstatSync(1, options) : fs.statSync(path, options);
    this.isPipe = Boolean(existing?.isFIFO() || existing?.isSocket());
    if (
      formats.some(
        ({ secretFile }) => secretFile && isSameFile(existing, fs.statSync(secretFile, options)),
      )
    )
      throw refused(`${this.name} is the key or password file, which would be lost`);
    if (
      existing?.isBlockDevice() &&
      input?.stats?.isBlockDevice() &&
      existing.rdev === input.stats.rdev
    )
      throw refused(`${this.name} is the input, and a disk cannot be replaced whole`);
    if (!isStandard)
      return existing && !existing.isFile() ? this.#openDevice(existing) : this.#openFile();
    if (isSameFile(existing, input?.stats))
      throw refused('standard output is the input file; use --out with --force to replace it');
  }

  /** @param {fs.BigIntStats} existing */
  #openDevice(existing) {
    const { force } = this.#rules;
    if (existing.isDirectory())
      throw new Failure('io', `cannot write ${this.name}: it names a directory`);
    this.#isDisk = existing.isBlockDevice();
    if (this.#isDisk && !force)
      throw refused(`${this.name} already exists${force === undefined ? '' : FORCE_HINT}`);
    this.#descriptor = fs.openSync(this.path, 'w');
  }

  async #openFile() {
    const { force, secret, input, readsPlaintext = false } = this.#rules;
    const file = (this.file = new OutputFile(this.path, {
      overwrite: Boolean(force),
      overwriteHint: force === undefined ? '' : FORCE_HINT,
      isPrivate: secret,
      input: input?.stats && { stats: input.stats, path: input.path, isPlaintext: readsPlaintext },
    }));
    this.#forget = beforeEnding(() => file.abandon());
    await file.open();
  }

  get replacesData() {
    if (!this.file) return this.#isDisk;
    return Boolean(fs.statSync(this.path, { throwIfNoEntry: false })?.size);
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    return (this.file?.write(bytes) ?? writeFully(this.#descriptor, bytes)).catch(this.#fail);
  }

  async #commit() {
    const { secret, formats, input } = this.#rules;
    // Ciphertext that outlived its new key in a power cut would be lost.
    if (!secret && (this.file || this.#isDisk)) await syncSecretFile(formats?.at(-1));
    if (this.file) await this.file.commit(input?.close);
    else if (this.#isDisk) fs.fsyncSync(this.#descriptor);
  }

  commit() {
    return this.#commit().catch(this.#fail);
  }

  async discard() {
    await this.file?.discard();
    this.#forget();
  }
}

/** @param {import('./formats.js').Format | undefined} format */
async function syncSecretFile(format) {
  if (format?.secretFile === undefined) return;
  await syncExisting(format.secretFile).catch((error) => {
    throw cannot('io', `sync ${format.secretFile}`, error);
  });
}

module.exports = { Output, syncSecretFile };
