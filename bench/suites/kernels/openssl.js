'use strict';

const { spawnSync } = require('node:child_process');
const { createVector } = require('../../contenders/reference.js');
const { KiB, column, demand, race, specFor, summarize } = require('../../harness/index.js');
const { blockGrid, processTimers } = require('./timers.js');

const PEER = 'openssl speed';
const AVX = { AESNI_BACKEND: 'avx' };
const MODES_OF_ENC = ['ctr', 'ecb', 'cbc', 'cfb', 'ofb', 'cfb8', 'cfb1'];
// `openssl speed` repeats one update, which the modes that take a single update refuse.
const MODES = [...MODES_OF_ENC, 'xts', 'ocb', 'gcm', 'ccm'];
const SAME_AS_ENCRYPTION = /(ctr|ofb) decrypt/;

/** @type {(command: string[], input?: Buffer) => Buffer | undefined} the output, if it succeeded */
function execute([program, ...args], input) {
  const env = { ...process.env, ...AVX };
  const { status, stdout } = spawnSync(program, args, { input, env, timeout: 30_000 });
  return status === 0 ? stdout : undefined;
}

/** @param {Bench.Params} params */
async function checkOpenssl(params) {
  const spec = specFor(params);
  const { input, output } = await createVector(spec, { ...params, size: KiB });
  const iv = spec.iv.length > 0 ? ['-iv', spec.iv.toString('hex')] : [];
  const args = [`-${spec.name}`, `-${params.direction[0]}`, '-K', spec.key.toString('hex'), ...iv];
  demand(Boolean(execute(['openssl', 'enc', ...args], input)?.equals(output)), 'openssl');
}

/** @type {(params: Bench.Params) => number} the milliseconds of one call, or NaN */
function timeOpenssl({ mode, bits, direction, size }) {
  const flags = `-mr -seconds 1 -bytes ${size}${direction === 'decrypt' ? ' -decrypt' : ''}`;
  const report = execute(['openssl', 'speed', ...flags.split(' '), '-evp', `aes-${bits}-${mode}`]);
  return (1e3 * size) / (Number(/^\+F:.*:([\d.]+)\s*$/m.exec(String(report))?.[1]) || NaN);
}

/** @type {Bench.Part['measure']} */
async function measure([{ group, params }], scope) {
  /** @param {string} why */
  const unmeasured = (why) => [{ timings: {}, problems: [`No comparison with ${PEER}: ${why}.`] }];
  const version = execute(['openssl', 'version'])?.toString().trim();
  if (!version) return unmeasured('openssl is not installed');
  if (!execute([process.execPath, require.resolve('../../../lib/index.js')]))
    return unmeasured('the avx backend is unavailable');
  if (MODES_OF_ENC.includes(params.mode)) await checkOpenssl(params);

  const timers = await processTimers(scope.node('aesni', '', AVX), 'single', params);
  // A round is never shorter than a call, and a call of CFB1 or CFB8 takes many milliseconds.
  const halfMs = scope.timeMs / 2 / Math.max(1, (2 * (await timers.aesni(1))) / 1e6);
  const [{ aesni: before }] = await race([timers], halfMs);
  const peerMs = timeOpenssl(params);
  if (Number.isNaN(peerMs)) return unmeasured(`it gave no figure for ${group}`);
  const [{ aesni: after }] = await race([timers], halfMs);

  const aesni = summarize([...before.roundsNs, ...after.roundsNs].map((ns) => ns / 1e6));
  aesni.calls = before.calls + after.calls;
  const ratios = { [PEER]: (1e6 * peerMs) / aesni.medianNs };
  return [{ timings: { aesni, [PEER]: summarize([peerMs]) }, ratios, version }];
}

const { bestSpeed, group, ratio, size, speed } = column;
const OURS = [bestSpeed('aesni', 'aesni, best'), speed('aesni', 'median')];

/** @type {Bench.Part} */
const openssl = {
  title: 'The avx tier against openssl speed',
  rows: (options) =>
    blockGrid(options, { modes: MODES, bits: [128], sizes: [128 * KiB] })
      .filter(({ group }) => options.directions || !SAME_AS_ENCRYPTION.test(group))
      .map((row) => ({ ...row, step: `${row.group}, ${row.label}` })),
  measure,
  columns: [group(), size, ...OURS, speed(PEER), ratio(PEER)],
  notes: (results) => [
    ...new Set(results.flatMap(({ version }) => version ?? [])),
    '`openssl speed -evp` works in place and gives only its mean over a second of processor time. So the ratio takes the',
    'median of our rounds just before and after it, not the best, and a busy neighbour moves it more than the others.',
    'It shows no output: `openssl enc` is checked in its place, except for XTS, OCB, GCM and CCM, which that refuses.',
  ],
};

module.exports = { openssl };
