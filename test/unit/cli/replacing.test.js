'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { assertFailed, EXIT, itOnPosix, succeeded, useWorkspace } = require('../../support/command');

describe('the command, replacing a file', () => {
  const { aesni, at, hooked, hooking, list, read, shell, start, write } = useWorkspace();
  const KEYS = ['a', 'b'];
  const FILES = [...KEYS, 'file', 'key'];
  const rekeyTo = (key) => `rekey --key-file key --new-key-file ${key} file`;
  const exitOf = async (child) => (await once(child, 'exit'))[0];
  let sealed;

  function assertUnder(key) {
    assert.equal(String(succeeded(aesni(`decrypt --key-file ${key} file`))), 'hello');
    assert.deepEqual(list(), FILES);
  }

  /** Starts a rekey, which waits before that step until its standard input ends. */
  async function pausedAt(step, key) {
    const hook = `(step) => { if (step === '${step}') { fs.writeSync(1, '.'); fs.readFileSync(0); } }`;
    const child = start(rekeyTo(key), hooking(hook));
    await once(child.stdout, 'data');
    return child;
  }

  beforeEach(() => {
    for (const key of KEYS) write(key, `${key}0`.repeat(32));
    write('file', (sealed ??= succeeded(aesni('encrypt --key-file key', 'hello'))));
  });

  itOnPosix('lets one of two rekeys win, when both have reached the lock', async () => {
    const children = await Promise.all(KEYS.map((key) => pausedAt('lock', key)));
    for (const child of children) child.stdin.end();
    const codes = await Promise.all(children.map(exitOf));
    assert.deepEqual(codes.toSorted(), [0, EXIT.refused]);
    assertUnder(KEYS[codes.indexOf(0)]);
  });

  it('lets one of two rekeys win, however they fall', async () => {
    for (let round = 0; round < 5; round++) {
      write('file', sealed);
      const codes = await Promise.all(KEYS.map((key) => exitOf(start(rekeyTo(key)))));
      assert.equal(codes.filter((code) => code === 0).length, 1);
      assertUnder(KEYS[codes.indexOf(0)]);
    }
  });

  itOnPosix('breaks the lock of a killed command', async () => {
    const killed = await pausedAt('place file', 'a');
    killed.kill('SIGKILL');
    await once(killed, 'exit');
    assert.match(list()[0], /\.lock$/);
    succeeded(aesni(rekeyTo('b')));
    assertUnder('b');
  });

  itOnPosix('breaks the lock of a stalled command, which fails when it goes on', async () => {
    const stalled = await pausedAt('place file', 'a');
    const result = aesni(rekeyTo('b'));
    stalled.stdin.end();
    assert.equal(await exitOf(stalled), EXIT.refused);
    succeeded(result);
    assertUnder('b');
  });

  for (const step of ['sync temporary', 'stage', 'lock', 'place file', 'sync .']) {
    itOnPosix(`leaves one whole file after a signal at '${step}'`, () => {
      const { status } = hooked(
        'decrypt --key-file key --force --out file file',
        `(step) => step === '${step}' && process.kill(process.pid, 'SIGTERM') && sleep(1000)`,
      );
      assert.deepEqual([status, list()], [null, FILES]);
      assert.deepEqual(read('file'), step === 'sync .' ? Buffer.from('hello') : sealed);
    });
  }

  it('keeps a log that grows while it is encrypted in place', () => {
    for (const step of ['sync temporary', 'lock']) {
      write('file', 'first\n');
      const result = hooked(
        'encrypt --key-file key --force --out file file',
        `(step) => step === '${step}' && fs.appendFileSync('file', 'second\\n')`,
      );
      assertFailed(result, 'refused', /file changed while it was read/);
      assert.deepEqual([String(read('file')), list()], ['first\nsecond\n', FILES]);
    }
  });

  it('does not encrypt in place what another hard link would keep', () => {
    fs.linkSync(at('file'), at('twin'));
    assertFailed(aesni('encrypt --key-file key -f -o file file'), 'refused', /other hard links/);
    assert.deepEqual([read('file'), list()], [sealed, [...FILES, 'twin']]);
  });

  itOnPosix('never puts an unauthenticated decryption over its input, by any name', () => {
    const flags = '-q --cipher aes-256-ctr --password-file';
    for (const text of ['short', 'long'.repeat(50000)]) {
      const ciphertext = succeeded(aesni(`encrypt ${flags} a`, text));
      write('file', ciphertext);
      succeeded(shell('ln -f file twin; ln -sf file link'));
      const decrypt = `aesni decrypt ${flags} b --force --out`;
      for (const script of [
        ...['file file', './file link', 'link file', 'twin file', 'file <file'].map(
          (names) => `${decrypt} ${names}`,
        ),
        `${decrypt} file /dev/fd/3 3<file`,
        `cat file 2>/dev/null | ${decrypt} file`,
      ]) {
        assertFailed(shell(script), 'refused', /is the input/);
        assert.ok(['file', 'twin', 'link'].every((name) => read(name).equals(ciphertext)));
      }
      write('other', 'old contents');
      succeeded(shell(`cat file | aesni decrypt ${flags} a --force --out other`));
      assert.ok(String(read('other')) === text);
    }
  });
});
