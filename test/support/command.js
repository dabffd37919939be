'use strict';

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { scryptSync } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ROOT, childEnv } = require('./child');
const { referenceStream } = require('./references/segmented');

const COMMAND = path.join(ROOT, 'bin', 'aesni.js');
const EXIT = { internal: 1, usage: 2, key: 3, notAuthentic: 4, io: 5, refused: 6, program: 7 };
/** The key in each workspace's file `key`. */
const SECRET = Buffer.from(
  'fbff3e0c9d5a71e2b84c06d3a97f15e8c2604bd9173ea5f08c2d6b91e47a3f50',
  'hex',
);

const words = (args) => (Array.isArray(args) ? args : args.split(' '));

/** Gives each test of the enclosing suite a new folder, in which the command runs. */
function useWorkspace() {
  let cwd;
  const at = (name) => path.join(cwd, name);
  const write = (name, data) => fs.writeFileSync(at(name), data);
  const run = (program, args, options) => {
    const { error, status, stdout, stderr } = spawnSync(program, words(args), {
      cwd,
      env: childEnv(),
      maxBuffer: 1 << 26,
      ...options,
    });
    // A program that fails early does not read its input.
    if (error && error.code !== 'EPIPE') throw error;
    return { status, stdout, stderr: String(stderr) };
  };
  const aesni = (args, input) => run(process.execPath, [COMMAND, ...words(args)], { input });

  /** The options under which `hook` runs before each step that disk-steps.js names. */
  const hooking = (hook) => ({
    env: childEnv({
      NODE_OPTIONS: `--require ${JSON.stringify(require.resolve('./disk-steps'))}`,
      BEFORE_STEP: String(hook),
    }),
  });

  beforeEach(() => {
    cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-'));
    write('key', `${SECRET.toString('hex')}\n`);
  });
  afterEach(() => fs.rmSync(cwd, { recursive: true, force: true }));

  return {
    aesni,
    at,
    hooking,
    hooked: (args, hook) => run(process.execPath, [COMMAND, ...words(args)], hooking(hook)),
    run,
    write,
    read: (name) => fs.readFileSync(at(name)),
    list: () => fs.readdirSync(cwd).sort(),
    start(args, options) {
      const command = [process.execPath, COMMAND, ...words(args)];
      // Some signals would leave a core file in the folder.
      if (process.platform !== 'win32') command.unshift('sh', '-c', 'ulimit -c 0; exec "$@"', 'sh');
      return spawn(command[0], command.slice(1), { cwd, env: childEnv(), ...options });
    },
    /** In the script, `aesni` is the command. */
    shell: (script) =>
      run('sh', ['-c', `aesni() { "${process.execPath}" "${COMMAND}" "$@"; }; ${script}`]),
  };
}

/** The standard output of a run that must succeed in silence. */
function succeeded({ status, stdout, stderr }) {
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  return stdout;
}

function assertFailed({ status, stderr }, kind, pattern) {
  assert.match(stderr, /^aesni: [^\n]+\n$/);
  assert.match(stderr, pattern);
  assert.equal(status, EXIT[kind], stderr);
}

/** The first 32 bytes of a passphrase file. By default its scrypt costs next to nothing. */
function passphraseFields({ version = 2, log2N = 2, r = 1, p = 1, segmentSize = 128 } = {}) {
  const fields = Buffer.from(`aesni-pw....${'salt'.repeat(4)}....`);
  fields.set([version, log2N, r, p], 8);
  fields.writeUInt32BE(segmentSize, 28);
  return fields;
}

/** The passphrase format on node:crypto alone. */
function referencePassphraseFile(passphrase, plaintext, fields, streamHeader, aad = '') {
  const cost = { N: 2 ** fields[9], r: fields[10], p: fields[11], maxmem: 2 ** 28 };
  const derived = scryptSync(passphrase, fields.subarray(12, 28), fields[8] === 1 ? 32 : 64, cost);
  const header = Buffer.concat([fields, derived.subarray(32)]);
  const stream = referenceStream(derived.subarray(0, 32), streamHeader, plaintext, {
    aad: Buffer.concat([header, Buffer.from(aad)]),
    segmentSize: fields.readUInt32BE(28),
  });
  return Buffer.concat([header, stream]);
}

const cheapPassphraseFile = (passphrase, plaintext, fields) =>
  referencePassphraseFile(passphrase, plaintext, passphraseFields(fields), Buffer.alloc(40, 40));

const itOnPosix = (title, test) => it(title, process.platform === 'win32' ? undefined : test);
const itOnLinux = (title, test) => it(title, process.platform === 'linux' ? test : undefined);

module.exports = {
  COMMAND,
  EXIT,
  SECRET,
  assertFailed,
  cheapPassphraseFile,
  itOnLinux,
  itOnPosix,
  passphraseFields,
  referencePassphraseFile,
  succeeded,
  useWorkspace,
};
