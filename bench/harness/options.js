'use strict';

const { parseArgs } = require('node:util');
const { MODES } = require('./modes.js');
const { PARTS } = require('../suites/kernels/parts/index.js');
const { SUITES } = require('../suites/index.js');
const { hasTargets } = require('./targets.js');
const { GiB, parseSize } = require('./units.js');
const { UsageError } = require('./usage-error.js');

/**
 * A filter is undefined when its flag is absent, which leaves the default to each suite.
 * @typedef {object} Options
 * @property {string[]} suites
 * @property {string[]} [parts]
 * @property {string[]} [modes]
 * @property {number[]} [sizes]
 * @property {number[]} [bits]
 * @property {string[]} [directions]
 * @property {string[]} [peers]
 * @property {number} timeMs
 * @property {boolean} all
 * @property {boolean} targets
 * @property {boolean} json
 * @property {boolean} help
 */

const DEFAULT_TIME_MS = 200;
const MAX_SIZE = GiB;
const ROW_FLAGS = ['mode', 'size', 'bits', 'direction', 'peers', 'all'];

/** @type {{ name: string, value?: string, short?: string, help: string }[]} */
const FLAGS = [
  {
    name: 'suite',
    value: 'LIST',
    help: 'suites to run (default: server,ciphers; with a filter or --all, ciphers)',
  },
  {
    name: 'only',
    value: 'LIST',
    help: `parts of --kernels: ${Object.keys(PARTS).join(', ')} (default: all)`,
  },
  { name: 'mode', value: 'LIST', help: 'modes (default: gcm,ctr,cbc,ecb)' },
  {
    name: 'size',
    value: 'LIST',
    help: 'message sizes (default: 16,64,1KiB,16KiB,1MiB,64MiB); lifts the size caps',
  },
  { name: 'bits', value: 'LIST', help: 'key sizes: 128, 192, 256 (default: 256)' },
  { name: 'direction', value: 'LIST', help: 'encrypt, decrypt (default: both)' },
  {
    name: 'peers',
    value: 'LIST',
    help: 'for --ciphers: node, webcrypto, noble, or none (default: all three)',
  },
  {
    name: 'time',
    value: 'MS',
    help: `milliseconds for each contender in each row (default: ${DEFAULT_TIME_MS})`,
  },
  { name: 'all', help: 'every mode that the package offers, against node:crypto only' },
  {
    name: 'targets',
    help: 'print the targets, and run only their rows: in every suite unless some are named',
  },
  { name: 'json', help: 'print the results as JSON' },
  { name: 'help', short: 'h', help: 'print this text' },
];

function helpText() {
  /** @type {(flag: string, help: string) => string} */
  const line = (flag, help) => `  --${flag.padEnd(17)}${help}`;
  return [
    'Usage: npm run bench -- [options]',
    '',
    'Suites:',
    ...SUITES.map(({ name, summary }) => line(name, summary)),
    '',
    `Options (a LIST is separated by commas; the defaults are those of --ciphers):`,
    ...FLAGS.map(({ name, value = '', help }) => line(`${name} ${value}`, help)),
    '',
    `Modes: ${MODES.map(({ name }) => name).join(' ')}`,
    '',
    'Example: npm run bench -- --mode gcm,ctr --size 64,16KiB --peers node',
    '',
    'Exit code: 0, even if a target is missed; 1 for a wrong output or another failure; 2 for bad options.',
  ].join('\n');
}

/** @param {string[]} args */
function readFlags(args) {
  /** @type {NonNullable<import('node:util').ParseArgsConfig['options']>} */
  const options = {};
  for (const { name } of SUITES) options[name] = { type: 'boolean' };
  for (const { name, value, short } of FLAGS) {
    options[name] = {
      type: value ? 'string' : 'boolean',
      multiple: value === 'LIST',
      ...(short && { short }),
    };
  }
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    throw new UsageError(/** @type {Error} */ (error).message);
  }
}

/** @param {string} text */
function toSize(text) {
  const size = parseSize(text);
  if (size >= 1 && size <= MAX_SIZE) return size;
  throw new UsageError(
    `--size takes sizes from 1 B to 1 GiB, such as 64, 16KiB or 1MiB, not '${text}'`,
  );
}

/** @param {unknown} text */
function toMilliseconds(text) {
  const milliseconds = Number(text);
  if (milliseconds > 0 && Number.isFinite(milliseconds)) return milliseconds;
  throw new UsageError(`--time takes a positive number of milliseconds, not '${text}'`);
}

/**
 * @template T
 * @param {T[] | undefined} items
 */
function distinct(items) {
  return items && [...new Set(items)];
}

/**
 * @param {string[]} args
 * @returns {Options}
 */
function parseOptions(args) {
  const flags = readFlags(args);
  /** @param {string} flag */
  const list = (flag) =>
    /** @type {string[] | undefined} */ (flags[flag])
      ?.flatMap((value) => value.split(','))
      .map((item) => item.trim());
  /** @type {(flag: string, allowed: string[]) => string[] | undefined} */
  const choices = (flag, allowed) =>
    distinct(
      list(flag)?.map((item) => {
        if (allowed.includes(item.toLowerCase())) return item.toLowerCase();
        throw new UsageError(`--${flag} takes ${allowed.join(', ')}, not '${item}'`);
      }),
    );

  const suiteNames = SUITES.map(({ name }) => name);
  const listedSuites = choices('suite', suiteNames);
  const suites = suiteNames.filter((name) => flags[name] || listedSuites?.includes(name));
  const usualSuites = ROW_FLAGS.some((flag) => flags[flag]) ? ['ciphers'] : ['server', 'ciphers'];
  const defaultSuites = flags.targets ? suiteNames.filter(hasTargets) : usualSuites;
  const parts = choices('only', Object.keys(PARTS));
  if (parts && !suites.includes('kernels'))
    throw new UsageError('--only chooses parts of --kernels, and needs that flag');
  return {
    suites: suites.length > 0 ? suites : defaultSuites,
    parts,
    modes: choices(
      'mode',
      MODES.map(({ name }) => name),
    ),
    sizes: distinct(list('size')?.map(toSize)),
    bits: choices('bits', ['128', '192', '256'])?.map(Number),
    directions: choices('direction', ['encrypt', 'decrypt']),
    peers: choices('peers', ['node', 'webcrypto', 'noble', 'none'])?.filter(
      (peer) => peer !== 'none',
    ),
    timeMs: toMilliseconds(flags.time ?? DEFAULT_TIME_MS),
    all: Boolean(flags.all),
    targets: Boolean(flags.targets),
    json: Boolean(flags.json),
    help: Boolean(flags.help),
  };
}

module.exports = { helpText, parseOptions };
