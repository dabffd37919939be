'use strict';
// Builds the native programs on demand, and speaks to them.

const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { condaPackages } = require('../../../../scripts/downloads.js');

const CACHE = path.join(__dirname, '..', '..', '..', '..', '.cache', 'bench');
const EXTENSION = process.platform === 'win32' ? '.exe' : '';
const OPENSSL_VERSION = '4.0';
// aws-lc-rs takes minutes on one core.
const TIMEOUT_MS = 900_000;

/** @param {string[]} command */
function runTool([tool, ...args]) {
  const options = { cwd: __dirname, timeout: TIMEOUT_MS };
  const { error, status, stderr } = spawnSync(tool, args, { ...options, encoding: 'utf8' });
  if (error && 'code' in error && error.code === 'ENOENT') throw Error(`${tool} is not installed`);
  if (status === 0) return;
  throw error ?? Error(`${tool} failed: ${/\berror\b:? *(.*)/.exec(stderr)?.[1] ?? stderr.trim()}`);
}

/** @type {Record<string, () => string[]>} what is linked with server.cc: a file, then flags */
const PROGRAMS = {
  probe: () => ['probe.cc'],
  'ipsec-mb': () => ['ipsec_mb.cc', '-lIPSec_MB'],
  openssl() {
    const prefix = condaPackages(`openssl=${OPENSSL_VERSION}`);
    const [headers, libraries] = ['include', 'lib'].map((name) => path.join(prefix, name));
    const rpath = ['-Xlinker', '-rpath', '-Xlinker', libraries];
    return ['openssl.cc', `-I${headers}`, `-L${libraries}`, ...rpath, '-lcrypto'];
  },
  crates() {
    const folder = path.join(CACHE, 'crates');
    const flags = ['--manifest-path', 'crates/Cargo.toml', '--target-dir', folder];
    runTool(['cargo', 'build', '--release', '--locked', ...flags]);
    return [path.join(folder, 'release', 'libpeers.a'), '-pthread', '-ldl'];
  },
};

/**
 * Adds a job to a running server.cc, and gives the output of its first calls and a timer.
 * @typedef {(peer: string, params?: Bench.Params, bytes?: Buffer[]) =>
 *   Promise<{ output: Buffer, time: Bench.Timers[string] }>} Add `bytes` are the key, IV and input
 * @type {(ask: ReturnType<Bench.Scope['program']>) => Add}
 */
const connect = (ask) => async (peer, params, bytes) => {
  const { mode = '-', direction = '-', size = 0, sectorSize = 0 } = params ?? {};
  const hex = [0, 1, 2].map((i) => bytes?.[i].toString('hex') || '-');
  const reply = await ask('add', peer, mode, direction, size, ...hex, sectorSize);
  const [job, output = ''] = reply.split(' ');
  const time = async (/** @type {number} */ calls) => Number(await ask('time', job, calls));
  return { output: Buffer.from(output, 'hex'), time };
};

/** @type {(name: string, scope: Bench.Scope) => Add | string} a string says why it cannot be built */
function start(name, scope) {
  try {
    const file = path.join(scope.folder(), `${name}${EXTENSION}`);
    const flags = ['-std=c++17', '-O2', '-o', file];
    runTool([process.env.CXX || 'c++', ...flags, 'server.cc', ...PROGRAMS[name]()]);
    return connect(scope.program(name, [file]));
  } catch (error) {
    const [reason] = /** @type {Error} */ (error).message.trim().split('\n');
    return reason.replace(/ create .* failed:/, ' failed:');
  }
}

module.exports = { OPENSSL_VERSION, connect, start };
