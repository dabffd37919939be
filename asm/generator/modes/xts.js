'use strict';
const { TWEAK_BLOCKS } = require('../layout.js');

/** @param {string} name @param {'enc' | 'dec'} direction @returns {import('../types.js').Description} */
const xts = (name, direction) => ({
  name,
  summary: 'XTS with the tweaks in table, a ring of 64. Each is multiplied by x^64 once it is used.',
  shape: 'parallel',
  period: TWEAK_BLOCKS,
  results: [],
  maskable: true,
  schedule: () => ({ batch: 4 }),
  step(b) {
    b.store(b.aes(direction, [b.input(), b.table()], [b.table()]));
    b.note = 'next tweak';
    const tweak = b.op('load', [b.table()]);
    const overflow = b.op('pclmulqdq', [tweak, b.constant('xts_polynomial')], { immediate: 0x01, round: b.rounds });
    b.store(b.xor(overflow, b.op('pslldq', [tweak], { immediate: 8 })), b.table());
  },
});

module.exports = [xts('xts_encrypt', 'enc'), xts('xts_decrypt', 'dec')];
