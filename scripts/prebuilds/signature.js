'use strict';
// Checks a Mach-O file's ad hoc signature. macOS kills a process that touches a page whose hash is
// wrong, so no fallback could catch that. The numbers in a signature are big-endian.
const { createHash } = require('node:crypto');

const SIGNATURE_MAGIC = 0xfade0cc0;
const DIRECTORY_MAGIC = 0xfade0c02;
const AD_HOC = 0x2;
const SHA256 = { type: 2, bytes: 32 };

/** @param {Buffer} blob a code directory, and whatever follows it */
const readDirectory = (blob) => ({
  magic: blob.readUInt32BE(0),
  length: blob.readUInt32BE(4),
  flags: blob.readUInt32BE(12),
  hashesAt: blob.readUInt32BE(16),
  specialHashes: blob.readUInt32BE(24),
  pages: blob.readUInt32BE(28),
  signedBytes: blob.readUInt32BE(32),
  hashBytes: blob[36],
  hashType: blob[37],
  pageBytes: 2 ** blob[39],
});

/**
 * @param {Buffer} file
 * @param {number} start where the load command says that the signature is
 * @param {number} size
 * @returns {string[]} what is wrong
 */
function signatureProblems(file, start, size) {
  if (start % 16 !== 0 || start + size !== file.length)
    return ['the signature is not aligned at the end of the file'];
  const signature = file.subarray(start);
  const [magic, length, blobs, firstType, firstAt] = [0, 4, 8, 12, 16].map((offset) =>
    signature.readUInt32BE(offset),
  );
  if (magic !== SIGNATURE_MAGIC || length > size || blobs !== 1 || firstType !== 0)
    return ['the signature is not one code directory'];

  const blob = signature.subarray(firstAt, length);
  const directory = readDirectory(blob);
  const { hashesAt, pages, pageBytes } = directory;
  if (directory.magic !== DIRECTORY_MAGIC || directory.length > blob.length)
    return ['the signature is not one code directory'];
  if (!(directory.flags & AD_HOC) || directory.specialHashes !== 0)
    return ['the signature is not ad hoc'];
  if (directory.hashType !== SHA256.type || directory.hashBytes !== SHA256.bytes)
    return ['the signature does not use SHA-256'];
  if (![4096, 16384].includes(pageBytes)) return [`the signature has pages of ${pageBytes} bytes`];
  if (directory.signedBytes !== start || pages !== Math.ceil(start / pageBytes))
    return ['the signature does not cover all that comes before it'];

  const signed = file.subarray(0, start);
  const hashes = blob.subarray(hashesAt, directory.length);
  /** @type {(bytes: Buffer, index: number, each: number) => Buffer} */
  const nth = (bytes, index, each) => bytes.subarray(index * each, (index + 1) * each);
  return Array.from({ length: pages }, (_, page) => page)
    .filter((page) => {
      const hash = createHash('sha256').update(nth(signed, page, pageBytes));
      return !hash.digest().equals(nth(hashes, page, SHA256.bytes));
    })
    .map((page) => `page ${page} does not match its hash in the signature`);
}

module.exports = { signatureProblems };
