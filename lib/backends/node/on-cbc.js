'use strict';
// PCBC and IGE, which node:crypto lacks. Each is its CBC with earlier plaintext XORed in:
//   PCBC  c[i] = CBC(p[i] ^ p[i-1])
//   IGE   c[i] = CBC(p[i] ^ p[i-2]) ^ p[i-1]
const { Buffer } = require('node:buffer');
const { allocate, copyOf, lengthOf, shrink, slice, wipe } = require('../../core/bytes.js');
const { status } = require('../../core/interface.js');

/**
 * The bytes before PKCS #7 padding, or -1. It branches on none of them.
 * @param {Uint8Array} block
 */
function unpaddedLength(block) {
  const count = block[15];
  let faults = (count - 1) >>> 4;
  for (let i = 0; i < 16; i++) faults |= (block[i] ^ count) & ((15 - i - count) >> 8);
  return faults === 0 ? 16 - count : -1;
}

/**
 * @param {Buffer} target
 * @param {Buffer} source
 * @param {number} from in the source
 */
function xorInto(target, source, from) {
  for (let i = 0; i < target.length; i++) target[i] ^= source[from + i];
  return target;
}

/**
 * `plain` starts with the two blocks of plaintext before `blocks`, and gets theirs.
 * @typedef {(cbc: import('node:crypto').Cipher, blocks: Buffer, plain: Buffer) => Buffer} Step
 * @type {Record<string, [encrypt: Step, decrypt: Step]>}
 */
const MODES_ON_CBC = {
  pcbc: [
    (cbc, blocks, plain) => cbc.update(xorInto(blocks, plain, 16)),
    (cbc, blocks, plain) => {
      const output = cbc.update(blocks);
      for (let i = 0; i < output.length; i++) plain[32 + i] = output[i] ^= plain[16 + i];
      return output;
    },
  ],
  ige: [
    (cbc, blocks, plain) => xorInto(cbc.update(xorInto(blocks, plain, 0)), plain, 16),
    (cbc, blocks, plain) => {
      for (let at = 0; at < blocks.length; at += 16) {
        const block = cbc.update(xorInto(blocks.subarray(at, at + 16), plain, at + 16));
        plain.set(xorInto(block, plain, at), at + 32);
        wipe(block);
      }
      return copyOf(plain.subarray(32));
    },
  ],
};

/** Has the methods of a node:crypto cipher that a session uses, but fails with a status. */
class CipherOnCbc {
  #cbc;
  #step;
  #decrypt;
  #padding = true;
  #previous = new Uint8Array(32);
  #pending = allocate(0);

  /**
   * @param {import('node:crypto').Cipher} cbc
   * @param {import('../types.js').Setup} setup
   * @param {Uint8Array} iv whose first block `cbc` has
   */
  constructor(cbc, { algorithm, decrypt }, iv) {
    this.#cbc = cbc.setAutoPadding(false);
    this.#step = MODES_ON_CBC[algorithm.mode.name][Number(decrypt)];
    this.#decrypt = decrypt;
    this.#previous.set(slice(iv, 16, lengthOf(iv) - 16), 16);
  }

  /** @param {boolean} padding */
  setAutoPadding(padding) {
    this.#padding = padding;
  }

  /** @param {Buffer} blocks a copy, which is wiped */
  #crypt(blocks) {
    const plain = allocate(32 + blocks.length);
    plain.set(this.#previous);
    if (!this.#decrypt) plain.set(blocks, 32);
    const output = this.#step(this.#cbc, blocks, plain);
    this.#previous.set(plain.subarray(-32));
    wipe(plain);
    wipe(blocks);
    return output;
  }

  /** @param {Uint8Array} input */
  update(input) {
    const all = allocate(this.#pending.length + lengthOf(input));
    all.set(this.#pending);
    if (lengthOf(input) > 0) all.set(input, this.#pending.length);
    const kept = all.length % 16 || (this.#decrypt && this.#padding ? Math.min(16, all.length) : 0);
    wipe(this.#pending);
    this.#pending = all.subarray(all.length - kept);
    return this.#crypt(all.subarray(0, all.length - kept));
  }

  final() {
    const pending = this.#pending;
    try {
      if (this.#padding && !this.#decrypt) {
        const block = Buffer.alloc(16, 16 - pending.length);
        block.set(pending);
        return this.#crypt(block);
      }
      if (pending.length !== 16 && (pending.length > 0 || this.#padding)) return status.BAD_LENGTH;
      const last = this.#crypt(pending);
      const length = this.#padding ? unpaddedLength(last) : last.length;
      if (length >= 0) return shrink(last, length);
      wipe(last);
      return status.BAD_PADDING;
    } finally {
      wipe(pending);
      wipe(this.#previous);
    }
  }
}

module.exports = { CipherOnCbc, MODES_ON_CBC };
