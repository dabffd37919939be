'use strict';

const { groupBy } = require('../../../harness/group-by.js');
const { grid } = require('../../../harness/grid.js');
const { formatLabelled } = require('../../../harness/table.js');
const { KiB } = require('../../../harness/units.js');
const { BLOCK, cyclesPerByte, formatFigure, roundsPerByte } = require('../cycles.js');
const { raceWithProbe } = require('../hardware.js');
const { THESIS } = require('../published.js');
const { enter } = require('../rounds.js');
const { ROUTES } = require('../routes.js');

/** @typedef {import('./index.js').Part} Part */

const STREAMS = [1, 2, 3, 4, 5, 6, 7, 8];
const DEFAULTS = {
  modes: ['ctr', 'ecb', 'cbc', 'pcbc', 'cfb', 'ofb', 'gcm', 'ccm'],
  bits: [128, 256],
  directions: ['encrypt'],
  sizes: [KiB, 32 * KiB],
};
const PARALLEL_MODES = ['ctr', 'ecb', 'gcm'];

/** @type {Part['rows']} */
const rows = (options) =>
  grid(options, DEFAULTS)
    .filter(
      ({ spec, direction, size }) =>
        DEFAULTS.modes.includes(spec.mode.name) && direction === 'encrypt' && size % BLOCK === 0,
    )
    .flatMap(({ spec, row, size }) =>
      (PARALLEL_MODES.includes(spec.mode.name) ? [1] : STREAMS).map((streams) => ({
        ...row,
        params: { ...row.params, streams },
        bytes: streams * size,
      })),
    );

/** @type {Part['measure']} */
const measure = async (chosen, timeMs) => {
  const entrants = [];
  for (const { params } of chosen)
    entrants.push([await enter(await ROUTES.batch('aesni', params))]);
  return raceWithProbe(entrants, timeMs);
};

/** @param {import('../../../harness/run.js').Result} result */
function formatFigures(result) {
  const { mode, streams, bits, size } = result.params;
  const both = [cyclesPerByte(result), THESIS[`${mode} ${streams}`]?.[`${bits} ${size}`] ?? NaN];
  return [...both, ...both.map((cycles) => cycles / roundsPerByte(result.params))].map((cycles) =>
    formatFigure(cycles),
  );
}

/** @type {Part['format']} */
const format = (results) => {
  const sizes = [...new Set(results.map(({ label }) => label))];
  const lines = groupBy(
    results,
    ({ params }) => `aes-${params.bits}-${params.mode} × ${params.streams}`,
  );
  return [
    formatLabelled(
      ['streams', ...sizes.flatMap((size) => [`${size}: c/byte`, 'thesis', 'c/round', 'thesis'])],
      [...lines].map(([label, line]) => [label, ...line.flatMap(formatFigures)]),
    ),
    'Thesis: Raymond Manley, "Program Generation for Intel AES New Instructions" (2011), Table 6.6, on a Core i5 650: medians',
    'of the kernel alone, up to 5 streams. Shown are its plain CTR and its "GCM 4x"; its best CTR with cached rounds took',
    '1.165 (AES-128) and 1.622 (AES-256) cycles a byte on 4080 B. Ours is one encryptMany call, with its JavaScript and',
    'N-API overhead; each stream has a prepared key of its own.',
  ];
};

module.exports = { title: "Beside Manley's thesis", rows, measure, format };
