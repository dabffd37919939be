'use strict';

// Races against native libraries, each in a process of its own.

const { createVector } = require('../ciphers/contenders.js');
const { WrongOutputError } = require('../../harness/measure.js');
const { DASH } = require('../../harness/table.js');
const { formatRatio, formatThroughput } = require('../../harness/units.js');
const { HAS_SOURCES, buildCrate } = require('../../peers/build.js');
const { raceWithProbe } = require('./hardware.js');
const { withResidents } = require('./resident.js');
const { enter } = require('./rounds.js');
const { ROUTES, pointOf } = require('./routes.js');

/**
 * @typedef {import('./routes.js').Params} Params
 * @typedef {import('./rounds.js').Entrant} Entrant
 * @typedef {import('../../harness/run.js').Result} Result
 * @typedef {object} NativePeer
 * @property {string} name
 * @property {string} needs
 * @property {() => import('../../peers/build.js').Build} build
 * @property {(params: Params) => boolean} supports
 */

/** @type {NativePeer} */
const RING = {
  name: 'ring',
  needs: 'cargo',
  build: () => buildCrate('ring'),
  supports: ({ mode, bits }) => mode === 'gcm' && bits !== 192,
};

/**
 * @param {string} name
 * @param {import('./resident.js').Resident} resident
 * @param {Params} params
 * @returns {Promise<Entrant>}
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
    spec.iv.toString('hex') || '-',
    input,
  );
  if (reply !== output)
    throw new WrongOutputError(`${name} gave a wrong output, so it was not timed`);
  return { name, time: async (calls) => (await time(calls))[0] };
}

/** @param {Params} params */
const enterPrepared = async (params) => [await enter(await ROUTES.prepared('aesni', params))];

/**
 * A peer that cannot be built is left out, and named among the problems.
 * @param {NativePeer[]} peers
 * @param {import('../index.js').Row[]} rows
 * @param {number} timeMs
 * @param {(params: Params) => Promise<Entrant[]>} [enterOurs]
 * @returns {Promise<import('../../harness/run.js').Measured[]>}
 */
const racePeers = (peers, rows, timeMs, enterOurs = enterPrepared) =>
  withResidents(async (start) => {
    const entrants = [];
    for (const { params } of rows) entrants.push(await enterOurs(params));
    /** @type {string[]} */
    const missing = [];
    for (const { name, needs, build, supports } of peers) {
      if (!HAS_SOURCES || !rows.some(({ params }) => supports(params))) continue;
      const built = build();
      if ('problem' in built) {
        missing.push(`No ${name}: it needs ${needs} (${built.problem}).`);
        continue;
      }
      const resident = start(name, built.program);
      for (const [i, { params }] of rows.entries()) {
        if (supports(params)) entrants[i].push(await enterPeer(name, resident, params));
      }
    }
    const results = await raceWithProbe(entrants, timeMs);
    return results.map(({ problems = [], ...measured }) => ({
      ...measured,
      problems: [...problems, ...missing],
    }));
  });

/** @type {(result: Result, name: string) => string} */
const speedCell = ({ bytes, timings }, name) =>
  name in timings ? formatThroughput(bytes, timings[name].bestNs) : DASH;

/** @type {(result: Result, peer: string) => string} */
const ratioCell = ({ ratios }, peer) => (peer in ratios ? formatRatio(ratios[peer]) : DASH);

module.exports = { RING, enterPrepared, racePeers, ratioCell, speedCell };
