'use strict';

const { execFileSync, spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { MiB, alternate, demand, grid, timeOnce } = require('../harness/index.js');

const ROUNDS = 9;
const COMMAND = [process.execPath, path.join(__dirname, '..', '..', 'bin', 'aesni.js')];
const [KEY, IV] = ['5a'.repeat(32), 'c3'.repeat(16)];
// With this variable, Node spends a tenth of a second on certificates before any program starts.
const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
const PEERS = { 'openssl enc': ['openssl', 'version'], dd: ['dd', '--version'] };

/** @param {string} file */
const digestOf = (file) => crypto.createHash('sha256').update(fs.readFileSync(file)).digest('hex');

/** @type {(params: Bench.Params, columns: string[], cwd: string) => Promise<Bench.Measured>} */
async function measure({ mode, direction, size }, columns, cwd) {
  const [input, output] = ['in', 'out'].map((name) => path.join(cwd, name));
  const raw = mode === 'gcm' ? [] : ['--cipher', `aes-256-${mode}`, '--iv', IV];
  /** @type {(...args: string[]) => string[]} */
  const aesni = (...args) => [...COMMAND, ...args, '--key-file', 'key', ...raw];
  /** @param {string[]} command */
  const execute = ([program, ...args]) =>
    execFileSync(program, args, { cwd, env: ENVIRONMENT, stdio: 'pipe' });
  const openssl = ['openssl', 'enc', `-${direction[0]}`, `-aes-256-${mode}`, '-K', KEY, '-iv', IV];
  /** @type {Record<string, string[]>} */
  const commands = {
    aesni: aesni(direction, 'in', '--out', 'out'),
    ...(mode !== 'gcm' && { 'openssl enc': [...openssl, '-in', 'in', '-out', 'out'] }),
    dd: ['dd', 'bs=1M', 'if=in', 'of=out'],
  };
  fs.writeFileSync(path.join(cwd, 'key'), KEY);
  fs.writeFileSync(input, crypto.randomBytes(size), { flush: true });
  const plaintext = digestOf(input);
  if (direction === 'decrypt') execute(aesni('encrypt', 'in', '--out', 'in', '--force'));

  /** @type {Bench.Runners} */
  const runners = {};
  for (const name of columns.filter((each) => each in commands)) {
    runners[name] = () => {
      fs.rmSync(output, { force: true });
      return timeOnce(() => {
        execute(commands[name]);
        fs.appendFileSync(output, Buffer.alloc(0), { flush: true });
      });
    };
    await runners[name]();
    if (name !== 'dd' && direction === 'encrypt') {
      execute(aesni('decrypt', 'out', '--out', 'opened'));
      fs.renameSync(path.join(cwd, 'opened'), output);
    }
    demand(digestOf(output) === (name === 'dd' ? digestOf(input) : plaintext), name);
  }
  return { timings: await alternate(runners, ROUNDS) };
}

/** @type {Bench.Planner} */
function plan({ modes, sizes, directions }, omit) {
  const columns = ['aesni'];
  for (const [name, [program, ...args]] of Object.entries(PEERS))
    if (spawnSync(program, args).status === 0 || omit(name, 'not installed')) columns.push(name);
  const offered = ['gcm', 'ctr', 'cbc'].filter((mode) => modes?.includes(mode) ?? true);
  const rows = grid({ modes: offered, directions, sizes }, { sizes: [512 * MiB] });
  return {
    cases: rows.map((row) => ({ ...row, group: row.group.replace('aes-256-gcm', 'segmented') })),
    columns,
    measure: (scope, params) => measure(params, columns, scope.folder()),
    notes: ['From a cached file to a new one, start-up included. Each output is synced.'],
  };
}

module.exports = { plan };
