'use strict';

const { grid } = require('../../../harness/grid.js');
const { DASH, formatLabelled } = require('../../../harness/table.js');
const { KiB, formatRatio } = require('../../../harness/units.js');
const { buildCpp } = require('../../../peers/build.js');
const { BLOCK } = require('../cycles.js');
const { RING, enterPrepared, racePeers, speedCell } = require('../native-peers.js');
const { enter } = require('../rounds.js');
const { ROUTES } = require('../routes.js');

/**
 * @typedef {import('./index.js').Part} Part
 * @typedef {import('../routes.js').Params} Params
 */

const IN_PLACE = 'aesni in place';
const DEFAULTS = {
  modes: ['gcm', 'ctr', 'cbc'],
  bits: [128, 256],
  directions: ['encrypt', 'decrypt'],
  sizes: [128 * KiB],
};

/** @type {import('../native-peers.js').NativePeer[]} */
const NATIVE_PEERS = [
  RING,
  {
    name: 'ipsec-mb',
    needs: 'a C++ compiler and libipsec-mb-dev',
    build: () => buildCpp('ipsec_mb', ['IPSec_MB']),
    // Its CBC encryption is made for many messages at once, so a single one would wrong it.
    supports: ({ mode, direction }) =>
      mode === 'gcm' || mode === 'ctr' || (mode === 'cbc' && direction === 'decrypt'),
  },
];

/** @type {Part['rows']} */
const rows = (options) =>
  grid(options, DEFAULTS)
    .filter(
      ({ row, size }) =>
        size % BLOCK === 0 && NATIVE_PEERS.some(({ supports }) => supports(row.params)),
    )
    .map(({ row }) => row);

/** @param {Params} params */
const enterOurs = async (params) => [
  ...(await enterPrepared(params)),
  ...(params.mode === 'gcm' ? [await enter(await ROUTES.inPlace(IN_PLACE, params))] : []),
];

/** @type {Part['measure']} */
const measure = (chosen, timeMs) => racePeers(NATIVE_PEERS, chosen, timeMs, enterOurs);

/** @type {Part['format']} */
const format = (results) => [
  formatLabelled(
    ['', 'size', 'aesni', 'in place', 'ring', 'ratio', 'in place', 'ipsec-mb', 'ratio'],
    results.map((result) => {
      const { group, label, timings } = result;
      /** @param {string} name */
      const speed = (name) => speedCell(result, name);
      /** @type {(ours: string, peer: string) => string} */
      const ratio = (ours, peer) =>
        peer in timings ? formatRatio(timings[peer].bestNs / timings[ours].bestNs) : DASH;
      return [
        group,
        label,
        speed('aesni'),
        speed(IN_PLACE),
        speed('ring'),
        ratio('aesni', 'ring'),
        ratio(IN_PLACE, 'ring'),
        speed('ipsec-mb'),
        ratio('aesni', 'ipsec-mb'),
      ];
    }),
  ),
  'The crate ring 0.17.14 works in place; the installed libipsec-mb writes to a second buffer. Above 1, aesni is faster.',
  'Each runs in its own process, in turn with aesni, and times itself with no JavaScript or N-API around its calls.',
];

module.exports = { title: 'Against native libraries', rows, measure, format };
