'use strict';
// XTS reads its tweaks from a ring, and replaces each with the one that is a ring's length further
// on.
const { BLOCK, LONG_TWEAK_BLOCKS, TWEAK_BLOCKS } = require('../layout.js');

/** @import { Description } from '../types.js' */

const COMMON = /** @type {const} */ ({
  shape: 'parallel',
  maskable: true,
  schedule: () => ({ batch: 4 }),
});

/**
 * A ring that is quick to fill, for short data units.
 * @param {string} name
 * @param {'enc' | 'dec'} direction
 * @returns {Description}
 */
const short = (name, direction) => ({
  ...COMMON,
  name,
  summary:
    'XTS with the tweaks in table, a ring of 64. Each is multiplied by x^64 once it is used.',
  period: TWEAK_BLOCKS,
  results: [],
  step(b) {
    b.store(b.aes(direction, [b.input(), b.table()], [b.table()]));
    b.note = 'next tweak';
    const tweak = b.op('load', [b.table()]);
    const overflow = b.op('pclmulqdq', [tweak, b.constant('xts_polynomial')], {
      immediate: 0x01,
      round: b.rounds,
    });
    b.store(b.xor(overflow, b.op('pslldq', [tweak], { immediate: 8 })), b.table());
  },
});

/**
 * A multiplication takes the AES unit's ports for as long as four rounds. But x^128 = x^7 + x^2 + x
 * + 1, so tweak i + 128 is the XOR of tweaks i + 7, i + 2, i + 1 and i.
 * @param {string} name
 * @param {'enc' | 'dec'} direction
 * @returns {Description}
 */
const long = (name, direction) => ({
  ...COMMON,
  name,
  summary:
    'XTS with the tweaks in table, a ring of 128 with room for 8 more. Each is replaced once it is used.',
  period: LONG_TWEAK_BLOCKS,
  overhang: 8,
  results: [],
  step(b) {
    // The last tweaks look past the ring's end, so its start is copied there in every turn.
    for (let block = 0; b.index === 0 && block < 8; block += b.lanes) {
      b.note = 'repeat the ring';
      b.store(b.ring(block), b.ring(LONG_TWEAK_BLOCKS + block));
    }
    b.note = '';
    const whitened = b.xor(b.input(), b.table(), b.key(0));
    const tweak = b.op('load', [b.table()]);
    b.store(b.lastRound(direction, b.middleRounds(direction, whitened), [tweak]));
    b.note = 'next tweak';
    const following = [1, 2, 7].map((ahead) => ({
      ...b.table(),
      offset: b.table().offset + BLOCK * ahead,
    }));
    b.store(b.op('pxor', [...following, tweak], { round: b.rounds }), b.table());
  },
});

module.exports = [
  short('xts_encrypt', 'enc'),
  short('xts_decrypt', 'dec'),
  long('xts_long_encrypt', 'enc'),
  long('xts_long_decrypt', 'dec'),
];
