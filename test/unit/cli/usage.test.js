'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { info } = require('aesni');
const { progressLine } = require('../../../lib/cli/progress');
const { version } = require('../../../package.json');
const { COMMAND, EXIT, assertFailed, succeeded, useWorkspace } = require('../../support/command');
const { MIB } = require('../../support/modes');

describe('the command line', () => {
  const { aesni, list, run } = useWorkspace();
  const printed = (args) => String(succeeded(aesni(args)));

  it('prints its version, backend and help', () => {
    assert.equal(printed('--version'), `${version}\n`);
    assert.match(printed('info'), new RegExp(`^backend +${info().backend}$`, 'm'));
    assert.match(printed('--help'), /^Usage: aesni COMMAND/);
    assert.match(printed('encrypt -h'), /NOT authenticated/);
  });

  for (const command of ['keygen', 'encrypt', 'decrypt', 'verify', 'rekey', 'info']) {
    it(`prints the help of ${command} alone`, () => {
      const help = printed(`${command} --help`);
      assert.match(help, new RegExp(`^Usage: aesni ${command}\\b`));
      assert.equal(printed(`help ${command}`), help);
      assert.equal(help.includes('--new-aad'), command === 'rekey');
      assert.equal(help.includes('--from-command'), command === 'encrypt');
      assert.doesNotMatch(help, /^.{81}/m);
    });
  }

  it('says in one line that the backend cannot be had', () => {
    const env = { ...process.env, AESNI_BACKEND: 'none' };
    assertFailed(
      run(process.execPath, [COMMAND, 'info'], { env }),
      'internal',
      /AESNI_BACKEND must be/,
    );
  });

  it('runs the benchmark', () => {
    const { status, stdout } = aesni('bench --mode gcm --size 64 --peers node --time 5');
    assert.equal(status, 0);
    assert.match(String(stdout), /^aes-256-gcm encrypt +64 B/m);
    assert.equal(aesni('bench --size none').status, EXIT.usage);
  });

  for (const [args, cause] of [
    [[], /must be keygen, encrypt/],
    ['encrypt', /--key-file is required/],
    ['encrypt --key-file', /argument missing/],
    ['encrypt --key-file key --colour', /unknown option --colour/],
    ['encrypt --key-file key --aad a --aad b', /--aad is given twice/],
    ['encrypt --key-file key a b', /only one input/],
    ['encrypt --key-file key --segment-size 1k', /whole number from 57/],
    ['encrypt --key-file key --iv 00', /--iv does not apply without --cipher/],
    ['encrypt --password-file key --iter 3', /--iter does not apply without --cipher/],
    ['encrypt --password-file key --key-file key', /--key-file does not apply with --password-f/],
    ['encrypt --password-file key --password', /--password does not apply with --password-file/],
    ['encrypt --password-file key --segment-size 67108865', /from 57 to 67108864/],
    ['verify --key-file key --out new', /writes nothing/],
    ['verify --password-file key --cipher aes-256-cbc', /nothing to check/],
    ['encrypt --key-file key --cipher aes-256-gcm', /leave it out/],
    ['encrypt --key-file key --cipher des', /must be an AES cipher/],
    ['encrypt --key-file key --cipher aes-256-pcbc', /that "openssl enc" streams/],
    ['encrypt --key-file key --cipher aes-256-ige', /that "openssl enc" streams/],
    ['encrypt --key-file key --cipher aes-256-ctr --iv 0011', /32 hex digits/],
    ['encrypt --key-file key --cipher aes-256-ecb --aad text', /--aad does not apply/],
    [
      'encrypt --password-file key --key-file key --cipher aes-256-cbc',
      /--key-file does not apply/,
    ],
    ['encrypt --password-file key --cipher aes-256-cbc --iter 0', /--iter must be/],
    ['keygen', /needs --out/],
    ['keygen new', /use --out FILE/],
  ]) {
    it(`refuses '${args}'`, () => {
      assertFailed(aesni(args, ''), 'usage', cause);
      assert.deepEqual(list(), ['key']);
    });
  }

  it('takes no secret as an argument, and does not repeat it', () => {
    for (const flag of [
      '--key hunter2',
      '-K hunter2',
      '--password=hunter2',
      '--password hunter2',
      '--password hunter2 key',
    ]) {
      assertFailed(
        aesni(`encrypt ${flag}`),
        'usage',
        /^(?!.*hunter2).*not taken on the command line/,
      );
    }
  });
});

describe('the command on a terminal', () => {
  const { run, write } = useWorkspace();
  const aesni = `"${process.execPath}" "${COMMAND}"`;
  /** util-linux's `script` lends the terminal. */
  function onTerminal(line) {
    const { status, stdout } = run('script', [
      '--quiet',
      '--return',
      '--command',
      line,
      '/dev/null',
    ]);
    return { status, screen: String(stdout) };
  }

  before(function () {
    if (process.platform !== 'linux' || spawnSync('script', ['--version']).status !== 0)
      this.skip();
  });

  it('shows plaintext, but no ciphertext', () => {
    write('plain', 'hello');
    const { status, screen } = onTerminal(`${aesni} encrypt --key-file key plain`);
    assert.equal(status, EXIT.refused);
    assert.match(screen, /^aesni: ciphertext is not written to a terminal[ -~]*\r\n$/);
    const both = onTerminal(
      `${aesni} encrypt --key-file key plain | ${aesni} decrypt --key-file key`,
    );
    assert.deepEqual(both, { status: 0, screen: 'hello' });
  });

  it('shows progress and clears it, unless it is quiet', () => {
    const untilStarted = 'until ls -A | grep -q tmp; do sleep 0.05; done';
    const slowly = (flags) =>
      onTerminal(`{ ${untilStarted}; sleep 0.7; } | ${aesni} encrypt --key-file key ${flags}`);
    assert.ok(slowly('--out a').screen.endsWith('\r0 B  0 B/s\x1b[K\r\x1b[K'));
    assert.deepEqual(slowly('--quiet --out b'), { status: 0, screen: '' });
  });
});

describe('the progress line', () => {
  it('has a bar, the rate and the time left, within the width', () => {
    assert.equal(
      progressLine(100 * MIB, 400 * MIB, 25, 80),
      '[#####---------------]  25%  100.0 MiB of 400.0 MiB  4.0 MiB/s  1:15 left',
    );
    assert.equal(progressLine(MIB, 2 * MIB, 3700, 20), ' 50%  1.0 MiB of 2.');
    assert.match(progressLine(MIB, 2 * MIB, 3700, 80), / 1:01:40 left$/);
  });

  it('has only the amount and the rate for a pipe', () => {
    assert.equal(progressLine(3 * MIB, undefined, 2, 80), '3.0 MiB  1.5 MiB/s');
  });
});
