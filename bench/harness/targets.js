'use strict';

const { BOTH, matches } = require('./modes.js');
const { KiB, MiB, formatSize } = require('./units.js');

/**
 * Every row whose params match `where` should be `atLeast` times as fast as `peer`.
 * @typedef {{ title: string, where: Bench.Params, atLeast: number, peer: string }} Target
 * @type {(title: string, where: Bench.Params, atLeast: number, peer?: string) => Target}
 */
const target = (title, where, atLeast, peer = 'node:crypto') => ({ title, where, atLeast, peer });

/** @type {(title: string, where: Bench.Params, bySize: Record<number, number>, peer?: string) => Target[]} */
const sized = (title, where, bySize, peer) =>
  Object.entries(bySize).map(([size, atLeast]) =>
    target(`${title}, ${formatSize(+size)}`, { ...where, size: +size }, atLeast, peer),
  );

/** @type {typeof sized} */
const bothWays = (title, where, bySize, peer) =>
  BOTH.flatMap((direction) =>
    sized(`${title} ${direction}`, { ...where, direction }, bySize, peer),
  );

/** @type {(call: string, title: string, ratios: number[]) => Target[]} */
const serverLoop = (call, title, [a, b, c, d]) =>
  sized(title, { backend: 'native', call }, { 64: a, 200: b, 1000: c, 4000: d });

/** @type {(mode: string, bySize: Record<number, number>) => Target[]} */
const message = (mode, bySize) =>
  bothWays(`aes-256-${mode}`, { operation: 'message', mode, bits: 256 }, bySize);

/** @type {(call: string, bySize: Record<number, number>) => Target[]} */
const token = (call, bySize) => [
  ...sized(`key.${call}`, { holder: 'key', call, bits: 256 }, bySize),
  ...sized(`ring.${call}`, { holder: 'ring', call, bits: 256 }, RING, 'one key'),
];

/** @type {(call: string, title: string, atLeast: number) => Target[]} */
const webCrypto = (call, title, atLeast) =>
  [1, 64].map((n) => target(`${title}, ${n} in flight`, { call, inFlight: n }, atLeast));

/** @type {(modes: string[], direction: string[], atLeast: number, peer?: string) => Target[]} */
const limit = (modes, direction, atLeast, peer = 'nominal rate') =>
  modes.map((mode) => {
    const where = { ...KERNEL, part: 'limits', mode, direction };
    return target(`aes-128-${mode} ${direction.join(' and ')}`, where, atLeast, peer);
  });

/** @type {(title: string, where: Bench.Params, atLeast: number) => Target[]} */
const disk = (title, where, atLeast) =>
  Object.entries({
    encryptFile: atLeast,
    decryptFile: atLeast,
    createEncryptStream: 0.9,
    createDecryptStream: 0.9,
  }).map(([call, ratio]) =>
    target(`${call}, ${title}`, { ...where, call, size: 256 * MiB }, ratio),
  );

/** @type {(sectorSize: number, atLeast: number) => Target[]} */
const sectors = (sectorSize, atLeast) =>
  bothWays(
    `xts, sectors of ${formatSize(sectorSize)},`,
    { sectorSize },
    { [64 * KiB]: atLeast },
    'OpenSSL 4.0',
  );

const KERNEL = { bits: 128, size: 128 * KiB };
const GCM = { mode: 'gcm', bits: 256 };
const FILE = { size: 512 * MiB };
const CBC_FILE = { ...FILE, mode: 'cbc', direction: 'decrypt' };
const RING = { 200: 1 / 1.15, 1000: 1 / 1.15 };
const ON_NODE = { backend: 'node', clock: 'loop', size: [64, 200, 1000, 4000] };
const LIVE = { operation: 'update', mode: ['gcm', 'ctr', 'cbc', 'ecb'] };
const CBC_BATCH = { mode: 'cbc', bits: 128, keys: 'each' };
const SHORT_BATCH = { bits: 128, direction: 'encrypt' };
const CRATES = { 1500: 1, [4 * KiB]: 1.1, [16 * KiB]: 1.1, [128 * KiB]: 1.2 };
/** Covers every row, so it selects rows for --targets only together with --all. */
const BLANKET = target('no row of this run slower', {}, 1);

