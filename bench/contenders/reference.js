'use strict';
// The expected outputs: node:crypto's where it has the mode, else another implementation that is
// not this package.

const crypto = require('node:crypto');
const { BLOCK, isInstalled } = require('../harness/index.js');
const { messageCall, offers } = require('./cipheriv.js');

const SEMIBLOCK = 8;
const hasNoble = () => isInstalled('@noble/ciphers/aes.js');
const loadNoble = () => import('@noble/ciphers/aes.js');

/** @type {(data: Buffer, step: number) => Buffer} */
const zeroPadded = (data, step) => Buffer.concat([data], Math.ceil(data.length / step) * step);

/** @type {(data: Buffer, count?: number) => Buffer} */
const padded = (data, count = BLOCK - (data.length % BLOCK)) =>
  Buffer.concat([data, Buffer.alloc(count, count)]);

/** @type {(spec: Bench.Spec, blocks: Buffer) => Buffer} */
const cbc = ({ bits, key, iv }, blocks) =>
  crypto.createCipheriv(`aes-${bits}-cbc`, key, iv).setAutoPadding(false).update(blocks);

/**
 * RFC 3394 with AES decryption as the block function, and RFC 5649's rule for a single semiblock.
 * @type {(spec: Bench.Spec, header: Buffer, semiblocks: Buffer) => Buffer}
 */
function wrapInverse({ bits, key }, header, semiblocks) {
  const aes = crypto.createDecipheriv(`aes-${bits}-ecb`, key, null).setAutoPadding(false);
  const wrapped = Buffer.concat([header, semiblocks]);
  if (wrapped.length === BLOCK) return aes.update(wrapped);

  const count = semiblocks.length / SEMIBLOCK;
  let block = Buffer.concat([header], BLOCK);
  for (let step = 1; step <= 6 * count; step++) {
    const offset = SEMIBLOCK * (1 + ((step - 1) % count));
    wrapped.copy(block, SEMIBLOCK, offset, offset + SEMIBLOCK);
    block = aes.update(block);
    block.writeInt32BE(block.readInt32BE(4) ^ step, 4);
    block.copy(wrapped, offset, SEMIBLOCK);
  }
  block.copy(wrapped, 0, 0, SEMIBLOCK);
  return wrapped;
}

/** @type {Record<string, (spec: Bench.Spec, plaintext: Buffer) => Bench.Awaitable<Buffer>>} */
const SUBSTITUTES = {
  // CBC of each plaintext block XORed with the one before it.
  pcbc(spec, plaintext) {
    const blocks = padded(plaintext);
    for (let i = blocks.length - 1; i >= BLOCK; i--) blocks[i] ^= blocks[i - BLOCK];
    return cbc(spec, blocks);
  },
  // CBC of each plaintext block XORed with the second before it, and then a XOR with the one before
  // it. The IV is the ciphertext block before the first, then the plaintext block.
  ige(spec, plaintext) {
    const chain = Buffer.concat([Buffer.alloc(BLOCK), spec.iv.subarray(BLOCK), padded(plaintext)]);
    const blocks = Buffer.from(chain.subarray(2 * BLOCK));
    for (let i = 0; i < blocks.length; i++) blocks[i] ^= chain[i];
    const output = cbc({ ...spec, iv: spec.iv.subarray(0, BLOCK) }, blocks);
    for (let i = 0; i < output.length; i++) output[i] ^= chain[BLOCK + i];
    return output;
  },
  // CS1 is zero-padded CBC with the next to last block cut short.
  'cbc-cts'(spec, plaintext) {
    const blocks = cbc(spec, zeroPadded(plaintext, BLOCK));
    return Buffer.concat([blocks.subarray(0, plaintext.length - BLOCK), blocks.subarray(-BLOCK)]);
  },
  'wrap-inv': (spec, plaintext) => wrapInverse(spec, spec.iv, plaintext),
  'wrap-pad-inv'(spec, plaintext) {
    const header = Buffer.concat([spec.iv], SEMIBLOCK);
    header.writeUInt32BE(plaintext.length, 4);
    return wrapInverse(spec, header, zeroPadded(plaintext, SEMIBLOCK));
  },
  async siv({ key }, plaintext) {
    const tagFirst = (await loadNoble()).aessiv(key).encrypt(plaintext);
    return Buffer.concat([tagFirst.subarray(BLOCK), tagFirst.subarray(0, BLOCK)]);
  },
  'gcm-siv': async ({ key, iv }, plaintext) =>
    Buffer.from((await loadNoble()).gcmsiv(key, iv).encrypt(plaintext)),
};

/** @type {(spec: Bench.Spec, plaintext: Buffer, sectorSize: number) => Buffer} */
function sectorBySector({ name, key, iv }, plaintext, sectorSize) {
  const sectors = [];
  const tweak = Buffer.from(iv);
  for (let start = 0; start < plaintext.length; start += sectorSize) {
    const sector = plaintext.subarray(start, start + sectorSize);
    sectors.push(crypto.createCipheriv(name, key, tweak).update(sector));
    for (let i = 0; i < BLOCK; i++) if (tweak[i]++ < 0xff) break;
  }
  return Buffer.concat(sectors);
}

/**
 * A random message and what it must become. The tag follows the ciphertext, unless `reshape` moves it.
 * @type {(spec: Bench.Spec, params: Bench.Params, reshape?: (sealed: Buffer) => Buffer) =>
 *   Promise<{ input: Buffer, output: Buffer }>}
 */
async function createVector(spec, { direction, size, sectorSize }, reshape) {
  const plaintext = crypto.randomBytes(size);
  const sealed = sectorSize
    ? sectorBySector(spec, plaintext, sectorSize)
    : offers(crypto, spec)
      ? Buffer.concat(messageCall('encrypt', crypto, spec, plaintext)())
      : await SUBSTITUTES[spec.mode.name](spec, plaintext);
  const [input, output] = [plaintext, reshape?.(sealed) ?? sealed];
  return direction === 'encrypt' ? { input, output } : { input: output, output: input };
}

/** @param {Bench.Spec} spec */
const canCheck = (spec) => !spec.mode.name.endsWith('siv') || offers(crypto, spec) || hasNoble();

module.exports = { canCheck, createVector, hasNoble, loadNoble };
