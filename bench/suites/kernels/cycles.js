'use strict';

const { DASH } = require('../../harness/table.js');

/** @typedef {import('../../harness/run.js').Result} Result */

const BLOCK = 16;

/** @param {string | number} bits */
const roundsOf = (bits) => Number(bits) / 32 + 6;

/**
 * CCM runs the cipher twice for each block.
 * @param {Result['params']} params
 */
const roundsPerByte = ({ mode, bits }) => (roundsOf(bits) * (mode === 'ccm' ? 2 : 1)) / BLOCK;

/**
 * @param {Result} result
 * @returns {number} NaN where the clock was not measured
 */
function cyclesPerByte({ timings, figures, bytes }) {
  return timings.aesni.bestNs / (figures?.cycleNs ?? NaN) / bytes;
}

/**
 * @param {number | undefined} value
 * @param {number} [decimals]
 */
const formatFigure = (value, decimals = 3) =>
  value === undefined || Number.isNaN(value) ? DASH : value.toFixed(decimals);

/** @param {Result} result */
function formatHardware({ figures }) {
  if (!figures?.cycleNs) return [];
  const { cycleNs, vectorBits, blockLatencyNs, vectorLatencyNs, vectorIntervalNs } = figures;
  const blockLatency =
    vectorBits > 128 ? `; 128-bit latency ${(blockLatencyNs / cycleNs).toFixed(2)}` : '';
  return [
    `Clock ${(1 / cycleNs).toFixed(2)} GHz. AES round on ${vectorBits} bits: ${(cycleNs / vectorIntervalNs).toFixed(2)} a cycle, ` +
      `latency ${(vectorLatencyNs / cycleNs).toFixed(2)} cycles${blockLatency}.`,
  ];
}

module.exports = { BLOCK, cyclesPerByte, formatFigure, formatHardware, roundsOf, roundsPerByte };
