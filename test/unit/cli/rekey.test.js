'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { assertSameBytes } = require('../../support/assertions');
const { childEnv } = require('../../support/child');
const {
  COMMAND,
  SECRET,
  assertFailed,
  cheapPassphraseFile,
  itOnPosix,
  succeeded,
  useWorkspace,
} = require('../../support/command');
const { flipBit } = require('../../support/messages');
const { MIB } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { bytesInSegments, referenceStream } = require('../../support/references/segmented');

const random = createRandom('rekey');
const NEW_SECRET = random.bytes(32);
const PLAINTEXT = random.bytes(3 * MIB);
const SHORT = PLAINTEXT.subarray(0, 1000);
const underOldKey = (plaintext, options) =>
  referenceStream(SECRET, Buffer.alloc(40, 40), plaintext, options);
const SEALED = underOldKey(PLAINTEXT);
const REKEY = 'rekey --key-file key --new-key-file new.key';
const FILES = ['key', 'new.key', 'password', 'sealed'];

function assertUnderNewKey(file, plaintext = PLAINTEXT, options = undefined) {
  assertSameBytes(file, referenceStream(NEW_SECRET, file, plaintext, options));
}

describe('aesni rekey', () => {
  const { aesni, at, hooked, list, read, run, shell, start, write } = useWorkspace();

  beforeEach(() => {
    write('new.key', NEW_SECRET.toString('hex'));
    write('password', 'old words\n');
    write('sealed', SEALED);
  });

  function assertUntouched() {
    assert.deepEqual(list(), FILES);
    assertSameBytes(read('sealed'), SEALED);
  }

  const rekeyWith = (script) =>
    hooked(`${REKEY} sealed`, `(step) => { if (step === 'sync temporary') { ${script} } }`);

  it('replaces its input, under a fresh salt', () => {
    assert.equal(succeeded(aesni(`${REKEY} sealed`)).length, 0);
    assertUnderNewKey(read('sealed'));
    assert.notDeepEqual(read('sealed').subarray(0, 40), SEALED.subarray(0, 40));
    assert.deepEqual(list(), FILES);
  });

  it('keeps the AAD and the segment size, beside the ends of segments', () => {
    const options = { aad: 'é', segmentSize: 128 };
    for (const length of [
      0,
      bytesInSegments(1, 128),
      ...[0, 1].map((n) => bytesInSegments(4, 128) + n),
    ]) {
      const plaintext = PLAINTEXT.subarray(0, length);
      const result = aesni(
        `${REKEY} --aad é --segment-size 128 -o - -`,
        underOldKey(plaintext, options),
      );
      assertUnderNewKey(succeeded(result), plaintext, options);
    }
  });

  it('takes both keys from the environment', () => {
    const env = childEnv({ OLD: SECRET.toString('base64'), NEW: NEW_SECRET.toString('hex') });
    const args = [COMMAND, 'rekey', '--key-env', 'OLD', '--new-key-env', 'NEW', 'sealed'];
    succeeded(run(process.execPath, args, { env }));
    assertUnderNewKey(read('sealed'));
  });

  it('gives a file under a key no segment size but the one that was asked for', () => {
    for (const [flags, options] of [[''], [' --segment-size 200', { segmentSize: 200 }]]) {
      write('sealed', cheapPassphraseFile('old words', SHORT));
      succeeded(aesni(`rekey --password-file password --new-key-file new.key${flags} sealed`));
      assertUnderNewKey(read('sealed'), SHORT, options);
    }
  });

  it('moves from a key to a passphrase, whose segments have a lower limit', () => {
    write('sealed', underOldKey(SHORT));
    const flags = `--key-file key --new-password-file password --segment-size ${65 * MIB}`;
    succeeded(aesni(`rekey ${flags} sealed`));
    assert.equal(read('sealed').readUInt32BE(28), MIB);
    assertSameBytes(succeeded(aesni('decrypt --password-file password sealed')), SHORT);
  });

  it('renews version 1 under the same passphrase, with its segment size', () => {
    write('sealed', cheapPassphraseFile('old words', SHORT, { version: 1 }));
    succeeded(aesni('rekey --password-file password --new-password-file password sealed'));
    assert.equal(read('sealed').toString('latin1', 8, 12), '\x02\x11\x08\x01');
    assert.equal(read('sealed').readUInt32BE(28), 128);
    assertSameBytes(succeeded(aesni('decrypt --password-file password sealed')), SHORT);
  });

  it('warns if the secret does not change', () => {
    const { status, stderr } = aesni('rekey --key-file key --new-key-file key sealed');
    assert.deepEqual(
      [status, stderr],
      [0, 'aesni: warning: the new secret is the same as the old one\n'],
    );
  });

  it('leaves its input alone with --out, which replaces a file only with --force', () => {
    assertFailed(aesni(`${REKEY} --out sealed sealed`), 'refused', /already exists/);
    for (const key of ['key', 'new.key'])
      assertFailed(aesni(`${REKEY} --force --out ${key} sealed`), 'refused', /key or password/);
    assertUntouched();
    succeeded(aesni(`${REKEY} --out copy sealed`));
    assertUnderNewKey(read('copy'));
    assertSameBytes(read('sealed'), SEALED);
  });

  itOnPosix('keeps a symbolic link and the mode, and warns of hard links', () => {
    succeeded(shell('chmod 440 sealed; ln -s sealed link; ln sealed twin'));
    assert.match(aesni(`${REKEY} link`).stderr, /^aesni: warning: link had other hard links.*\n$/);
    assert.equal(fs.readlinkSync(at('link')), 'sealed');
    assert.equal(fs.statSync(at('sealed')).mode & 0o777, 0o440);
    assertUnderNewKey(read('sealed'));
  });

  for (const [args, kind, cause] of [
    ['rekey --key-file key sealed', 'usage', /--new-key-file is required/],
    [`${REKEY} --new-password sealed`, 'usage', /--new-key-file does not apply with --new-pass/],
    [REKEY, 'usage', /needs an input/],
    [`${REKEY} -`, 'usage', /standard input is not a file.*--out/],
    [`${REKEY} --cipher aes-256-cbc sealed`, 'usage', /rekey takes no --cipher/],
    ['encrypt --key-file key --new-key-file new.key sealed', 'usage', /only to rekey/],
    ['rekey --key-file key --new-password=hunter2 sealed', 'usage', /^(?!.*hunter2).*not taken/],
    ['rekey --key-file key --new-password hunter2 sealed', 'usage', /^(?!.*hunter2).*not taken/],
    ['rekey --key-file key --new-key-file password sealed', 'key', /use --new-password-file/],
    [
      'rekey --key-file key --new-key-env AESNI_UNSET sealed',
      'key',
      /--new-key-env names is not set/,
    ],
    ['rekey --key-file key --new-password-file sealed sealed', 'refused', /same pipe or file/],
    [
      'rekey --key-file new.key --new-key-file key --aad a sealed',
      'notAuthentic',
      /the key, the AAD/,
    ],
    [`${REKEY} --out copy sealed sealed`, 'usage', /only one input/],
    ['encrypt --key-file key --new-aad a sealed', 'usage', /only to rekey/],
    ['rekey --password-file password --new-key-file new.key sealed', 'notAuthentic', /needs a key/],
    [`${REKEY} --force --out sealed -`, 'notAuthentic', /cut off/],
  ]) {
    it(`changes nothing after '${args}'`, () => {
      assertFailed(aesni(args, ''), kind, cause);
      assertUntouched();
    });
  }

  itOnPosix('refuses one pipe for both secrets', () => {
    const script =
      'cat key new.key | aesni rekey --key-file /dev/stdin --new-key-file /dev/fd/0 sealed';
    assertFailed(shell(script), 'refused', /are the same pipe/);
  });

  it('keeps a file whose end is damaged or missing, and gives a pipe nothing that verifies', () => {
    for (const damaged of [flipBit(SEALED, 8 * SEALED.length - 1), SEALED.subarray(0, 3 * MIB)]) {
      write('sealed', damaged);
      assertFailed(aesni(`${REKEY} sealed`), 'notAuthentic', /segment [34]/);
      assertSameBytes(read('sealed'), damaged);
      assert.deepEqual(list(), FILES);
      const { stdout } = aesni(`${REKEY} --out - sealed`);
      assertFailed(aesni('verify --key-file new.key', stdout), 'notAuthentic', /cut off|damaged/);
    }
  });

  itOnPosix('keeps the file when the room runs out, at a write or only at the sync', () => {
    assertFailed(shell(`ulimit -f 1000; aesni ${REKEY} sealed`), 'io', /file too large/);
    assertUntouched();
    const result = rekeyWith(`throw new Error('no space');`);
    assertFailed(result, 'io', /cannot write sealed: no space/);
    assertUntouched();
  });

  itOnPosix('keeps the file after a signal that comes while it waits for the disk', () => {
    const { status } = rekeyWith(`process.kill(process.pid, 'SIGINT'); return sleep(5000);`);
    assert.equal(status, null);
    assertUntouched();
  });

  itOnPosix('has written only ciphertext when a slow source is interrupted', async () => {
    const child = start(`${REKEY} --force --out sealed -`);
    // Long enough for a segment to come out, although both halves read ahead.
    child.stdin.on('error', () => {}).write(underOldKey(Buffer.concat([PLAINTEXT, PLAINTEXT])));
    const written = () => (list()[0].endsWith('.tmp') ? read(list()[0]) : Buffer.alloc(0));
    while (written().length < MIB && child.exitCode === null) await sleep(5);
    assertSameBytes(
      written().subarray(0, MIB),
      referenceStream(NEW_SECRET, written(), PLAINTEXT).subarray(0, MIB),
    );
    child.kill('SIGTERM');
    assert.deepEqual(await once(child, 'exit'), [null, 'SIGTERM']);
    assertUntouched();
  });

  itOnPosix('syncs the new secret and the new file before the rename, and its folder after', () => {
    fs.mkdirSync(at('keys'));
    write('keys/new', NEW_SECRET.toString('hex'));
    for (const option of ['--new-key-file', '--new-password-file']) {
      write('sealed', SEALED);
      const result = hooked(`rekey --key-file key ${option} keys/new sealed`, (step) =>
        console.log(step),
      );
      assert.equal(
        String(succeeded(result)),
        'sync keys/new\nsync keys\nsync temporary\nstage\nlock\nplace sealed\nsync .\n',
      );
    }
  });

  it('keeps the file if the new key cannot be synced', () => {
    const result = hooked(`${REKEY} sealed`, (step) => {
      if (step === 'sync new.key') throw new Error('bad disk');
    });
    assertFailed(result, 'io', /cannot sync new.key: bad disk/);
    assertUntouched();
  });

  it('changes the AAD, with or without the key, and never of a damaged file', () => {
    write('sealed', underOldKey(PLAINTEXT, { aad: 'a' }));
    succeeded(aesni('rekey --key-file key --aad a --new-aad b sealed'));
    const bound = read('sealed');
    assertSameBytes(bound, referenceStream(SECRET, bound, PLAINTEXT, { aad: 'b' }));
    succeeded(aesni(`${REKEY} --aad b --new-aad= sealed`));
    assertUnderNewKey(read('sealed'));
    const damaged = flipBit(bound, 8 * 1.5 * MIB);
    write('sealed', damaged);
    assertFailed(aesni(`${REKEY} --aad b --new-aad c sealed`), 'notAuthentic', /segment 2/);
    assertSameBytes(read('sealed'), damaged);
  });

  it('finds either usual segment size, as decrypt and verify do, and keeps it', () => {
    for (const segmentSize of [65536, MIB]) {
      for (const length of [bytesInSegments(1, 65536) + 1, 2 * MIB]) {
        const plaintext = PLAINTEXT.subarray(0, length);
        write('sealed', underOldKey(plaintext, { segmentSize }));
        succeeded(aesni('verify --key-file key sealed'));
        assertSameBytes(succeeded(aesni('decrypt --key-file key', read('sealed'))), plaintext);
        succeeded(aesni(`${REKEY} sealed`));
        assertUnderNewKey(read('sealed'), plaintext, { segmentSize });
      }
    }
  });

  for (const [how, change, left] of [
    ['rewritten', "fs.writeFileSync('sealed', 'newer')", 'newer'],
    ['replaced', "fs.writeFileSync('next', 'newer'); fs.renameSync('next', 'sealed')", 'newer'],
    ['deleted', "fs.unlinkSync('sealed')", undefined],
  ]) {
    it(`does not replace a file that was ${how} meanwhile`, () => {
      const result = rekeyWith(change);
      assertFailed(result, 'refused', /sealed changed while it was read/);
      assert.deepEqual(list(), left ? FILES : FILES.slice(0, -1));
      if (left) assert.equal(String(read('sealed')), left);
    });
  }
});
