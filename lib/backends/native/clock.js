'use strict';
// The processors on which 512-bit code lowers the clock, and so slows the rest of the program.

const ICE_LAKE = [0x6a, 0x6c, 0x7d, 0x7e, 0x9d];
const TIGER_LAKE = [0x8c, 0x8d];

/**
 * @param {string} vendor from cpuid's leaf 0
 * @param {number} signature eax of cpuid's leaf 1
 */
function isSlowedBy512Bits(vendor, signature) {
  const family = (signature >> 8) & 0xf;
  const model = ((signature >> 12) & 0xf0) | ((signature >> 4) & 0xf);
  return vendor === 'GenuineIntel' && family === 6 && [...ICE_LAKE, ...TIGER_LAKE].includes(model);
}

module.exports = { isSlowedBy512Bits };
