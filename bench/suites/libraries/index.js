'use strict';

const { createRequire } = require('node:module');
const path = require('node:path');
const { isInstalled } = require('../../harness/installed.js');
const { speedup } = require('../../harness/measure.js');
const { withPreloaded } = require('../../harness/preloaded/index.js');
const { preloading } = require('../../harness/processes.js');
const { formatLabelled } = require('../../harness/table.js');
const { formatRatio, formatTiming } = require('../../harness/units.js');
const { TEXT_BYTES, libraryJob } = require('./uses.js');

const STOCK = 'stock';
const ENTRIES = ['register', 'register-webcrypto'];
const ROUND_COUNT = 15;

/** @type {{ name: string, version: string, use: string, label: string, subpath?: string }[]} */
const LIBRARIES = [
  { name: 'jose', version: '6.3.1', use: 'jose-key', label: 'a CryptoKey' },
  { name: 'jose', version: '6.3.1', use: 'jose-bytes', label: 'raw bytes' },
  { name: 'jose', version: '5.10.0', use: 'jose-bytes', label: 'raw bytes' },
  { name: '@hapi/iron', version: '7.0.1', use: 'iron', label: 'defaults' },
  { name: 'iron-session', version: '9.1.0', use: 'iron-session', label: 'sealData' },
  { name: '@auth/core', version: '0.41.3', use: 'authjs', label: 'JWT', subpath: '/jwt' },
  { name: 'http_ece', version: '1.2.1', use: 'ece', label: 'aes128gcm' },
  { name: 'crypto-js', version: '4.2.0', use: 'crypto-js', label: 'a passphrase' },
];

/**
 * @param {(typeof LIBRARIES)[number]} library
 * @param {number} timeMs
 * @returns {Promise<import('../../harness/run.js').Measured>} ratios by entry point, to stock Node
 */
async function measureLibrary({ name, version, use, subpath = '' }, timeMs) {
  // Not at the top: the published package has no scripts.
  const { npmPackage } = require('../../../scripts/downloads.js');
  const manifest = path.join(npmPackage(name, version), 'package.json');
  const job = await libraryJob(use, createRequire(manifest).resolve(name + subpath));
  const execArgvs = Object.fromEntries(ENTRIES.map((entry) => [entry, preloading(entry)]));
  const schedule = {
    inFlight: 1,
    warmUpMs: 6 * timeMs,
    roundMs: timeMs / 8,
    roundCount: ROUND_COUNT,
  };
  const { timings, messages } = await withPreloaded({ ...execArgvs, [STOCK]: [] }, (compare) =>
    compare(job, schedule),
  );
  const ratios = ENTRIES.map((entry) => [entry, speedup(timings[entry], timings[STOCK])]);
  return { timings, ratios: Object.fromEntries(ratios), figures: messages };
}

/** @type {import('../index.js').Suite['plan']} */
function plan() {
  const columns = [...ENTRIES, STOCK];
  if (!isInstalled('../../scripts/downloads.js')) {
    const omissions = ['--libraries needs a clone of the repository, whose scripts install them.'];
    return { cells: [], columns, notes: [], omissions };
  }
  return {
    cells: LIBRARIES.map((library) => ({
      group: `${library.name} ${library.version}`,
      label: library.label,
      params: { library: library.name, version: library.version, use: library.use },
      bytes: TEXT_BYTES,
      measure: ({ timeMs }) => measureLibrary(library, timeMs),
    })),
    columns,
    notes: [
      `The CPU time of a process to seal and open ${TEXT_BYTES} B, one at a time.`,
      'A ratio is against stock Node; above 1, the module saves time.',
      'A module reaches a library if info().messages grows; any other ratio shows the noise.',
    ],
    omissions: [],
  };
}

/** @param {import('../../harness/run.js').SuiteReport} suite */
function format({ results }) {
  const rows = results.map(({ group, label, timings, ratios, figures }) => [
    `${group}, ${label}`,
    formatTiming(timings[STOCK]),
    ...ENTRIES.map((entry) => formatRatio(ratios[entry])),
    ENTRIES.filter((entry) => figures?.[entry]).join(', ') || 'neither',
  ]);
  return `${formatLabelled(['', STOCK, ...ENTRIES, 'reached by'], rows)}\n`;
}

module.exports = { plan, format };
