'use strict';

const { grid } = require('../../../harness/grid.js');
const { formatLabelled } = require('../../../harness/table.js');
const { KiB } = require('../../../harness/units.js');
const { buildCrate } = require('../../../peers/build.js');
const { RING, racePeers, ratioCell, speedCell } = require('../native-peers.js');

/** @typedef {import('./index.js').Part} Part */

const FASTEST = 'fastest crate';
const DEFAULTS = {
  modes: ['gcm'],
  bits: [128, 256],
  directions: ['encrypt', 'decrypt'],
  sizes: [1500, 4 * KiB, 8 * KiB, 16 * KiB, 128 * KiB],
};

/** @type {import('../native-peers.js').NativePeer[]} */
const CRATES = [
  { name: 'aws-lc-rs', args: [] },
  { name: 'aws-lc-rs in place', args: ['in-place'] },
]
  .map(({ name, args }) => ({ ...RING, name, build: () => buildCrate('aws-lc', args) }))
  .concat(RING);

/** @type {Part['rows']} */
const rows = (options) =>
  grid(options, DEFAULTS)
    .map(({ row }) => row)
    .filter(({ params }) => RING.supports(params));

/**
 * With a crate missing, the fastest is unknown, and a target must not be met against the other.
 * @param {Record<string, number>} ratios
 */
const withFastest = (ratios) =>
  CRATES.every(({ name }) => name in ratios)
    ? { ...ratios, [FASTEST]: Math.min(...CRATES.map(({ name }) => ratios[name])) }
    : ratios;

/** @type {Part['measure']} */
const measure = async (chosen, timeMs) =>
  (await racePeers(CRATES, chosen, timeMs)).map((measured) => ({
    ...measured,
    ratios: withFastest(measured.ratios),
  }));

/** @type {Part['format']} */
const format = (results) => [
  formatLabelled(
    ['', 'size', 'aesni', ...CRATES.flatMap(({ name }) => [name, 'ratio']), 'to the fastest'],
    results.map((result) => [
      result.group,
      result.label,
      speedCell(result, 'aesni'),
      ...CRATES.flatMap(({ name }) => [speedCell(result, name), ratioCell(result, name)]),
      ratioCell(result, FASTEST),
    ]),
  ),
  'aws-lc-rs 1.20.0 writes to a second buffer, as aesni does, or works in place, as ring 0.17.14 must. Each call takes a',
  'nonce and makes or verifies the tag, with no JavaScript or N-API around it. Above 1, aesni is faster.',
];

module.exports = { title: 'GCM against Rust crates', rows, measure, format, withFastest };
