'use strict';

const { blockFunction, chunksOf, xor } = require('./blocks');

function encryptPcbc({ key, iv, plaintext, padding = true }) {
  const encryptBlock = blockFunction(key);
  const padBytes = padding ? 16 - (plaintext.length % 16) : 0;
  let chain = iv;
  const blocks = chunksOf(Buffer.concat([plaintext, Buffer.alloc(padBytes, padBytes)]), 16).map(
    (block) => {
      const encrypted = encryptBlock(xor(block, chain));
      chain = xor(block, encrypted);
      return encrypted;
    },
  );
  return { ciphertext: Buffer.concat(blocks) };
}

module.exports = { encryptPcbc };
