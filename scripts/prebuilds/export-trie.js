'use strict';
// zig's linker ignores a list of exports, and always exports two markers of its own. So the tree in
// which macOS looks up a library's exports is written anew.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { llvmObjdump } = require('../tools.js');
const { EXPORTS } = require('./mach-o.js');

/** All that the two names have in common. */
const PREFIX = '_n';

/**
 * Seven bits to a byte, the lowest first.
 * @param {number} number
 * @returns {number[]}
 */
const uleb128 = (number) =>
  number < 0x80 ? [number] : [0x80 | (number & 0x7f), ...uleb128(number >>> 7)];

/**
 * A node that exports nothing itself.
 * @param {string[]} labels
 * @param {number[]} offsets of the children; each fits a byte in so small a tree
 */
const branch = (labels, offsets) => [
  ...[0, labels.length],
  ...labels.flatMap((label, i) => [...Buffer.from(`${label}\0`), offsets[i]]),
];

/** @param {number} address */
function leaf(address) {
  const flagsAndAddress = [0, ...uleb128(address)];
  return [flagsAndAddress.length, ...flagsAndAddress, 0];
}

/** @param {number[]} addresses of EXPORTS */
function trieFor(addresses) {
  const [first, second] = addresses.map(leaf);
  const endings = EXPORTS.map((name) => name.slice(PREFIX.length));
  const forkAt = branch([PREFIX], [0]).length;
  const leavesAt = forkAt + branch(endings, [0, 0]).length;
  const fork = branch(endings, [leavesAt, leavesAt + first.length]);
  return Buffer.from([...branch([PREFIX], [forkAt]), ...fork, ...first, ...second]);
}

/**
 * The file must be signed again afterwards.
 * @param {string} file
 */
function keepOnlyEntryPoints(file) {
  const dump = llvmObjdump('--macho', '--private-headers', '--exports-trie', file);
  const numberIn = (/** @type {string} */ pattern) => Number(new RegExp(pattern).exec(dump)?.[1]);
  const addresses = EXPORTS.map((name) => numberIn(`(0x\\w+) +${name}\n`));
  const [start, size] = [numberIn('export_off (\\d+)'), numberIn('export_size (\\d+)')];
  assert.ok([...addresses, start, size].every(Number.isInteger), `${file} lacks an entry point`);
  const bytes = fs.readFileSync(file);
  const room = bytes.subarray(start, start + size);
  room.fill(0).set(trieFor(addresses));
  fs.writeFileSync(file, bytes);
}

module.exports = { keepOnlyEntryPoints };
