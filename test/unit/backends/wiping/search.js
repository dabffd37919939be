'use strict';

// Searches the writable memory of a child of this process, through Linux's /proc.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');

const PAGE =
  process.platform === 'linux' && process.arch === 'arm64'
    ? Number(execFileSync('getconf', ['PAGESIZE'], { encoding: 'utf8' }))
    : 4096;
// An emulator's own memory holds the registers of the program, and its copies of them.
const [LOWEST, HIGHEST] = process.env.TEST_SEARCHED_ADDRESSES?.split('-').map(Number) ?? [
  0,
  Infinity,
];
const chunk = Buffer.alloc(1 << 20);
const words = new Int32Array(chunk.buffer);
const FILTER_MASK = (1 << 18) - 1;

/** The runs of pages that are in memory or in swap. The others were never written. */
function* writtenRuns(pid) {
  const pagemap = fs.openSync(`/proc/${pid}/pagemap`);
  try {
    for (const [, from, to, name] of fs
      .readFileSync(`/proc/${pid}/maps`, 'utf8')
      .matchAll(/^(\w+)-(\w+) rw\S+ \S+ \S+ \S+ *(.*)$/gm)) {
      const [start, end] = [parseInt(from, 16), parseInt(to, 16)];
      if (end <= LOWEST || start >= HIGHEST) continue;
      const entries = Buffer.alloc(((end - start) / PAGE) * 8);
      fs.readSync(pagemap, entries, 0, entries.length, (start / PAGE) * 8);
      const isWritten = (address) =>
        address < end && entries[((address - start) / PAGE) * 8 + 7] >= 0x40;
      for (let address = start; address < end; address += PAGE) {
        const first = address;
        while (isWritten(address)) address += PAGE;
        if (address > first) yield { start: first, end: address, name: name || 'anonymous memory' };
      }
    }
  } finally {
    fs.closeSync(pagemap);
  }
}

/**
 * What gives a block away: either half, in either byte order, as a saved register would hold it, or
 * the whole at any alignment. Each has the `offset` in it of a word that lies at a multiple of 8.
 */
function tracesOf(block) {
  const halves = [block.subarray(0, 8), block.subarray(8)];
  const words = halves.flatMap((half) => [half, Buffer.from(half).reverse()]);
  return [
    ...words.map((bytes) => ({ bytes, offset: 0 })),
    ...[1, 2, 3, 4, 5, 6, 7].map((offset) => ({ bytes: block, offset })),
  ];
}

/** Gives a function from a process id to what was found. */
function createSearch(needles) {
  const filter = new Uint8Array(FILTER_MASK + 1);
  const byWord = new Map();
  for (const [kind, blocks] of Object.entries(needles)) {
    blocks.forEach((block, index) => {
      for (const { bytes, offset } of tracesOf(block)) {
        const word = bytes.readInt32LE(offset);
        filter[word & FILTER_MASK] = 1;
        byWord.set(word, [...(byWord.get(word) ?? []), { kind, index, bytes, offset }]);
      }
    });
  }
  return (pid) => {
    const found = [];
    const memory = fs.openSync(`/proc/${pid}/mem`);
    for (const { start, end, name } of writtenRuns(pid)) {
      // Chunks overlap, so that no needle is cut in two.
      for (let address = start; address < end; address += chunk.length - 16) {
        const length = readIfMapped(memory, address, Math.min(chunk.length, end - address));
        for (const at of candidates(filter, length)) {
          for (const { kind, index, bytes, offset } of byWord.get(words[at / 4]) ?? []) {
            const there = chunk.subarray(at - offset, Math.min(length, at - offset + bytes.length));
            if (bytes.equals(there))
              found.push({
                kind,
                index,
                where: `${name} at ${(address + at - offset).toString(16)}`,
              });
          }
        }
      }
    }
    fs.closeSync(memory);
    return found;
  };
}

function candidates(filter, length) {
  const places = [];
  for (let index = 0; index < length >> 2; index += 2) {
    if (words[index] !== 0 && filter[words[index] & FILTER_MASK] === 1) places.push(4 * index);
  }
  return places;
}

/** The child's collector may unmap pages at any time. */
function readIfMapped(memory, address, length) {
  try {
    return fs.readSync(memory, chunk, 0, length, address);
  } catch (error) {
    if (error.code !== 'EIO') throw error;
    return 0;
  }
}

module.exports = { createSearch };
