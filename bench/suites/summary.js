'use strict';
// A few rows of the other suites: the usual gains, and the cases that gain least.

const { column, formatRatio, matches } = require('../harness/index.js');
const { parseOptions } = require('../harness/options.js');
const { planSuite } = require('../harness/run.js');

const PEER = 'node:crypto';
const CLEAR_GAIN = 1.1;

/** @type {[label: string, suite: string, where: Bench.Params][]} */
const ROWS = [
  ['Unchanged code, 64 B', 'server', { call: 'buffer', size: 64 }],
  ['Unchanged code, 200 B of text to base64', 'server', { call: 'to-base64', size: 200 }],
  ['Unchanged code, 16 KiB', 'ciphers', { mode: 'gcm', size: 2 ** 14 }],
  ['Unchanged code, 16 KiB in CBC', 'ciphers', { mode: 'cbc', size: 2 ** 14 }],
  ['Unchanged code, 16 KiB, large heap *', 'heap', { call: 'dropIn', heap: 'large' }],
  ['Unchanged code, 1 MiB', 'ciphers', { mode: 'gcm', size: 2 ** 20 }],
  ['Unchanged code, 64 MiB', 'ciphers', { mode: 'gcm', size: 2 ** 26 }],
  ['Unchanged code, 200 B now and then *', 'server', { call: 'sparse' }],
  ['A whole web server, a token for each request *', 'server', { call: 'http' }],
  ['WebCrypto, 1 KiB *', 'webcrypto', { call: 'encrypt', inFlight: 1 }],
  ['A token from sealText, 200 B', 'tokens', { holder: 'key', call: 'sealText', size: 200 }],
  ['A prepared key with `output`, 64 B', 'keys', { size: 64 }],
  ['A prepared key with `output`, 16 KiB', 'keys', { size: 2 ** 14 }],
  ['A prepared key with `output`, 16 KiB, large heap *', 'heap', { call: 'key', heap: 'large' }],
];

/** @type {Bench.Planner} Every suite lists encryption first. */
function plan() {
  const options = parseOptions(['--peers', 'node']);
  const cases = ROWS.map(([label, suite, where]) => {
    const all = planSuite(suite, options).steps.flat();
    return { ...all.filter(({ params }) => matches(params, where))[0], group: label, step: label };
  });
  return { cases, columns: ['aesni', PEER] };
}

/** @param {Bench.Result} result */
function inWords({ ratios: { [PEER]: ratio } }) {
  if (ratio === undefined) return 'not measured';
  const verdict = ratio < 1 ? 'SLOWER' : ratio < CLEAR_GAIN ? 'about the same' : 'faster';
  return `${formatRatio(ratio).padStart(6)}  ${verdict}`;
}

const notes = [
  '',
  '* Counts the CPU time of a whole process. A large heap is a million objects.',
  'A program gains only on its AES. For the full suites, see --help.',
];
/** @type {Bench.Column[]} */
const columns = [column.group('Encrypting with AES-256-GCM'), [`against ${PEER}`, inWords, 'left']];

module.exports = { plan, tables: [{ columns, notes }] };
