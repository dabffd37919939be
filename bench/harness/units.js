'use strict';

const KiB = 2 ** 10;
const MiB = 2 ** 20;
const GiB = 2 ** 30;

/**
 * @param {string} text such as `64`, `64B`, `16k` or `1 MiB`
 * @returns {number} bytes, or NaN
 */
function parseSize(text) {
  const match = /^(\d+) ?(?:b|([kmg])(?:ib)?)?$/i.exec(text);
  if (!match) return NaN;
  const [, digits, prefix] = match;
  return Number(digits) * (prefix ? KiB ** ('kmg'.indexOf(prefix.toLowerCase()) + 1) : 1);
}

/** @param {number} bytes */
function formatSize(bytes) {
  for (const [name, unit] of Object.entries({ GiB, MiB, KiB })) {
    if (bytes >= unit && bytes % unit === 0) return `${bytes / unit} ${name}`;
  }
  return `${bytes} B`;
}

/**
 * Three significant digits, in the first unit that keeps the figure below 1000.
 * @param {number} value
 * @param {string[]} units each 1000 times the one before
 */
function formatScaled(value, units) {
  let index = 0;
  while (index < units.length - 1 && value >= 999.5 * 1000 ** index) index++;
  return `${(value / 1000 ** index).toPrecision(3)} ${units[index]}`;
}

/** @param {number} nanoseconds */
function formatTime(nanoseconds) {
  return formatScaled(nanoseconds, ['ns', 'µs', 'ms', 's']);
}

/**
 * Padded, so that the figures before it line up in a column.
 * @param {number | undefined} spread a share of the figure that it follows
 */
function formatSpread(spread) {
  return (spread === undefined ? '' : `±${Math.round(100 * spread)}%`).padStart(4);
}

/** @param {{ medianNs: number, spread?: number }} timing */
function formatTiming({ medianNs, spread }) {
  return `${formatTime(medianNs)} ${formatSpread(spread)}`;
}

/**
 * @param {number} bytes
 * @param {number} nanoseconds
 */
function formatThroughput(bytes, nanoseconds) {
  return formatScaled((bytes / nanoseconds) * 1e9, ['B/s', 'kB/s', 'MB/s', 'GB/s']);
}

/**
 * Rounds down, so that a near miss never reads as the target itself.
 * @param {number} ratio
 */
function formatRatio(ratio) {
  const decimals = ratio < 10 ? 2 : 1;
  return `${(Math.floor(ratio * 10 ** decimals) / 10 ** decimals).toFixed(decimals)}×`;
}

module.exports = {
  KiB,
  MiB,
  GiB,
  parseSize,
  formatSize,
  formatSpread,
  formatTime,
  formatTiming,
  formatThroughput,
  formatRatio,
};