/** @type {Record<string, Target[] | undefined>} by suite */
const TARGETS = {
  server: [
    ...serverLoop('buffer', 'Buffers', [5, 2.6, 2.2, 1.9]),
    ...serverLoop('to-base64', 'utf8 to base64', [4, 3.5, 3, 3]),
    ...serverLoop('from-base64', 'base64 to utf8', [3.5, 3.5, 3, 3]),
    ...serverLoop('to-hex', 'CBC, utf8 to hex', [3.5, 3, 2, 1.4]),
    ...serverLoop('kept-key', 'a kept KeyObject', [4, 2.5, 2.2, 1.9]),
    ...serverLoop('new-key', 'a new KeyObject', [1.1, 1.1, 1.1, 1.1]),
    target('a message every 3 ms', { backend: 'native', call: 'sparse' }, 2),
    target('@hapi/iron', { backend: 'native', call: 'iron' }, 1),
    target('each loop on the node backend', ON_NODE, 0.93),
  ],
  ciphers: [
    ...message('gcm', { 64: 6, [KiB]: 3, [16 * KiB]: 2.3, [MiB]: 2, [64 * MiB]: 4 }),
    ...message('ctr', { 64: 4 }),
    ...message('cbc', { 64: 4 }),
    target('live update of 16 B', LIVE, 3),
    BLANKET,
  ],
  keys: bothWays('prepared aes-256-gcm', GCM, { 64: 22, [KiB]: 15, [16 * KiB]: 5 }),
  tokens: [...token('sealText', { 200: 10, 1000: 8 }), ...token('openText', { 200: 6, 1000: 4 })],
  webcrypto: [
    ...webCrypto('encrypt', 'subtle.encrypt, 1 KiB', 6),
    ...webCrypto('jose-key', 'jose 6, a CryptoKey', 2),
    ...webCrypto('jose-bytes', 'jose 6, raw bytes', 1.6),
  ],
  libraries: [
    target('mtcute, IGE and SHA-256 on 512 KiB', { use: 'mtcute' }, 3, 'recipe'),
    target('gramjs, IGE and SHA-256 on 512 KiB', { use: 'gramjs' }, 5, 'recipe'),
  ],
  threads: sized('aes-256-gcm on two threads', GCM, { [4 * MiB]: 1.7 }, 'one thread'),
  stall: sized('longest stall in encryptAsync', { mode: 'gcm' }, { [256 * MiB]: 1 }, '10 ms'),
  batch: [
    ...sized('encryptMany, 16 × aes-128-cbc', CBC_BATCH, { [16 * KiB]: 6 }, 'one by one'),
    ...['cbc', 'gcm'].flatMap((mode) =>
      sized(`encryptMany, 16 × aes-128-${mode}`, { ...SHORT_BATCH, mode }, { 64: 1 }, 'one by one'),
    ),
  ],
  files: [
    target('command, aes-256-ctr', { ...FILE, mode: 'ctr' }, 1.3, 'openssl enc'),
    target('command, aes-256-cbc decrypt', CBC_FILE, 1.3, 'openssl enc'),
    target('command, segmented', { ...FILE, mode: 'gcm' }, 1 / 1.5, 'dd'),
  ],
  disk: [
    ...disk('Node 20', { node: 20, heap: 'plain' }, 2),
    ...disk('Node 24, a million objects', { node: 24, heap: 'large' }, 4),
  ],
  ranges: [
    target('the last 64 KiB of 256 MiB', { size: 256 * MiB }, 50, 'the whole file'),
    target('a range of 64 MiB from a store', { amount: 64 * MiB }, 1, '80 MiB/s'),
    target('fetched for a seek that takes 200 KB', { cost: 'bytesFetched' }, 1, '1 MiB'),
    target('held by 200 ranges that nobody reads', { cost: 'bytesHeld' }, 1, '100 MiB'),
  ],
  load: [target("require('aesni/register')", { entry: 'aesni/register' }, 1, '15 ms')],
  live: [target('rounds of live ciphers, the worst run', { count: 200_000 }, 1 / 1.5, 'stock')],
  kernels: [
    ...limit(['ctr'], BOTH, 1.03),
    ...limit(['ecb'], BOTH, 0.92),
    ...limit(['cbc', 'cfb'], ['decrypt'], 0.9),
    ...limit(['xts', 'ocb'], BOTH, 0.75),
    ...limit(['cbc', 'pcbc', 'cfb', 'ofb'], ['encrypt'], 0.97, 'latency bound'),
    ...limit(['ccm', 'ige'], BOTH, 0.95, 'latency bound'),
    target('each mode on the avx tier', { ...KERNEL, part: 'openssl' }, 0.95, 'openssl speed'),
    ...sectors(512, 1.2),
    ...sectors(4 * KiB, 1.1),
    ...['gcm', 'ctr', 'xts', 'ecb', 'cbc'].map((mode) =>
      target(`${mode} on ARM, modelled`, { part: 'arm', mode }, 1, 'OpenSSL'),
    ),
    target('serial modes on ARM, modelled', { part: 'arm' }, 1 / 1.05, 'chain of rounds'),
    ...[128, 256].flatMap((bits) =>
      bothWays(`aes-${bits}-gcm`, { part: 'crates', bits }, CRATES, 'aws-lc-rs at its best'),
    ),
  ],
};

/** @param {string} suite */
const hasTargets = (suite) => suite in TARGETS;

/** @type {(suite: string, params: Bench.Params, options: { all: boolean }) => boolean} */
const hasTarget = (suite, params, { all }) =>
  (TARGETS[suite] ?? []).some((each) => (all || each !== BLANKET) && matches(params, each.where));

/**
 * A target that covers several rows is judged by the worst of them.
 * @param {{ name: string, results: Bench.Result[] }[]} suites
 */
const judgeTargets = (suites) =>
  suites.flatMap(({ name: suite, results }) =>
    (TARGETS[suite] ?? []).map(({ title, where, peer, atLeast }) => {
      const rows = results.filter(({ params, ratios }) => peer in ratios && matches(params, where));
      const ratio = rows.length > 0 ? Math.min(...rows.map(({ ratios }) => ratios[peer])) : null;
      const status = ratio === null ? 'not measured' : ratio >= atLeast ? 'met' : 'missed';
      return { title, suite, peer, atLeast, ratio, status, cellCount: rows.length };
    }),
  );

module.exports = { hasTarget, hasTargets, judgeTargets };
