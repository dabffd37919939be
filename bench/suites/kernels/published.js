'use strict';

// Published cycles a byte, as printed.

/** @typedef {Record<string, Record<string, number | undefined> | undefined>} Figures */

/**
 * Akdemir et al., "Breakthrough AES Performance with Intel AES New Instructions", 2010: Table 2 and
 * the text below it.
 * @type {Figures} by direction, size and threads; then by key size
 */
const INTEL = {
  'encrypt 32768 1': { 128: 4.2, 192: 4.95, 256: 5.7 },
  'encrypt 32768 2': { 128: 2.11, 192: 2.48, 256: 2.86 },
  'encrypt 32768 4': { 128: 1.06, 192: 1.25, 256: 1.44 },
  'encrypt 32768 6': { 128: 0.72, 192: 0.84, 256: 0.97 },
  'encrypt 32768 12': { 128: 0.36, 192: 0.43, 256: 0.49 },
  'decrypt 32768 1': { 128: 1.3, 192: 1.56, 256: 1.8 },
  'decrypt 32768 2': { 128: 0.67, 192: 0.8, 256: 0.91 },
  'decrypt 32768 4': { 128: 0.35, 192: 0.41, 256: 0.47 },
  'decrypt 32768 6': { 128: 0.25, 192: 0.29, 256: 0.33 },
  'decrypt 32768 12': { 128: 0.24, 192: 0.28, 256: 0.32 },
  'encrypt 64 1': { 128: 5.31 },
  'decrypt 64 1': { 128: 4.0 },
};

/** @param {number[]} cycles */
const byKeyAndSize = (...cycles) => ({
  '128 1024': cycles[0],
  '128 32768': cycles[1],
  '256 1024': cycles[2],
  '256 32768': cycles[3],
});

/**
 * Raymond Manley, "Program Generation for Intel AES New Instructions", 2011: Table 6.6.
 * @type {Figures} by mode and streams; then by key size and message size
 */
const THESIS = {
  'ctr 1': byKeyAndSize(1.371, 1.258, 1.875, 1.756),
  'ecb 1': byKeyAndSize(1.363, 1.258, 1.867, 1.759),
  'cbc 1': byKeyAndSize(3.851, 3.753, 5.351, 5.253),
  'cbc 2': byKeyAndSize(1.933, 1.877, 2.683, 2.627),
  'cbc 3': byKeyAndSize(1.282, 1.262, 1.791, 1.762),
  'cbc 4': byKeyAndSize(1.288, 1.256, 1.783, 1.752),
  'cbc 5': byKeyAndSize(1.288, 1.27, 1.784, 1.757),
  'pcbc 1': byKeyAndSize(3.851, 3.76, 5.351, 5.264),
  'pcbc 2': byKeyAndSize(1.933, 1.877, 2.684, 2.627),
  'pcbc 3': byKeyAndSize(1.293, 1.261, 1.796, 1.764),
  'pcbc 4': byKeyAndSize(1.286, 1.256, 1.822, 1.787),
  'pcbc 5': byKeyAndSize(1.3, 1.297, 1.846, 1.826),
  'cfb 1': byKeyAndSize(3.851, 3.753, 5.351, 5.264),
  'cfb 2': byKeyAndSize(1.928, 1.877, 2.68, 2.627),
  'cfb 3': byKeyAndSize(1.293, 1.26, 1.796, 1.762),
  'cfb 4': byKeyAndSize(1.287, 1.254, 1.808, 1.772),
  'cfb 5': byKeyAndSize(1.284, 1.26, 1.784, 1.762),
  'ofb 1': byKeyAndSize(3.851, 3.76, 5.531, 5.265),
  'ofb 2': byKeyAndSize(1.93, 1.877, 2.68, 2.627),
  'ofb 3': byKeyAndSize(1.294, 1.258, 1.8, 1.763),
  'ofb 4': byKeyAndSize(1.293, 1.261, 1.824, 1.792),
  'ofb 5': byKeyAndSize(1.312, 1.299, 1.784, 1.787),
  'gcm 1': byKeyAndSize(3.964, 3.627, 4.543, 4.037),
  'ccm 1': byKeyAndSize(3.867, 3.754, 5.378, 5.272),
};

module.exports = { INTEL, THESIS };
