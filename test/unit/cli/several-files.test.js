'use strict';

const assert = require('node:assert/strict');
const {
  EXIT,
  SECRET,
  assertFailed,
  itOnPosix,
  succeeded,
  useWorkspace,
} = require('../../support/command');
const { flipBit } = require('../../support/messages');
const { MIB } = require('../../support/modes');
const { referenceStream } = require('../../support/references/segmented');

describe('several files', () => {
  const { aesni, hooked, list, read, write } = useWorkspace();
  const REKEY = 'rekey --key-file key --new-key-file new';
  const SEALED = referenceStream(SECRET, Buffer.alloc(40, 40), Buffer.alloc(MIB));
  const damage = (name) => write(name, flipBit(read(name), 8 * read(name).length - 1));

  beforeEach(() => {
    write('new', 'a0'.repeat(32));
    for (const name of ['a', 'b', 'c']) write(name, SEALED);
  });

  for (const command of ['verify --key-file key', REKEY]) {
    it(`are all tried by '${command}', which names each that fails`, () => {
      damage('a');
      const { status, stderr } = aesni(`${command} a b absent c`);
      assert.match(stderr, /^aesni: a: segment 2.*\naesni: absent: .*no such file.*\n$/);
      assert.equal(status, EXIT.notAuthentic);
      succeeded(aesni(`verify --key-file ${command === REKEY ? 'new' : 'key'} b c`));
    });
  }

  for (const option of ['key-file', 'password-file']) {
    itOnPosix(`can be rotated again to a ${option} after an interruption`, () => {
      const args = `rekey --key-file key --new-${option} new --new-aad next a b c`;
      const { status } = hooked(
        args,
        "(step) => step === 'place b' && process.kill(process.pid, 'SIGINT') && sleep(1000)",
      );
      assert.deepEqual([status, list()], [null, ['a', 'b', 'c', 'key', 'new']]);
      const done = read('a');
      const again = aesni(args);
      assert.deepEqual([again.status, again.stderr], [0, 'aesni: note: a was rekeyed already\n']);
      assert.ok(read('a').equals(done));
      succeeded(aesni(`verify --${option} new --aad next a b c`));
    });
  }

  itOnPosix('count as done only if they verify whole, and are then synced', () => {
    succeeded(aesni(`${REKEY} a`));
    const steps = succeeded(hooked(`${REKEY} --quiet a`, (step) => console.log(step)));
    assert.equal(String(steps), 'sync new\nsync .\nsync a\nsync .\n');
    assertFailed(aesni(`${REKEY} --out copy a`), 'notAuthentic', /not authentic/);
    damage('a');
    assertFailed(aesni(`${REKEY} a`), 'notAuthentic', /not authentic/);
  });
});
