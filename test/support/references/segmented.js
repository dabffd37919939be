'use strict';
// The segmented format on node:crypto alone.

const { createCipheriv, hkdfSync } = require('node:crypto');

const HEADER_BYTES = 40;
const TAG_BYTES = 16;

/** The whole stream that starts with `header`. */
function referenceStream(secret, header, plaintext, { aad = '', segmentSize = 1 << 20 } = {}) {
  const key = Buffer.from(hkdfSync('sha256', secret, header.subarray(1, 33), aad, 32));
  const parts = [header.subarray(0, HEADER_BYTES)];
  for (let index = 0, start = 0; index === 0 || start < plaintext.length; index++) {
    const end = start + segmentSize - TAG_BYTES - (index === 0 ? HEADER_BYTES : 0);
    const nonce = Buffer.concat([header.subarray(33, HEADER_BYTES), Buffer.alloc(5)]);
    nonce.writeUInt32BE(index, 7);
    nonce[11] = end >= plaintext.length ? 1 : 0;
    const cipher = createCipheriv('aes-256-gcm', key, nonce);
    parts.push(cipher.update(plaintext.subarray(start, end)), cipher.final(), cipher.getAuthTag());
    start = end;
  }
  return Buffer.concat(parts);
}

/** The plaintext that `count` full segments hold. */
const bytesInSegments = (count, segmentSize) => count * (segmentSize - TAG_BYTES) - HEADER_BYTES;

/** Empty, one byte, and on and beside the first three boundaries. */
function boundaryLengths(segmentSize) {
  const ends = [1, 2, 3].map((count) => bytesInSegments(count, segmentSize));
  return [...new Set([0, 1, ...ends.flatMap((end) => [end - 1, end, end + 1])])];
}

module.exports = { HEADER_BYTES, boundaryLengths, bytesInSegments, referenceStream };
