'use strict';
const { PAGE_BLOCKS } = require('../layout.js');

/**
 * @param {string} name
 * @param {'enc' | 'dec'} direction
 * @returns {import('../types.js').Description}
 */
const ocb = (name, direction) => ({
  name,
  summary: 'OCB with the offsets table[i % 256] ^ pages[i / 256]. XORs the plaintext into hash.',
  shape: 'parallel',
  period: PAGE_BLOCKS,
  results: ['hash'],
  maskable: true,
  enter: (b) => ({ checksum: b.stateInFirstLane('hash') }),
  step(b, carried) {
    const firstKey = b.once('first key', () => b.xor(b.page(), b.key(0)));
    const lastKey = b.once('last key', () => b.xor(b.page(), b.lastKey));
    const rounds = b.middleRounds(direction, b.xor(b.input(), firstKey, b.table()));
    const output = b.lastRound(direction, rounds, [b.table()], lastKey);
    b.store(output);
    carried.checksum = b.xor(carried.checksum, direction === 'enc' ? b.input() : b.live(output));
  },
  leave: (b, carried) => b.setState('hash', b.sumLanes(carried.checksum)),
});

module.exports = [ocb('ocb_encrypt', 'enc'), ocb('ocb_decrypt', 'dec')];
