'use strict';
// A progress bar on the terminal, for work that lasts long enough to need one.
const tty = require('node:tty');

const REFRESH_MS = 200;

/** @param {number} bytes */
function formatBytes(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${(bytes / 1024 ** power).toFixed(power > 0 ? 1 : 0)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

/** @param {number} seconds */
function formatTime(seconds) {
  const whole = Math.ceil(seconds);
  const twoDigits = (/** @type {number} */ part) => String(part % 60).padStart(2, '0');
  const minutes = Math.floor(whole / 60);
  const start = whole >= 3600 ? `${Math.floor(whole / 3600)}:${twoDigits(minutes)}` : minutes;
  return `${start}:${twoDigits(whole)}`;
}

/**
 * @param {number} done
 * @param {number | undefined} total
 * @param {number} seconds
 * @param {number} columns
 */
function progressLine(done, total, seconds, columns) {
  const rate = `${formatBytes(done / seconds)}/s`;
  if (!total || done === 0) return `${formatBytes(done)}  ${rate}`.slice(0, columns - 1);
  const share = Math.min(1, done / total);
  const percent = String(Math.floor(100 * share)).padStart(3);
  const text = `${percent}%  ${formatBytes(done)} of ${formatBytes(total)}  ${rate}  ${formatTime(seconds * (1 / share - 1))} left`;
  const width = Math.min(30, columns - 60);
  const bar = width < 10 ? '' : `[${'#'.repeat(Math.round(width * share)).padEnd(width, '-')}] `;
  return `${bar}${text}`.slice(0, columns - 1);
}

/**
 * @param {import('./input.js').Input} input
 * @param {{ isTerminal: boolean, isPipe: boolean }} output
 * @returns {(() => void) | undefined} removes the bar, if there is a place for one
 */
function showProgress({ reader, stats }, output) {
  // A program's standard error is the user's, and the bar would erase its lines and prompts.
  if (!tty.isatty(2) || output.isTerminal || !stats || stats.isCharacterDevice()) return undefined;
  const size = stats.isFile() ? Number(stats.size) : undefined;
  const started = performance.now();
  let shown = false;
  /** @type {number | undefined} */
  let lastRead;
  const timer = setInterval(() => {
    const hasMoved = reader.bytesRead > (lastRead ?? Infinity);
    lastRead = reader.bytesRead;
    // The pipe's reader may have stopped to ask for a passphrase, and the bar would erase its prompt.
    if (output.isPipe && !hasMoved) return;
    shown = true;
    const seconds = (performance.now() - started) / 1000;
    const line = progressLine(reader.bytesRead, size, seconds, process.stderr.columns || 80);
    process.stderr.write(`\r${line}\x1b[K`);
  }, REFRESH_MS);
  return () => {
    clearInterval(timer);
    if (shown) process.stderr.write('\r\x1b[K');
  };
}

module.exports = { progressLine, showProgress };
