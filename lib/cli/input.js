'use strict';
const fs = require('node:fs');
const { readFully } = require('./descriptors.js');
const { Failure, cannot } = require('./failure.js');

class Input {
  #descriptor;
  #ended = false;
  bytesRead = 0;

  /** @param {string} file "-" for standard input */
  constructor(file) {
    this.name = file === '-' ? 'standard input' : file;
    try {
      this.#descriptor = file === '-' ? 0 : fs.openSync(file, 'r');
      this.stats = fs.fstatSync(this.#descriptor, { bigint: true });
    } catch (error) {
      throw cannot('io', `read ${this.name}`, error);
    }
    if (this.stats.isDirectory())
      throw new Failure('io', `cannot read ${this.name}: it is a directory`);
  }

  /** Unknown for a pipe. */
  get size() {
    return this.stats.isFile() ? Number(this.stats.size) : undefined;
  }

  /**
   * Gives less than `length` only at the end.
   * @param {Buffer} buffer
   * @param {number} length
   */
  async read(buffer, length) {
    // A terminal would wait for more after its end.
    if (this.#ended) return 0;
    const count = await readFully(this.#descriptor, this.stats.isFile(), buffer, length).catch(
      (error) => {
        throw cannot('io', `read ${this.name}`, error);
      },
    );
    this.#ended = count < length;
    this.bytesRead += count;
    return count;
  }

  /** @param {number} length */
  async readHeader(length) {
    const header = Buffer.alloc(length);
    return header.subarray(0, await this.read(header, length));
  }

  /** Windows cannot replace a file that is open. */
  close() {
    if (this.#descriptor !== 0) fs.closeSync(this.#descriptor);
  }
}

module.exports = { Input };
