'use strict';

/** @param {string} name @param {'enc' | 'dec'} direction @returns {import('../types.js').Description} */
const ecb = (name, direction) => ({
  name,
  summary: `ECB: out[i] = ${direction === 'enc' ? 'E' : 'D'}(in[i]).`,
  shape: 'parallel',
  results: [],
  maskable: true,
  step(b) {
    b.store(b.aes(direction, [b.input()]));
  },
});

module.exports = [ecb('ecb_encrypt', 'enc'), ecb('ecb_decrypt', 'dec')];
