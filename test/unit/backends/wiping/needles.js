'use strict';

// Every 16-byte secret that the addon may derive from a key, worked out without it.

const { blockFunction } = require('../../../support/references/blocks');

const twice = (byte) => ((byte << 1) ^ (byte & 0x80 ? 0x1b : 0)) & 0xff;
const times = (byte, factor) =>
  factor === 0 ? 0 : (factor & 1 ? byte : 0) ^ times(twice(byte), factor >> 1);
const xor = (left, right) => left.map((byte, index) => byte ^ right[index]);
const count = (length) => [...Array(length).keys()];

const SBOX = count(256).map((byte) => {
  const inverse = count(256).find((other) => times(byte, other) === 1) ?? 0;
  return count(5).reduce((sum, shift) => sum ^ (((inverse * 0x101) >> (8 - shift)) & 0xff), 0x63);
});

const mixColumns = (state, factors) =>
  state.map((_, at) =>
    factors.reduce(
      (sum, factor, row) => sum ^ times(state[(at & 12) | ((at + row) & 3)], factor),
      0,
    ),
  );

const round = (state, key) =>
  xor(
    mixColumns(
      state.map((_, at) => SBOX[state[(at + 4 * (at & 3)) & 15]]),
      [2, 3, 1, 1],
    ),
    key,
  );

function roundKeys(key) {
  const bytes = [...key];
  for (let constant = 1; bytes.length < 4 * key.length + 112;) {
    let word = bytes.slice(-4);
    const place = bytes.length % key.length;
    if (place === 0 || (key.length === 32 && place === 16)) word = word.map((byte) => SBOX[byte]);
    if (place === 0) {
      word = [word[1] ^ constant, word[2], word[3], word[0]];
      constant = twice(constant);
    }
    bytes.push(...xor(word, bytes.slice(-key.length)));
  }
  return count(bytes.length / 16).map((index) =>
    Buffer.from(bytes.slice(16 * index, 16 * index + 16)),
  );
}

const reversed = (block) => Buffer.from(block).reverse();
const toInteger = (block) => BigInt(`0x${block.toString('hex')}`);
const toBlock = (integer) => Buffer.from(integer.toString(16).padStart(32, '0'), 'hex');
const double = (integer, modulus) => (integer << 1n) ^ (integer >> 127n ? modulus : 0n);
const POLYVAL = (0x1c2n << 120n) | 1n;

/** The powers in POLYVAL's field, which GCM uses too, and the XOR of each one's halves. */
function hashPowers(hashKey) {
  const blocks = [];
  for (let power = hashKey; blocks.length < 64;) {
    const block = reversed(toBlock(power));
    blocks.push(block, xor(block, Buffer.concat([block.subarray(8), block.subarray(0, 8)])));
    let product = 0n;
    for (let bit = 0n; bit < 128n; bit++) {
      if ((power >> bit) & 1n) product ^= hashKey;
      product = (product & 1n ? product ^ POLYVAL : product) >> 1n;
    }
    power = product;
  }
  return blocks;
}

/** The subkeys of CMAC and the L values of OCB, in both byte orders. */
function doubles(key) {
  const values = [toInteger(blockFunction(key)(Buffer.alloc(16)))];
  while (values.length < 16) values.push(double(values.at(-1), (1n << 128n) | 0x87n));
  return values.map(toBlock).flatMap((block) => [block, reversed(block)]);
}

/**
 * Samples of the state after two rounds, in each page where a thread may start. The counter starts
 * near zero.
 */
function counterRows(key, iv) {
  const [first, second, third] = roundKeys(key);
  return count(16).flatMap((piece) =>
    [0, 85, 170, 255].map((row) => {
      const counter = Buffer.concat([iv.subarray(0, 12)], 16);
      counter.writeUInt32BE(4096 * piece + row, 12);
      return round(round(xor(counter, first), second), third);
    }),
  );
}

/** Every tweak of a short data unit, and two of each ring's worth in a long one. */
function tweaks(key, iv) {
  const blocks = [];
  let tweak = toInteger(reversed(blockFunction(key)(iv)));
  for (let index = 0; index < 40_000; index++) {
    if (index < 256 || index % 64 === 0) blocks.push(reversed(toBlock(tweak)));
    tweak = double(tweak, (1n << 128n) | 0x87n);
  }
  return blocks;
}

/** The first two and last two tweaks of each sector. The number must not carry out of 64 bits. */
function sectorTweaks(secret, iv, sectorSize, sectors) {
  const encrypt = blockFunction(secret.subarray(secret.length / 2));
  return count(sectors).flatMap((sector) => {
    const number = Buffer.from(iv);
    number.writeBigUInt64LE(iv.readBigUInt64LE() + BigInt(sector));
    const values = [toInteger(reversed(encrypt(number)))];
    while (values.length <= sectorSize / 16)
      values.push(double(values.at(-1), (1n << 128n) | 0x87n));
    return [...values.slice(0, 2), ...values.slice(-2)].map((value) => reversed(toBlock(value)));
  });
}

/** The mask of GCM's tag, which with the tag gives away the hash, and the key stream after it. */
function gcmMasks(key, iv, length) {
  const encrypt = blockFunction(key);
  return count(2 + (length >> 4)).map((index) => {
    const counter = Buffer.concat([iv], 16);
    counter.writeUInt32BE(1 + index, 12);
    return encrypt(counter);
  });
}

function gcmSivKeys(key, iv) {
  const derived = Buffer.concat(
    count(2 + key.length / 8).map((index) =>
      blockFunction(key)(Buffer.concat([Buffer.from([index, 0, 0, 0]), iv])).subarray(0, 8),
    ),
  );
  return {
    'derived key': roundKeys(derived.subarray(16)),
    'hash key': hashPowers(toInteger(reversed(derived.subarray(0, 16)))),
  };
}

/** @returns lists of blocks, by kind */
function needlesFor({ mode, keysPerSecret }, secret, iv) {
  const keys =
    keysPerSecret === 2
      ? [secret.subarray(0, secret.length / 2), secret.subarray(secret.length / 2)]
      : [secret];
  const [key] = keys;
  const zero = blockFunction(key)(Buffer.alloc(16));
  return {
    'round key': keys.flatMap(roundKeys),
    'inverse round key': keys.flatMap((each) =>
      roundKeys(each)
        .slice(1, -1)
        .map((block) => mixColumns(block, [14, 11, 13, 9])),
    ),
    ...(['ocb', 'siv', 'cmac'].includes(mode) && { subkey: doubles(key) }),
    ...(['ctr', 'gcm'].includes(mode) && { 'counter row': counterRows(key, iv) }),
    ...(mode === 'gcm' && {
      'hash key': [zero, reversed(zero), ...hashPowers(double(toInteger(zero), POLYVAL))],
    }),
    ...(mode === 'xts' && { tweak: tweaks(keys[1], iv) }),
    ...(mode === 'gcm-siv' && gcmSivKeys(key, iv)),
  };
}

module.exports = { gcmMasks, needlesFor, sectorTweaks };
