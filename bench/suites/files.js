'use strict';

const { execFileSync, spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { alternate, checkOutput, speedups } = require('../harness/measure.js');
const { MiB, formatSize } = require('../harness/units.js');

const ROUNDS = 9;
const COMMAND = [process.execPath, path.join(__dirname, '..', '..', 'bin', 'aesni.js')];
const KEY = '5a'.repeat(32);
const IV = 'c3'.repeat(16);
/**
 * With this variable, Node spends a tenth of a second on certificates before any program starts.
 */
const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
const PEERS = { 'openssl enc': ['openssl', 'version'], dd: ['dd', '--version'] };

/** @typedef {{ mode: string, direction: string, size: number }} Point */

/**
 * Each command reads the file `in` and writes the file `out`.
 * @param {string} mode
 * @param {string} direction
 */
function commandsFor(mode, direction) {
  const raw = mode === 'gcm' ? [] : ['--cipher', `aes-256-${mode}`, '--iv', IV];
  const openssl = ['openssl', 'enc', `-${direction[0]}`, `-aes-256-${mode}`, '-K', KEY, '-iv', IV];
  return {
    aesni: [...COMMAND, direction, '--key-file', 'key', ...raw, '--out', 'out', 'in'],
    'openssl enc': mode === 'gcm' ? undefined : [...openssl, '-in', 'in', '-out', 'out'],
    dd: ['dd', 'bs=1M', 'if=in', 'of=out'],
  };
}

/** @param {string} file */
const digestOf = (file) => crypto.createHash('sha256').update(fs.readFileSync(file)).digest('hex');

/**
 * @param {Point} point
 * @param {string[]} columns
 * @param {string} cwd
 */
async function measureIn({ mode, direction, size }, columns, cwd) {
  const [input, output] = ['in', 'out'].map((name) => path.join(cwd, name));
  /** @param {string[]} command */
  const execute = ([program, ...args]) =>
    execFileSync(program, args, { cwd, env: ENVIRONMENT, stdio: 'pipe' });
  /**
   * @param {string} way
   * @param {string} file
   */
  const convert = (way, file) => {
    const command = commandsFor(mode, way).aesni.slice(0, -2);
    execute([...command, file, '--force', file]);
  };
  fs.writeFileSync(path.join(cwd, 'key'), KEY);
  fs.writeFileSync(input, crypto.randomBytes(size), { flush: true });
  const plaintext = digestOf(input);
  if (direction === 'decrypt') convert('encrypt', input);

  /** @param {string} name */
  function isCorrect(name) {
    if (name === 'dd') return digestOf(output) === digestOf(input);
    if (direction === 'encrypt') convert('decrypt', output);
    return digestOf(output) === plaintext;
  }
  const prepare = () => fs.rmSync(output, { force: true });
  const contenders = Object.entries(commandsFor(mode, direction)).flatMap(([name, command]) =>
    command && columns.includes(name) ? [{ name, call: () => execute(command) }] : [],
  );
  for (const { name, call } of contenders)
    await checkOutput({ name, call, prepare, isCorrect: () => isCorrect(name) });

  const runners = contenders.map(({ name, call }) => ({
    name,
    runRound() {
      prepare();
      const started = performance.now();
      call();
      return performance.now() - started;
    },
  }));
  const timings = await alternate(runners, ROUNDS);
  return { timings, ratios: speedups(timings) };
}

/**
 * @param {Point} point
 * @param {string[]} columns
 */
async function measureFiles(point, columns) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-bench-'));
  try {
    return await measureIn(point, columns, folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** @type {import('./index.js').Suite['plan']} */
function plan({ modes, sizes = [512 * MiB], directions = ['encrypt', 'decrypt'] }) {
  const missing = Object.entries(PEERS)
    .filter(([, [program, ...args]]) => spawnSync(program, args).status !== 0)
    .map(([name]) => name);
  const columns = ['aesni', ...Object.keys(PEERS).filter((name) => !missing.includes(name))];
  const points = ['gcm', 'ctr', 'cbc']
    .filter((mode) => modes?.includes(mode) ?? true)
    .flatMap((mode) =>
      directions.flatMap((direction) => sizes.map((size) => ({ mode, direction, size }))),
    );
  return {
    cells: points.map((point) => ({
      group: `${point.mode === 'gcm' ? 'segmented' : `aes-256-${point.mode}`} ${point.direction}`,
      label: formatSize(point.size),
      params: point,
      bytes: point.size,
      measure: () => measureFiles(point, columns),
    })),
    columns,
    notes: [
      `Each program runs ${ROUNDS} times, start-up included, from a cached file to a new one in the temporary folder.`,
      'None waits for the disk. dd only copies, with bs=1M. NODE_EXTRA_CA_CERTS is unset.',
    ],
    omissions: missing.map((name) => `${name} is not installed`),
  };
}

module.exports = { plan };
