'use strict';

const { parseArgs } = require('node:util');
const { KERNEL_PARTS, SUITES } = require('../suites/index.js');
const { UsageError } = require('./checks.js');
const { BOTH, MODES } = require('./modes.js');
const { hasTargets } = require('./targets.js');
const { GiB, KiB } = require('./units.js');

const DEFAULT_TIME_MS = 200;
const ROW_FLAGS = ['mode', 'size', 'bits', 'direction', 'peers', 'all'];
const MODE_NAMES = MODES.map(({ name }) => name);
const FLAGS = {
  'suite LIST': 'suites to run (default: summary; with a filter or --all, ciphers)',
  'only LIST': `parts of --kernels: ${Object.keys(KERNEL_PARTS).join(', ')} (default: all but arm, which needs llvm-19)`,
  'mode LIST': 'modes (default: gcm,ctr,cbc,ecb)',
  'size LIST': 'message sizes (default: 16,64,1KiB,16KiB,1MiB,64MiB); lifts the size caps',
  'bits LIST': 'key sizes: 128, 192, 256 (default: 256)',
  'direction LIST': 'encrypt, decrypt (default: both)',
  'peers LIST': 'for --ciphers: node, webcrypto, noble, or none (default: all three)',
  'time MS': `milliseconds for each contender in each row (default: ${DEFAULT_TIME_MS})`,
  all: 'every mode that the package offers, against node:crypto only',
  targets: 'print the targets, and run only their rows: in every suite unless some are named',
  json: 'print the results as JSON',
  help: 'print this text',
};

/** @param {Record<string, string>} flags */
const formatFlags = (flags) =>
  Object.keys(flags).map((flag) => `  --${flag.padEnd(17)}${flags[flag]}`);

const helpText = () => `Usage: npm run bench -- [options]

Suites:
${formatFlags(SUITES).join('\n')}

Options (a LIST is separated by commas; the defaults are those of --ciphers):
${formatFlags(FLAGS).join('\n')}

Modes: ${MODE_NAMES.join(' ')}

Example: npm run bench -- --mode gcm,ctr --size 64,16KiB --peers node

Exit code: 0, even if a target is missed; 1 for a wrong output or another failure; 2 for bad options.`;

/** @type {(args: string[]) => Record<string, any>} */
function readFlags(args) {
  /** @type {NonNullable<import('node:util').ParseArgsConfig['options']>} */
  const options = { help: { type: 'boolean', short: 'h' } };
  for (const [name, value] of Object.keys({ ...SUITES, ...FLAGS }).map((flag) => flag.split(' ')))
    options[name] ??= { type: value ? 'string' : 'boolean', multiple: value === 'LIST' };
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    throw new UsageError(/** @type {Error} */ (error).message);
  }
}

/** @param {string} text such as `64`, `64B`, `16k` or `1 MiB` */
function toSize(text) {
  const [, digits, prefix] = /^(\d+) ?(?:b|([kmg])(?:ib)?)?$/.exec(text.toLowerCase()) ?? [];
  const size = Number(digits) * KiB ** (prefix ? 'kmg'.indexOf(prefix) + 1 : 0);
  if (size >= 1 && size <= GiB) return size;
  const sizes = 'sizes from 1 B to 1 GiB, such as 64, 16KiB or 1MiB';
  throw new UsageError(`--size takes ${sizes}, not '${text}'`);
}

/** @param {string[]} args An absent filter is undefined, which leaves the default to each suite. */
function parseOptions(args) {
  const flags = readFlags(args);
  /** @type {<T>(flag: string, parse: (item: string) => T) => T[] | undefined} */
  const list = (flag, parse) =>
    flags[flag] && [...new Set(`${flags[flag]}`.split(',').map((item) => parse(item.trim())))];
  /** @type {(flag: string, allowed: string[]) => string[] | undefined} */
  const choices = (flag, allowed) =>
    list(flag, (item) => {
      if (allowed.includes(item.toLowerCase())) return item.toLowerCase();
      throw new UsageError(`--${flag} takes ${allowed.join(', ')}, not '${item}'`);
    });

  const names = Object.keys(SUITES);
  const listed = choices('suite', names);
  const named = names.filter((name) => flags[name] || listed?.includes(name));
  const usual = ROW_FLAGS.some((flag) => flags[flag]) ? ['ciphers'] : ['summary'];
  const parts = choices('only', Object.keys(KERNEL_PARTS));
  if (parts && !named.includes('kernels'))
    throw new UsageError('--only chooses parts of --kernels, and needs that flag');
  const timeMs = Number(flags.time ?? DEFAULT_TIME_MS);
  if (!(timeMs > 0 && Number.isFinite(timeMs)))
    throw new UsageError(`--time takes a positive number of milliseconds, not '${flags.time}'`);
  return {
    suites: named.length > 0 ? named : flags.targets ? names.filter(hasTargets) : usual,
    parts,
    modes: choices('mode', MODE_NAMES),
    sizes: list('size', toSize),
    bits: choices('bits', ['128', '192', '256'])?.map(Number),
    directions: choices('direction', BOTH),
    peers: choices('peers', ['node', 'webcrypto', 'noble', 'none'])?.filter((p) => p !== 'none'),
    timeMs,
    all: Boolean(flags.all),
    targets: Boolean(flags.targets),
    json: Boolean(flags.json),
    help: Boolean(flags.help),
  };
}

module.exports = { helpText, parseOptions };
