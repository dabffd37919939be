'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const {
  COMMAND,
  assertFailed,
  itOnLinux,
  itOnPosix,
  succeeded,
  useWorkspace,
} = require('../../support/command');

describe("the command's names", () => {
  const { aesni, at, hooked, list, read, run, shell, write } = useWorkspace();
  const ENCRYPT = 'encrypt --key-file key';
  const opened = (name) => String(succeeded(aesni('decrypt --key-file key', read(name))));

  beforeEach(() => {
    write('plain', 'hello');
    write('old', 'old contents');
  });

  describe('for one source of secret and input', () => {
    for (const script of [
      'cat key plain | aesni encrypt --cipher aes-256-cbc --password-file /dev/stdin',
      'cat key | aesni encrypt --key-file /dev/stdin',
      'cat key | aesni decrypt --key-file /dev/fd/0 -',
      'cat key | aesni encrypt --key-file /dev/fd/3 3<&0',
      'cat key | aesni encrypt --key-file /dev/stdin /dev/fd/3 3<&0',
      'aesni encrypt --key-file /dev/stdin <key',
      'aesni encrypt --key-file key <key',
      'ln key twin; aesni encrypt --key-file key twin',
      'ln -s key link; aesni encrypt --key-file link key',
    ]) {
      itOnPosix(`are refused: ${script}`, () => {
        assertFailed(shell(`${script} --force --out old`), 'refused', /same pipe or file/);
        assert.equal(String(read('old')), 'old contents');
      });
    }

    itOnPosix('are refused without waiting on a named pipe', () => {
      succeeded(shell('mkfifo pipe'));
      const args = [COMMAND, 'encrypt', '--key-file', 'pipe', './pipe'];
      assertFailed(run(process.execPath, args, { timeout: 10000 }), 'refused', /same pipe or file/);
    });

    itOnPosix('are told from two pipes', () => {
      succeeded(shell('cat key | { cat plain | aesni encrypt --key-file /dev/fd/3 -o new; } 3<&0'));
      assert.equal(opened('new'), 'hello');
    });
  });

  itOnPosix('lead through dangling links, which stay', () => {
    succeeded(shell('mkdir sub; ln -s sub/second first; ln -s made sub/second'));
    assertFailed(aesni(`${ENCRYPT} --out first plain`), 'refused', /already exists/);
    succeeded(aesni(`${ENCRYPT} --force --out first plain`));
    assert.equal(fs.readlinkSync(at('first')), 'sub/second');
    assert.equal(opened('sub/made'), 'hello');
  });

  itOnPosix('take .. after a link as the system does', () => {
    succeeded(shell('mkdir -p a/b a/c; ln -s a/b link; echo other >a/old'));
    succeeded(aesni(`${ENCRYPT} --force --out link/../old plain`));
    assert.equal(String(read('old')), 'old contents');
    succeeded(aesni(`${ENCRYPT} --out link/../c/new plain`));
    assert.deepEqual(['a/old', 'a/c/new'].map(opened), ['hello', 'hello']);
  });

  itOnPosix('may end in a backslash, but not in a slash', () => {
    succeeded(aesni(`${ENCRYPT} --out new\\ plain`));
    assert.equal(opened('new\\'), 'hello');
    assertFailed(aesni(`${ENCRYPT} --out new/ plain`), 'io', /names a directory/);
  });

  itOnLinux('may be links to names that are not UTF-8', () => {
    succeeded(shell('n=$(printf "caf\\351"); echo old >"$n"; ln -s "$n" link'));
    succeeded(aesni(`${ENCRYPT} --force --out link plain`));
    assert.equal(opened('link'), 'hello');
    assert.equal(list().length, 5);
  });

  for (const args of [
    'keygen --out "$n"',
    `${ENCRYPT} --out "$n" plain`,
    `${ENCRYPT} --aad "$n" plain`,
    `${ENCRYPT} "$n"`,
    'encrypt --key-file "$n" plain',
    'encrypt --cipher aes-256-cbc --password-file "$n" plain',
  ]) {
    itOnLinux(`must be UTF-8: ${args}`, () => {
      assertFailed(shell(`n=$(printf "caf\\351"); aesni ${args}`), 'usage', /not valid UTF-8/);
      assert.deepEqual(list(), ['key', 'old', 'plain']);
    });
  }

  itOnLinux('may hold a real U+FFFD, unless npx may have put it there', () => {
    const seal = `aesni ${ENCRYPT} --aad \ufffd --out \ufffd plain`;
    const underNpx = 'export npm_execpath=npm;';
    assertFailed(shell(`${underNpx} ${seal}`), 'usage', /U\+FFFD/);
    succeeded(shell(`unset npm_execpath; ${seal}`));
    const result = shell(`${underNpx} aesni decrypt --key-file key --aad \ufffd \ufffd`);
    assert.equal(String(succeeded(result)), 'hello');
    const asGivenBefore = shell(
      'aesni decrypt --key-file key --aad "$(printf "\\351")" - < \ufffd',
    );
    assert.equal(String(succeeded(asGivenBefore)), 'hello');
  });

  describe('reach the disk', () => {
    const stepsOf = (args) =>
      String(succeeded(hooked(args, (step) => console.log(step))))
        .trim()
        .split('\n');

    itOnPosix('after the data, for every new or replaced file', () => {
      succeeded(shell('mkdir sub; ln -s sub/out link'));
      const key = ['sync key', 'sync .'];
      for (const [args, steps] of [
        ['keygen --out sub/out', ['sync temporary', 'place sub/out']],
        [`${ENCRYPT} --out sub/new plain`, [...key, 'sync temporary', 'place sub/new']],
        ['decrypt --key-file key --out sub/opened sub/new', ['sync temporary', 'place sub/opened']],
        [
          `${ENCRYPT} --force --out link plain`,
          [...key, 'sync temporary', 'stage', 'lock', 'place sub/out'],
        ],
      ])
        assert.deepEqual(stepsOf(args), [...steps, 'sync sub']);
    });

    itOnPosix('or the command says so, where folders can be synced', () => {
      succeeded(shell('mkdir sub'));
      const failing = (code) =>
        `(step) => { if (step === 'sync sub') throw Object.assign(new Error('bad'), { code: '${code}' }); }`;
      succeeded(hooked('keygen --out sub/a', failing('EINVAL')));
      assertFailed(
        hooked('keygen --out sub/b', failing('EIO')),
        'io',
        /sync the folder of sub.b, which has been/,
      );
    });
  });
});
