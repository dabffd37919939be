'use strict';
// The subcommands. Each loads only what it needs.
const { allowOnly, parse, usage } = require('./arguments.js');
const { requireUnchanged } = require('./argument-bytes.js');
const { info } = require('../backends/index.js');
const { KEY_BYTES } = require('../files/format.js');

/** @param {string | undefined} file */
async function keygen(file) {
  if (!file) throw usage('keygen needs --out FILE');
  requireUnchanged('--out', file, true);
  const { Output } = require('./output.js');
  const output = new Output(file, { secret: true });
  const key = require('node:crypto').randomBytes(KEY_BYTES);
  try {
    await output.open();
    await output.write(Buffer.from(`${key.toString('hex')}\n`));
    await output.commit();
  } finally {
    await output.discard();
  }
}

function printInfo() {
  const { backend, threads, reason } = info();
  console.log(
    `version  ${require('../../package.json').version}\nbackend  ${backend}\nreason   ${reason}\nthreads  ${threads}`,
  );
}

/** @param {string[]} args */
function bench(args) {
  const script = require('node:path').join(__dirname, '..', '..', 'bench', 'index.js');
  const { status } = require('node:child_process').spawnSync(process.execPath, [script, ...args], {
    stdio: 'inherit',
  });
  process.exitCode = status ?? 1;
}

/** @param {string[]} args */
async function run(args) {
  if (args[0] === 'bench') return bench(args.slice(1));
  const { values, positionals } = parse(args);
  const [command, ...rest] = positionals;
  if (values.help || command === 'help') {
    const topic = command === 'help' ? rest[0] : command;
    if (topic === 'bench') return bench(['--help']);
    return void process.stdout.write(require('./help.js').helpFor(topic));
  }
  if (values.version) return console.log(require('../../package.json').version);
  if (values['from-command'] && command !== 'encrypt')
    throw usage('--from-command applies only to encrypt');
  if (command === 'encrypt' || command === 'decrypt')
    return require('./crypt.js').crypt(command === 'decrypt', values, rest);
  if (command === 'verify') return require('./verify.js').verify(values, rest);
  if (command === 'rekey') return require('./rekey.js').rekey(values, rest);
  if (command !== 'keygen' && command !== 'info')
    throw usage('the command must be keygen, encrypt, decrypt, verify, rekey, info or bench');
  if (rest.length > 0)
    throw usage(`${command} takes no input${command === 'keygen' ? '; use --out FILE' : ''}`);
  if (command === 'keygen') allowOnly(values, ['out'], 'to keygen, which never overwrites');
  else allowOnly(values, [], 'to info');
  return command === 'keygen' ? keygen(values.out) : printInfo();
}

module.exports = { run };
