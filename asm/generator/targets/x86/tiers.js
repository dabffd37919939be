'use strict';
// The x86 tiers, and how each encodes its instructions.

/** @import { Target, Tier } from '../../types.js' */

/** @type {Record<string, Target['tiers'][string] & { encoding: 'sse' | 'vex' | 'evex' }>} */
const TIERS = {
  aesni: { lanes: 1, registers: 16, encoding: 'sse' },
  avx: { lanes: 1, registers: 16, encoding: 'vex' },
  vaes256: { lanes: 2, registers: 16, encoding: 'vex', narrowTier: 'avx' },
  vaes512: {
    lanes: 4,
    registers: 32,
    encoding: 'evex',
    narrowTier: 'avx',
    xorsThree: true,
    hasMasks: true,
  },
};

/** @param {Tier} tier */
const encodingOf = ({ name }) => TIERS[name].encoding;

module.exports = { TIERS, encodingOf };
