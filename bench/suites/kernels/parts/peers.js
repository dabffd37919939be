'use strict';

const { createVector } = require('../../ciphers/contenders.js');
const { grid } = require('../../../harness/grid.js');
const { WrongOutputError } = require('../../../harness/measure.js');
const { DASH, formatLabelled } = require('../../../harness/table.js');
const { KiB, formatRatio, formatThroughput } = require('../../../harness/units.js');
const { HAS_SOURCES, buildCpp, buildRing } = require('../../../peers/build.js');
const { BLOCK } = require('../cycles.js');
const { raceWithProbe } = require('../hardware.js');
const { withResidents } = require('../resident.js');
const { enter } = require('../rounds.js');
const { ROUTES, pointOf } = require('../routes.js');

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

/**
 * @type {{ name: string, needs: string, build: () => import('../../../peers/build.js').Build,
 *   supports: (params: Params) => boolean }[]}
 */
const NATIVE_PEERS = [
  {
    name: 'ring',
    needs: 'cargo',
    build: buildRing,
    supports: ({ mode, bits }) => mode === 'gcm' && bits !== 192,
  },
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

/**
 * @param {string} name
 * @param {import('../resident.js').Resident} resident
 * @param {Params} params
 * @returns {Promise<import('../rounds.js').Entrant>}
 */
async function enterPeer(name, resident, params) {
  const { spec, direction, size } = pointOf(params);
  // ipsec-mb carries through only 32 bits of the counter.
  if (spec.mode.name === 'ctr') spec.iv.fill(0, 12);
  const vector = await createVector(spec, direction, size);
  const [input, output] = [vector.input, vector.output].map((bytes) =>
    bytes.toString('hex', 0, size + spec.mode.tagLength),
  );
  const { reply, time } = await resident.add(
    spec.mode.name,
    direction,
    spec.key.toString('hex'),
    spec.iv.toString('hex'),
    input,
  );
  if (reply !== output)
    throw new WrongOutputError(`${name} gave a wrong output, so it was not timed`);
  return { name, time: async (calls) => (await time(calls))[0] };
}

/** @type {Part['measure']} */
const measure = (chosen, timeMs) =>
  withResidents(async (start) => {
    /** @type {import('../rounds.js').Entrant[][]} */
    const entrants = [];
    for (const { params } of chosen) {
      entrants.push([await enter(await ROUTES.prepared('aesni', params))]);
      if (params.mode === 'gcm')
        entrants.at(-1)?.push(await enter(await ROUTES.inPlace(IN_PLACE, params)));
    }
    /** @type {string[]} */
    const missing = [];
    for (const { name, needs, build, supports } of NATIVE_PEERS) {
      if (!HAS_SOURCES || !chosen.some(({ params }) => supports(params))) continue;
      const built = build();
      if ('problem' in built) {
        missing.push(`No ${name}: it needs ${needs} (${built.problem}).`);
        continue;
      }
      const resident = start(name, built.program);
      for (const [i, { params }] of chosen.entries()) {
        if (supports(params)) entrants[i].push(await enterPeer(name, resident, params));
      }
    }
    const results = await raceWithProbe(entrants, timeMs);
    return results.map(({ problems = [], ...measured }) => ({
      ...measured,
      problems: [...problems, ...missing],
    }));
  });

/** @type {Part['format']} */
const format = (results) => [
  formatLabelled(
    ['', 'size', 'aesni', 'in place', 'ring', 'ratio', 'in place', 'ipsec-mb', 'ratio'],
    results.map(({ group, label, bytes, timings }) => {
      /** @param {string} name */
      const speed = (name) =>
        name in timings ? formatThroughput(bytes, timings[name].bestNs) : DASH;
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
