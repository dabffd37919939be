'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { backupCommand } = require('../../support/backups');
const { EXIT, assertFailed, itOnPosix, succeeded, useWorkspace } = require('../../support/command');

describe('encrypt --from-command', () => {
  const { aesni, at, list, read, shell, start, write } = useWorkspace();
  const from = (program, flags = '--force --out old') => [
    ...`encrypt --key-file key ${flags} --from-command --`.split(' '),
    ...program,
  ];
  const opened = () => String(succeeded(aesni('decrypt --key-file key old')));
  const assertUntouched = () =>
    assert.deepEqual([list(), String(read('old'))], [['key', 'old'], 'old contents']);

  beforeEach(() => write('old', 'old contents'));

  itOnPosix('makes the documented backup, replaces it, and keeps it when tar fails', () => {
    const backUp = () => shell(`npx() { shift 2; "$@"; }; ${backupCommand()}`);
    write('backup.key', read('key'));
    fs.mkdirSync(at('photos'));
    for (const note of ['first', 'second']) {
      write('photos/note', note);
      succeeded(backUp());
      const restored = shell(
        'aesni decrypt --key-file key photos.tar.enc | tar -xOf - photos/note',
      );
      assert.equal(String(succeeded(restored)), note);
    }
    fs.rmSync(at('photos'), { recursive: true });
    const before = [list(), read('photos.tar.enc')];
    assert.equal(backUp().status, EXIT.program);
    assert.deepEqual([list(), read('photos.tar.enc')], before);
  });

  itOnPosix('passes arguments as they are, and shares standard input and error', () => {
    const words = ['--help', '--key', '-o', '--', '$HOME; *', ''];
    const script = 'printf "%s|" "$@"; cat; echo remark >&2';
    const { status, stderr } = aesni(from(['sh', '-c', script, 'sh', ...words]), 'input');
    assert.deepEqual([status, stderr], [0, 'remark\n']);
    assert.equal(opened(), `${words.join('|')}|input`);
  });

  itOnPosix('takes no output from a program that succeeds', () => {
    succeeded(aesni(from(['true'])));
    assert.equal(opened(), '');
  });

  for (const [program, cause] of [
    [['sh', '-c', 'head -c 3000000 /dev/zero; exit 2'], /sh exited with 2/],
    [['sh', '-c', 'echo half; exec >&-; sleep 0.2; exit 1'], /sh exited with 1/],
    [['sh', '-c', 'echo half; kill -KILL $$'], /sh was ended by SIGKILL/],
    [['./absent'], /cannot run .\/absent: no such file/],
    [['./key'], /cannot run .\/key: permission denied/],
    [['./key/below'], /cannot run .\/key\/below: not a directory/],
  ]) {
    itOnPosix(`completes nothing after ${program.at(-1)}`, () => {
      assertFailed(aesni(from(program)), 'program', cause);
      assertUntouched();
      const piped = aesni(from(program, '--out -'));
      assertFailed(piped, 'program', cause);
      assertFailed(aesni('verify --key-file key', piped.stdout), 'notAuthentic', /cut off|damaged/);
    });
  }

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    itOnPosix(`passes ${signal} on, and completes nothing though the program exits 0`, async () => {
      const script = `process.on('${signal}', (name) => { console.error(name); process.exit(0); });
        console.error('ready'); setTimeout(() => {}, 20000);`;
      const child = start(from([process.execPath, '--eval', script]));
      await once(child.stderr, 'readable');
      const said = text(child.stderr);
      child.kill(signal);
      assert.deepEqual(await once(child, 'exit'), [null, signal]);
      assert.equal(await said, `ready\n${signal}\n`);
      assertUntouched();
    });
  }

  for (const [args, kind, cause] of [
    ['encrypt --key-file key --from-command touch ran', 'usage', /needs "--"/],
    ['encrypt --key-file key --from-command touch -- ran --help', 'usage', /takes no input/],
    ['encrypt --key-file key --from-command --', 'usage', /a program/],
    ['decrypt --key-file key --from-command -- touch ran', 'usage', /only to encrypt/],
    ['encrypt --key-file old --from-command -- touch ran', 'key', /key file/],
    ['encrypt --key-file key --out old --from-command -- touch ran', 'refused', /already exists/],
  ]) {
    it(`runs nothing after '${args}'`, () => {
      assertFailed(aesni(args), kind, cause);
      assertUntouched();
    });
  }
});
