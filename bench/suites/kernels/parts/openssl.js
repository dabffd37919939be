'use strict';

const { spawnSync } = require('node:child_process');
const { createVector } = require('../../ciphers/contenders.js');
const { grid } = require('../../../harness/grid.js');
const { WrongOutputError, summarize } = require('../../../harness/measure.js');
const { DASH, formatLabelled } = require('../../../harness/table.js');
const { KiB, formatRatio, formatThroughput } = require('../../../harness/units.js');
const { BLOCK } = require('../cycles.js');
const { OWN_PROGRAM, enterProcesses } = require('../own-process.js');
const { withResidents } = require('../resident.js');
const { race } = require('../rounds.js');
const { pointOf } = require('../routes.js');

/**
 * @typedef {import('./index.js').Part} Part
 * @typedef {import('../routes.js').Params} Params
 */

const PEER = 'openssl speed';
const AVX = { AESNI_BACKEND: 'avx' };
const TIMEOUT_MS = 30_000;
const MODES_OF_ENC = ['ctr', 'ecb', 'cbc', 'cfb', 'ofb', 'cfb8', 'cfb1'];
// `openssl speed` repeats one update, which the modes that take a single update refuse.
const DEFAULTS = {
  modes: [...MODES_OF_ENC, 'xts', 'ocb', 'gcm', 'ccm'],
  bits: [128],
  directions: ['encrypt', 'decrypt'],
  sizes: [128 * KiB],
};
const OWN_INVERSES = ['ctr', 'ofb'];

/** @type {Part['rows']} */
const rows = (options) =>
  grid(options, DEFAULTS)
    .filter(({ spec, size }) => DEFAULTS.modes.includes(spec.mode.name) && size % BLOCK === 0)
    .filter(
      ({ spec, direction }) =>
        options.directions || direction === 'encrypt' || !OWN_INVERSES.includes(spec.mode.name),
    )
    .map(({ row }) => row);

/**
 * @param {string[]} args
 * @param {Buffer} [input]
 * @returns {Buffer | undefined} the output, if it succeeded
 */
function openssl(args, input) {
  const { status, stdout } = spawnSync('openssl', args, { input, timeout: TIMEOUT_MS });
  return status === 0 ? stdout : undefined;
}

/**
 * `openssl speed` shows no output, so the same program's `enc` answers for it, in the modes that
 * `enc` takes.
 * @param {Params} params
 */
async function checkOpenssl(params) {
  const { spec, direction } = pointOf(params);
  if (!MODES_OF_ENC.includes(spec.mode.name)) return;
  const { input, output } = await createVector(spec, direction, KiB);
  const iv = spec.iv.length > 0 ? ['-iv', spec.iv.toString('hex')] : [];
  const args = [
    'enc',
    `-${spec.name}`,
    direction === 'encrypt' ? '-e' : '-d',
    '-K',
    spec.key.toString('hex'),
    ...iv,
  ];
  if (!openssl(args, input)?.equals(output))
    throw new WrongOutputError('openssl gave a wrong output, so it was not timed');
}

/**
 * @param {Params} params
 * @returns {number} the milliseconds of one call, or NaN
 */
function timeOpenssl({ mode, bits, direction, size }) {
  const flags = [
    '-mr',
    '-seconds',
    '1',
    '-bytes',
    String(size),
    ...(direction === 'decrypt' ? ['-decrypt'] : []),
  ];
  const report = openssl(['speed', ...flags, '-evp', `aes-${bits}-${mode}`]);
  const bytesPerSecond = Number(/^\+F:.*:([\d.]+)\s*$/m.exec(String(report))?.[1]);
  return bytesPerSecond > 0 ? (1e3 * Number(size)) / bytesPerSecond : NaN;
}

function canForceAvx() {
  const env = { ...process.env, ...AVX };
  return (
    spawnSync(process.execPath, [require.resolve('../../../../lib/index.js')], {
      env,
      timeout: TIMEOUT_MS,
    }).status === 0
  );
}

/** @type {boolean | undefined} */
let hasAvx;

/** @type {Part['measure']} */
const measure = ([{ group, params }], timeMs) =>
  withResidents(async (start) => {
    /** @param {string} problem */
    const unmeasured = (problem) => [
      { timings: {}, ratios: {}, problems: [`No comparison with ${PEER}: ${problem}.`] },
    ];
    const version = openssl(['version']);
    if (!version) return unmeasured('openssl is not installed');
    if (!(hasAvx ??= canForceAvx())) return unmeasured('the avx backend is unavailable');
    await checkOpenssl(params);

    const entrant = await enterProcesses(
      [start('aesni', { ...OWN_PROGRAM, env: AVX })],
      'prepared',
      params,
    );
    // A round is never shorter than a call, and a call of CFB1 or CFB8 takes many milliseconds.
    const halfMs = timeMs / 2 / Math.max(1, (2 * (await entrant.time(1))) / 1e6);
    const [before] = await race([[entrant]], halfMs);
    const peerMs = timeOpenssl(params);
    if (Number.isNaN(peerMs)) return unmeasured(`it gave no figure for ${group}`);
    const [after] = await race([[entrant]], halfMs);

    /** @param {number} ms */
    const round = (ms) => ({ calls: 1, callsMs: ms, totalMs: ms });
    const aesni = summarize(
      [...before.aesni.roundsNs, ...after.aesni.roundsNs].map((ns) => round(ns / 1e6)),
    );
    aesni.calls = before.aesni.calls + after.aesni.calls;
    const peer = summarize([round(peerMs)]);
    return [
      {
        timings: { aesni, [PEER]: peer },
        ratios: { [PEER]: peer.medianNs / aesni.medianNs },
        version: String(version).trim(),
      },
    ];
  });

/** @type {Part['format']} */
const format = (results) => [
  formatLabelled(
    ['', 'size', 'aesni, best', 'median', PEER, 'ratio'],
    results.map(({ group, label, bytes, timings, ratios }) => [
      group,
      label,
      ...(PEER in timings
        ? [timings.aesni.bestNs, timings.aesni.medianNs, timings[PEER].medianNs]
            .map((ns) => formatThroughput(bytes, ns))
            .concat(formatRatio(ratios[PEER]))
        : [DASH, DASH, DASH, DASH]),
    ]),
  ),
  ...new Set(results.flatMap(({ version }) => version ?? [])),
  '`openssl speed -evp` works in place and gives only its mean over a second of processor time. So the ratio takes the',
  'median of our rounds just before and after it, not the best, and a busy neighbour moves it more than the others.',
  'It shows no output: `openssl enc` is checked in its place, except for XTS, OCB, GCM and CCM, which that refuses.',
];

module.exports = {
  title: 'The avx tier against openssl speed',
  rows,
  measure,
  rowByRow: true,
  format,
};
