'use strict';

const { blockFunction, chunksOf, padWithZeros } = require('./blocks');

/** The function W of NIST SP 800-38F. */
function wrapHalfBlocks(transform, header, data) {
  if (data.length === 8) return transform(Buffer.concat([header, data]));
  const halves = chunksOf(data, 8);
  let check = header;
  for (let step = 0; step < 6 * halves.length; step++) {
    const index = step % halves.length;
    const block = transform(Buffer.concat([check, halves[index]]));
    block.writeInt32BE(block.readInt32BE(4) ^ (step + 1), 4);
    check = block.subarray(0, 8);
    halves[index] = block.subarray(8);
  }
  return Buffer.concat([check, ...halves]);
}

function encryptWrap({ cipher, key, iv, plaintext }) {
  const transform = blockFunction(key, { inverse: cipher.mode.endsWith('-inv') });
  const header = Buffer.concat([iv], 8);
  if (cipher.mode.startsWith('wrap-pad')) header.writeUInt32BE(plaintext.length, 4);
  return { ciphertext: wrapHalfBlocks(transform, header, padWithZeros(plaintext, 8)) };
}

module.exports = { encryptWrap };
