'use strict';

const { grid } = require('../../../harness/grid.js');
const { formatLabelled } = require('../../../harness/table.js');
const { KiB } = require('../../../harness/units.js');
const { OPENSSL_VERSION, buildOpenssl } = require('../../../peers/build.js');
const { BLOCK } = require('../cycles.js');
const { racePeers, ratioCell, speedCell } = require('../native-peers.js');

/** @typedef {import('./index.js').Part} Part */

const LONG = 128 * KiB;
/** @type {Record<string, number[]>} */
const SIZES = {
  gcm: [1500, 16 * KiB, LONG],
  xts: [512, 4 * KiB, LONG],
  ctr: [LONG],
  ecb: [LONG],
  cbc: [LONG],
  ocb: [LONG],
};
const DEFAULTS = { bits: [128, 256], directions: ['encrypt', 'decrypt'] };

/** @type {import('../native-peers.js').NativePeer} */
const OPENSSL = {
  name: `OpenSSL ${OPENSSL_VERSION}`,
  needs: 'a C++ compiler, and micromamba to fetch it from conda-forge',
  build: buildOpenssl,
  supports: () => true,
};

/** @type {Part['rows']} */
const rows = (options) =>
  (options.modes ?? Object.keys(SIZES))
    .filter((mode) => mode in SIZES)
    .flatMap((mode) =>
      grid({ ...options, modes: [mode] }, { ...DEFAULTS, modes: [mode], sizes: SIZES[mode] }),
    )
    .filter(({ spec, size }) => !spec.mode.padded || size % BLOCK === 0)
    .map(({ row }) => row);

/** @type {Part['measure']} */
const measure = (chosen, timeMs) => racePeers([OPENSSL], chosen, timeMs);

/** @type {Part['format']} */
const format = (results) => [
  formatLabelled(
    ['', 'size', 'aesni', OPENSSL.name, 'ratio'],
    results.map((result) => [
      result.group,
      result.label,
      speedCell(result, 'aesni'),
      speedCell(result, OPENSSL.name),
      ratioCell(result, OPENSSL.name),
    ]),
  ),
  "conda-forge's build, through EVP with a prepared key and a second buffer. Each call sets the IV or the sector's tweak,",
  'and makes or verifies any tag, with no JavaScript or N-API around it. Above 1, aesni is faster.',
];

module.exports = { title: `Against ${OPENSSL.name}`, rows, measure, format };
