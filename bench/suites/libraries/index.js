'use strict';

const { randomBytes } = require('node:crypto');
const { createRequire } = require('node:module');
const path = require('node:path');
const { npmPackage } = require('../../../scripts/downloads.js');
const { TEXT_BYTES, libraryJob } = require('../../contenders/sealers.js');
const { KiB, MiB, column, compareCpu, formatSize, mapValues } = require('../../harness/index.js');
const { speedup } = require('../../harness/statistics.js');

// What the process of each column preloads.
const REGISTERS = { register: 'register', 'register-webcrypto': 'register-webcrypto' };
const ENTRIES = [...Object.keys(REGISTERS), 'recipe'];
const TELEGRAM = { label: 'IGE and SHA-256', size: 512 * KiB, preloads: { recipe: 'index' } };

/**
 * `file` is imported in place of the main entry; mtcute's CommonJS entry is deprecated. Install
 * scripts are not run, so ssh2 lacks its own addon.
 * @type {{ name: string, version: string, use: string, label: string, file?: string,
 *   size?: number, preloads?: Record<string, string> }[]}
 */
const LIBRARIES = [
  { name: 'jose', version: '6.3.1', use: 'jose-key', label: 'a CryptoKey' },
  { name: 'jose', version: '6.3.1', use: 'jose-bytes', label: 'raw bytes' },
  { name: 'jose', version: '5.10.0', use: 'jose-bytes', label: 'raw bytes' },
  { name: '@hapi/iron', version: '7.0.1', use: 'iron', label: 'defaults' },
  { name: 'iron-session', version: '9.1.0', use: 'iron-session', label: 'sealData' },
  { name: '@auth/core', version: '0.41.3', use: 'authjs', label: 'JWT', file: 'jwt.js' },
  { name: 'http_ece', version: '1.2.1', use: 'ece', label: 'aes128gcm' },
  { name: 'crypto-js', version: '4.2.0', use: 'crypto-js', label: 'a passphrase' },
  { name: '@47ng/cloak', version: '1.2.0', use: 'cloak', label: 'a column' },
  { name: 'megajs', version: '1.3.10', use: 'mega', label: 'streams', size: MiB },
  { name: 'werift-rtp', version: '0.8.9', use: 'srtp', label: 'SRTP in GCM', size: 1200 },
  { name: 'ssh2', version: '2.0.0', use: 'sftp-gcm', label: 'SFTP in GCM', size: MiB },
  { name: 'ssh2', version: '2.0.0', use: 'sftp-ctr', label: 'SFTP in CTR', size: MiB },
  { name: '@mtcute/node', version: '0.30.3', use: 'mtcute', file: 'utils.js', ...TELEGRAM },
  { name: 'telegram', version: '2.26.22', use: 'gramjs', file: 'crypto/IGE.js', ...TELEGRAM },
];

/** @type {(library: (typeof LIBRARIES)[number], scope: Bench.Scope) => Promise<Bench.Measured>} */
async function measure({ name, version, use, file, size, preloads = REGISTERS }, scope) {
  const folder = npmPackage(name, version);
  const manifest = path.join(folder, 'package.json');
  const entry = file ? path.join(folder, file) : createRequire(manifest).resolve(name);
  const data = size ? randomBytes(size) : undefined;
  const job = await libraryJob(use, entry, data, require.resolve('./uses.js'));
  const schedule = { warmUpMs: 6 * scope.timeMs, roundMs: scope.timeMs / 8, roundCount: 15 };
  const { timings, bytes } = await compareCpu(scope, { ...preloads, stock: '' }, job, schedule);
  const ratios = mapValues(preloads, (_, each) => speedup(timings[each], timings.stock));
  return { timings, ratios, figures: bytes };
}

/** @type {Bench.Planner} */
const plan = ({ sizes }) => ({
  cases: LIBRARIES.filter(({ size = TEXT_BYTES }) => sizes?.includes(size) ?? true).map((each) => ({
    group: `${each.name} ${each.version}`,
    label: each.label,
    params: { library: each.name, version: each.version, use: each.use },
    bytes: each.size ?? TEXT_BYTES,
    measure: (scope) => measure(each, scope),
  })),
  columns: [...ENTRIES, 'stock'],
  notes: [
    'The CPU time of a process to seal and open a message, one at a time. --size chooses rows.',
    'SFTP is the client of an upload and a download over loopback. A recipe is that of docs/recipes.md.',
    'Above 1, a module saves time. It reaches a library if info().bytes grows; any other ratio shows the noise.',
  ],
});

/** @type {Bench.Column[]} */
const columns = [
  column.name(),
  ['size', ({ bytes }) => formatSize(bytes)],
  column.median('stock'),
  ...ENTRIES.map((entry) => column.ratio(entry, entry)),
  ['reached by', ({ figures }) => ENTRIES.filter((e) => figures?.[e]).join(', ') || 'neither'],
];

module.exports = { plan, tables: [{ columns }] };
