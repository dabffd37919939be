'use strict';

const os = require('node:os');
const { groupBy } = require('../../../harness/group-by.js');
const { grid } = require('../../../harness/grid.js');
const { formatLabelled } = require('../../../harness/table.js');
const { KiB } = require('../../../harness/units.js');
const { BLOCK, cyclesPerByte, formatFigure } = require('../cycles.js');
const { raceWithProbe } = require('../hardware.js');
const { OWN_PROGRAM, enterProcesses } = require('../own-process.js');
const { INTEL } = require('../published.js');
const { withResidents } = require('../resident.js');

/** @typedef {import('./index.js').Part} Part */

const LARGE = 32 * KiB;
const THREADS = [1, 2, 4, 6, 12];
// Long enough that the moment between waking one process and the next hardly counts.
const PARALLEL_ROUND_MS = 4;
const DEFAULTS = {
  modes: ['cbc'],
  bits: [128, 192, 256],
  directions: ['encrypt', 'decrypt'],
  sizes: [LARGE, 16, 64, 128, 256, 512],
};

/** @type {Part['rows']} */
const rows = (options) =>
  grid(options, DEFAULTS)
    .filter(({ spec, size }) => spec.mode.name === 'cbc' && size % BLOCK === 0)
    .flatMap(({ row, size }) =>
      THREADS.filter((threads) => threads <= (size === LARGE ? os.availableParallelism() : 1)).map(
        (threads) => ({
          ...row,
          label:
            size === LARGE ? `${row.label}, ${threads} thread${threads > 1 ? 's' : ''}` : row.label,
          params: { ...row.params, threads },
          bytes: threads * size,
        }),
      ),
    );

/** @type {Part['measure']} */
const measure = (chosen, timeMs) =>
  withResidents(async (start) => {
    const most = Math.max(...chosen.map(({ params }) => Number(params.threads)));
    const residents = Array.from({ length: most }, () => start('aesni', OWN_PROGRAM));
    const entrants = [];
    for (const { params } of chosen) {
      const entrant = await enterProcesses(
        residents.slice(0, Number(params.threads)),
        'freshKey',
        params,
      );
      entrants.push([params.threads === 1 ? entrant : { ...entrant, roundMs: PARALLEL_ROUND_MS }]);
    }
    return raceWithProbe(entrants, timeMs);
  });

/** @type {Part['format']} */
const format = (results) => {
  const keySizes = [...new Set(results.map(({ params }) => params.bits))];
  const lines = groupBy(results, ({ params, label }) => `${params.direction}, ${label}`);
  return [
    formatLabelled(
      ['CBC, cycles/byte', ...keySizes.flatMap((bits) => [`AES-${bits}`, 'paper'])],
      [...lines].map(([label, line]) => [
        label,
        ...line.flatMap((result) => {
          const { direction, size, threads, bits } = result.params;
          return [
            formatFigure(cyclesPerByte(result)),
            formatFigure(INTEL[`${direction} ${size} ${threads}`]?.[bits], 2),
          ];
        }),
      ]),
    ),
    'Paper: Akdemir et al., "Breakthrough AES Performance with Intel AES New Instructions" (Intel, 2010), Table 2, on a',
    'Core i7-980X; its 12 threads ran on 6 cores. Of its small-buffer curves, the text gives figures for 64 B only.',
    'Both include key expansion. Ours is createKey + call + destroy, so JavaScript and N-API overhead is in it too, and is',
    'most of a short message. Each thread has its own messages; ours are processes that run their rounds together.',
  ];
};

module.exports = { title: "Beside Intel's paper", rows, measure, format };
