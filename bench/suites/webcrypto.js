'use strict';

const { TEXT_BYTES, libraryJob } = require('../contenders/sealers.js');
const { hasOcb, subtleJob } = require('../contenders/subtle.js');
const { column, compareCpu, grid, isInstalled, mapSeries } = require('../harness/index.js');
const { speedups } = require('../harness/statistics.js');
const { KiB, MiB, formatRatio, formatSize } = require('../harness/units.js');

const PEER = 'node:crypto';
const PRELOADS = { aesni: 'register-webcrypto', [PEER]: '' };
const MODES = ['gcm', 'cbc', 'ctr', 'ocb', 'wrap'];
const IN_FLIGHT = [1, 64];
const SIZES = [16, KiB, 32 * KiB, 512 * KiB, 4 * MiB];
// Bytes in flight, which keep a round short. Key wrap is far slower than the other modes.
const FLIGHT_CAP = 8 * MiB;
const WRAP_FLIGHT_CAP = 64 * KiB;
// Short rounds can't tell a smaller gain from a loss, so such a row gets a second, longer run.
const CLEAR_GAIN = 1.3;
const MORE_ROUNDS = 3;
const USUAL_CALLS = [
  { call: 'encrypt', title: 'subtle.encrypt, 1 KiB', direction: 'encrypt', size: KiB },
  { call: 'jose-key', title: 'jose 6, a CryptoKey', direction: 'both', size: TEXT_BYTES },
  { call: 'jose-bytes', title: 'jose 6, raw bytes', direction: 'both', size: TEXT_BYTES },
];

/** @type {(params: Bench.Params, timeMs: number) => Bench.Schedule} */
function scheduleOf({ part, mode, size, inFlight }, timeMs) {
  // Node 24 still compiles jose after 10,000 tokens, and the compiler's threads count as CPU time.
  if (part === 'usual')
    return { inFlight, warmUpMs: 6 * timeMs, roundMs: timeMs / 8, roundCount: 9 };
  const roundCount = mode === 'wrap' && size > WRAP_FLIGHT_CAP ? 3 : 5;
  return { inFlight, warmUpMs: timeMs / 10, roundMs: timeMs / 30, roundCount };
}

/** @type {Bench.MeasureStep} Rows share processes, which take longer to warm than a row takes. */
const measureStep = (rows, scope) =>
  mapSeries(rows, async ({ params }, i) => {
    const jose = params.call?.startsWith('jose') && require.resolve('jose6');
    const job = await (jose ? libraryJob(params.call, jose) : subtleJob(params));
    const schedule = scheduleOf(params, scope.timeMs);
    const warmUpMs = schedule.warmUpMs + (i === 0 ? 2 * scope.timeMs : 0);
    const roundCount = MORE_ROUNDS * schedule.roundCount;
    let { timings, bytes } = await compareCpu(scope, PRELOADS, job, { ...schedule, warmUpMs });
    if (speedups(timings)[PEER] < CLEAR_GAIN && bytes.aesni > 0)
      ({ timings, bytes } = await compareCpu(scope, PRELOADS, job, { ...schedule, roundCount }));
    return { timings, figures: { bytes: bytes.aesni } };
  });

/** @type {(usual: (typeof USUAL_CALLS)[number]) => Bench.Case[]} */
const usualCases = ({ title, ...usual }) =>
  IN_FLIGHT.map((inFlight) => {
    const params = { part: 'usual', mode: 'gcm', bits: 256, ...usual, inFlight };
    return { step: title, group: title, label: `${inFlight} in flight`, params, bytes: usual.size };
  });

/** @type {(mode: string, options: Bench.Options) => Bench.Case[]} */
function gridCases(mode, options) {
  // Wrapping 4 MiB would take a third of the run.
  const sizes = mode === 'wrap' ? SIZES.slice(0, -1) : SIZES;
  const cap = options.sizes ? Infinity : mode === 'wrap' ? WRAP_FLIGHT_CAP : FLIGHT_CAP;
  const rows = grid({ ...options, modes: [mode] }, { sizes }).sort((a, b) => a.bytes - b.bytes);
  return rows.flatMap((row) => {
    const most = Math.max(1, Math.floor(cap / row.bytes));
    return [...new Set(IN_FLIGHT.map((count) => Math.min(count, most)))].map((inFlight) => ({
      ...row,
      step: `crypto.subtle, ${mode}`,
      group: `${row.group}, ${inFlight > 1 ? 'in flight' : 'one at a time'}`,
      params: { ...row.params, part: 'grid', inFlight },
    }));
  });
}

/** @type {Bench.Planner} */
function plan(options, omit) {
  const isFiltered = options.modes || options.sizes || options.bits || options.directions;
  const hasJose = () => isInstalled('jose6') || omit('jose 6, as jose6', 'not installed');
  const usual = isFiltered ? [] : USUAL_CALLS.filter(({ call }) => call === 'encrypt' || hasJose());
  const isOffered = (/** @type {string} */ mode) =>
    mode !== 'ocb' || hasOcb() || omit('AES-OCB', "not in this Node's WebCrypto");
  const modes = MODES.filter((mode) => options.modes?.includes(mode) ?? true).filter(isOffered);
  return {
    cases: [...usual.flatMap(usualCases), ...modes.flatMap((mode) => gridCases(mode, options))],
    measureStep,
    columns: Object.keys(PRELOADS),
    notes: [
      "A ratio is stock Node's CPU time over ours; above 1, aesni is cheaper.",
      'A * marks a row in which the addon began no message.',
      'jose encrypts and decrypts a JWT (dir, A256GCM). wrap is wrapKey and unwrapKey in AES-KW.',
      `In flight are 64 calls or, without --size, as many as fit in ${formatSize(FLIGHT_CAP)} (${formatSize(WRAP_FLIGHT_CAP)} for wrap).`,
    ],
  };
}

/** @param {Bench.Result} result */
const marked = ({ ratios, figures }) => formatRatio(ratios[PEER]) + (figures?.bytes ? ' ' : '*');

const { group, median, name } = column;
const times = [name('CPU for each'), median('aesni'), median(PEER)];
const ratios = group('Ratios of CPU');

/** @type {Bench.Table[]} */
const tables = [
  { where: { part: 'usual' }, columns: [...times, ['ratio', marked]] },
  { where: { part: 'grid' }, columns: [ratios, ['', marked]], across: ({ label }) => label },
];

module.exports = { plan, tables };
