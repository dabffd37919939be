'use strict';

const crypto = require('node:crypto');

/** The bare block cipher, or its inverse, as a function of whole blocks. */
function blockFunction(key, { inverse = false } = {}) {
  const create = inverse ? crypto.createDecipheriv : crypto.createCipheriv;
  const ecb = create(`aes-${key.length * 8}-ecb`, key, null).setAutoPadding(false);
  return (blocks) => ecb.update(blocks);
}

function xor(left, right) {
  const result = Buffer.allocUnsafe(left.length);
  for (let index = 0; index < left.length; index++) result[index] = left[index] ^ right[index];
  return result;
}

function chunksOf(data, size) {
  const count = Math.ceil(data.length / size);
  return Array.from({ length: count }, (_, index) =>
    data.subarray(index * size, (index + 1) * size),
  );
}

/** Appends zeros up to a multiple of `size`. */
const padWithZeros = (data, size) => Buffer.concat([data], Math.ceil(data.length / size) * size);

module.exports = { blockFunction, chunksOf, padWithZeros, xor };
