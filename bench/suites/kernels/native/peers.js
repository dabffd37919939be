'use strict';
// Races against native libraries, each in a process of its own.

const { createVector } = require('../../../contenders/reference.js');
const { KiB, column, demand, formatSize, grid, specFor } = require('../../../harness/index.js');
const { mapSeries } = require('../../../harness/lists.js');
const { raceWithProbe } = require('../cycles.js');
const { blockGrid, ownTimers, unpaddedGrid } = require('../timers.js');
const { OPENSSL_VERSION, start } = require('./index.js');

const LONG = 128 * KiB;
const BITS = [128, 256];
const AXES = { modes: ['gcm', 'ctr', 'cbc'], bits: BITS, sizes: [LONG] };
const OPENSSL = `OpenSSL ${OPENSSL_VERSION}`;
const AWS_LC = ['aws-lc-rs', 'aws-lc-rs in place'];
const CRATES = [...AWS_LC, 'ring'];
const CRATE_SIZES = [1500, 4 * KiB, 8 * KiB, 16 * KiB, LONG];
const FASTEST = 'aws-lc-rs at its best';
const SECTOR_SIZES = [512, 4 * KiB];

/** @param {Bench.Row} row */
const inCrates = ({ params }) => params.mode === 'gcm' && params.bits !== 192;

/** @param {Bench.Row} row Its CBC encryption is for many messages, so one alone would wrong it. */
const inIpsec = ({ params }) => params.mode !== 'cbc' || params.direction === 'decrypt';

/** @type {Record<string, [program: string, needs: string, supports: typeof inCrates]>} */
const PEERS = {
  ...Object.fromEntries(CRATES.map((name) => [name, ['crates', 'cargo', inCrates]])),
  'ipsec-mb': ['ipsec-mb', 'libipsec-mb-dev', inIpsec],
  [OPENSSL]: ['openssl', 'micromamba, to fetch it from conda-forge', () => true],
};

/** @type {(add: import('./index.js').Add, name: string, params: Bench.Params) => Promise<Bench.Timers[string]>} */
async function peerTimer(add, name, params) {
  const spec = specFor(params);
  // ipsec-mb carries through only 32 bits of the counter.
  if (params.mode === 'ctr') spec.iv.fill(0, 12);
  const length = params.size + spec.mode.tagLength;
  const vector = await createVector(spec, params, (sealed) => sealed.subarray(0, length));
  const bytes = [spec.key, spec.iv, vector.input];
  const { output, time } = await add(name.replaceAll(' ', '-'), params, bytes);
  demand(output.subarray(0, vector.output.length).equals(vector.output), name);
  return time;
}

/** @type {(names: string[], rows: Bench.Row[], scope: Bench.Scope) => Promise<Bench.Measured[]>} */
async function racePeers(names, rows, scope) {
  /** @type {Bench.Timers[]} */
  const timers = await mapSeries(rows, ({ params }) =>
    ownTimers(params.sectorSize ? 'sectors' : 'single', params),
  );
  /** @type {string[]} */
  const missing = [];
  for (const name of names) {
    const [program, needs, supports] = PEERS[name];
    const add = rows.some(supports) && start(program, scope);
    if (typeof add === 'string')
      missing.push(`No ${name}: it needs a C++ compiler and ${needs} (${add}).`);
    if (typeof add !== 'function') continue;
    for (const [i, row] of rows.entries())
      if (supports(row)) timers[i][name] = await peerTimer(add, name, row.params);
  }
  const results = await raceWithProbe(timers, scope);
  return results.map(({ problems = [], ...rest }) => ({
    ...rest,
    problems: [...problems, ...missing],
  }));
}

const BARE = `Each call of a peer sets the IV and handles any tag, with no JavaScript around it. Above 1, aesni is faster.`;
const OURS = [column.group(), column.size, column.bestSpeed('aesni')];

/** @param {string} peer */
const against = (peer) => [column.bestSpeed(peer), column.ratio(peer)];

/** @type {Bench.Part} */
const peers = {
  title: 'Against libipsec-mb',
  rows: (options) => blockGrid(options, AXES).filter(inIpsec),
  measure: (rows, scope) => racePeers(['ipsec-mb'], rows, scope),
  columns: [...OURS, ...against('ipsec-mb')],
  notes: ['It writes to a second buffer.', BARE],
};

/** @param {Record<string, number>} ratios With either form missing, the faster is unknown. */
function withFastest(ratios = {}) {
  const least = Math.min(...AWS_LC.map((name) => ratios[name]));
  return Number.isNaN(least) ? ratios : { ...ratios, [FASTEST]: least };
}

/** @type {Bench.Part} */
const crates = {
  title: 'GCM against Rust crates',
  rows: (options) => grid(options, { bits: BITS, sizes: CRATE_SIZES }).filter(inCrates),
  async measure(rows, scope) {
    const results = await racePeers(CRATES, rows, scope);
    return results.map((result) => ({ ...result, ratios: withFastest(result.ratios) }));
  },
  columns: [...OURS, ...CRATES.flatMap(against), column.ratio(FASTEST, FASTEST)],
  notes: ['The versions are aws-lc-rs 1.20.0 and ring 0.17.14, which works only in place.', BARE],
};

/** @type {Record<string, number[]>} the sizes of each mode, before LONG */
const SHORT = { gcm: [1500, 16 * KiB], xts: [512, 4 * KiB], ctr: [], ecb: [], cbc: [], ocb: [] };

/** @type {Bench.Part} */
const currentOpenssl = {
  title: `Against ${OPENSSL}`,
  rows: ({ modes = Object.keys(SHORT), ...options }) =>
    modes
      .filter((mode) => mode in SHORT)
      .flatMap((m) =>
        unpaddedGrid(options, { modes: [m], bits: BITS, sizes: [...SHORT[m], LONG] }),
      ),
  measure: (rows, scope) => racePeers([OPENSSL], rows, scope),
  columns: [...OURS, ...against(OPENSSL)],
  notes: ["conda-forge's build, through EVP with a prepared key and a second buffer.", BARE],
};

/** @type {Bench.Part} */
const sectors = {
  ...currentOpenssl,
  title: `XTS with sectorSize, against ${OPENSSL} called for each sector`,
  rows: (options) =>
    SECTOR_SIZES.flatMap((sectorSize) =>
      grid(options, { modes: ['xts'], bits: BITS, sizes: [64 * KiB] })
        .filter(({ params }) => params.mode === 'xts' && params.size % sectorSize === 0)
        .map((row) => ({
          ...row,
          label: `${row.bytes / sectorSize} × ${formatSize(sectorSize)}`,
          params: { ...row.params, sectorSize },
        })),
    ),
};

module.exports = {
  peers,
  crates,
  sectors,
  'current-openssl': currentOpenssl,
  peerTimer,
  withFastest,
};
