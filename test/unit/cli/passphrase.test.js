'use strict';

const assert = require('node:assert/strict');
const { readPassphraseFile } = require('../../../lib/cli/secret-files');
const { parseHeader } = require('../../../lib/files/passphrase');
const { assertSameBytes } = require('../../support/assertions');
const { childEnv, evaluateInChild } = require('../../support/child');
const {
  COMMAND,
  EXIT,
  assertFailed,
  cheapPassphraseFile,
  itOnLinux,
  passphraseFields,
  referencePassphraseFile,
  succeeded,
  useWorkspace,
} = require('../../support/command');
const { flipBit } = require('../../support/messages');
const { createRandom } = require('../../support/random');

const PASSPHRASE = 'café au lait';
const PLAINTEXT = createRandom('passphrase file').bytes(300);
const BACKENDS = [process.env.AESNI_BACKEND, 'node'];

const CHEAP = cheapPassphraseFile(PASSPHRASE, PLAINTEXT);
const VERSION_1 = cheapPassphraseFile(PASSPHRASE, PLAINTEXT, { version: 1 });

/** With a check of zeros. */
const headerOf = (fields) => Buffer.concat([passphraseFields(fields)], 64);

/** In a child: how each one-bit change to the two headers ends, and last the file unchanged. */
async function openWithEachChange(hex, text, headerBytes) {
  const { startCoder } = require('./lib/cli/formats.js');
  const { asFailure } = require('./lib/cli/failure.js');
  const { pump } = require('./lib/files/pump.js');
  const { Reader, readFromChunks } = require('./lib/files/reader.js');
  const outcomes = [];
  for (let bit = 0; bit <= 8 * headerBytes; bit++) {
    const file = Buffer.from(hex, 'hex');
    if (bit < 8 * headerBytes) file[bit >> 3] ^= 1 << (bit & 7);
    const input = { reader: new Reader(readFromChunks([file].values())) };
    try {
      const coder = await startCoder({ kind: 'passphrase' }, true, () => Buffer.from(text), input);
      await pump(coder, { write: async () => {} });
      outcomes.push(0);
    } catch (error) {
      outcomes.push(asFailure(error).exitCode);
    }
  }
  return outcomes;
}

describe('a passphrase file', () => {
  const { aesni, at, list, run, shell, write } = useWorkspace();
  const DECRYPT = 'decrypt --password-file password';
  beforeEach(() => write('password', `${PASSPHRASE}\n`));

  for (const backend of BACKENDS) {
    const env = { AESNI_BACKEND: backend };

    it(`is written as specified on the ${backend ?? 'default'} backend`, () => {
      const args = [COMMAND, 'encrypt', '--password-file', 'password', '--aad', 'é'];
      const file = succeeded(run(process.execPath, args, { env: childEnv(env), input: PLAINTEXT }));
      assert.equal(file.toString('latin1', 0, 12), 'aesni-pw\x02\x11\x08\x01');
      assert.equal(file.readUInt32BE(28), 1 << 20);
      const [fields, stream] = [file.subarray(0, 32), file.subarray(64)];
      assertSameBytes(file, referencePassphraseFile(PASSPHRASE, PLAINTEXT, fields, stream, 'é'));
    });

    it(`is refused with any header bit changed on the ${backend ?? 'default'} backend`, () => {
      for (const [file, headerBytes] of [
        [CHEAP, 64 + 40],
        [VERSION_1, 32 + 40],
      ]) {
        const args = [file.toString('hex'), PASSPHRASE, headerBytes];
        const expected = [...Array(8 * headerBytes).fill(EXIT.notAuthentic), 0];
        assert.deepEqual(evaluateInChild(openWithEachChange, { args, env }), expected);
      }
    });
  }

  it('is refused by its header alone past each limit, and not at it', () => {
    parseHeader(headerOf({ log2N: 20, r: 8, p: 16, segmentSize: 64 << 20 }));
    parseHeader(headerOf({ log2N: 15, segmentSize: 57 }));
    for (const [fields, message] of [
      [{ log2N: 20, r: 9 }, /1 GiB/],
      [{ log2N: 255 }, /1 GiB/],
      [{ p: 17 }, /16 passes/],
      [{ segmentSize: (64 << 20) + 1 }, /64 MiB/],
      [{ segmentSize: 56 }, /57 bytes/],
      ...[{ log2N: 0 }, { r: 0 }, { p: 0 }, { log2N: 16 }].map((cost) => [cost, /does not have/]),
    ]) {
      assert.throws(() => parseHeader(headerOf(fields)), {
        code: 'ERR_AESNI_AUTH_FAILED',
        message,
      });
    }
  });

  it('names the cause of a failure', () => {
    for (const [input, cause] of [
      [CHEAP.subarray(0, 20), /cut off inside/],
      [CHEAP.subarray(0, 50), /cut off inside/],
      [CHEAP.subarray(0, 64), /cut off inside/],
      [CHEAP.subarray(0, 64 + 256), /segment 2, at byte 192/],
      [VERSION_1.subarray(0, 32 + 256), /segment 2, at byte 160/],
      [flipBit(CHEAP, 8 * 8 + 2), /newer aesni/],
      [cheapPassphraseFile('another', PLAINTEXT), /^aesni: wrong passphrase(?!.*damaged)/],
      [flipBit(CHEAP, 8 * 63), /wrong passphrase.*header has changed/],
      [flipBit(CHEAP, 8 * 64), /header is damaged/],
      [flipBit(CHEAP, 8 * 110), /passphrase is right.*damaged, or the AAD/],
      [flipBit(VERSION_1, 8 * 20), /the passphrase or the AAD/],
    ]) {
      assertFailed(aesni(`${DECRYPT} --out new`, input), 'notAuthentic', cause);
    }
    assert.deepEqual(list(), ['key', 'password']);
  });

  it('is refused under the label of the other version, with or without a check', () => {
    for (const [version, rest] of [
      [1, CHEAP.subarray(32)],
      [1, CHEAP.subarray(64)],
      [2, VERSION_1.subarray(32)],
      [2, Buffer.concat([CHEAP.subarray(32, 64), VERSION_1.subarray(32)])],
    ]) {
      const result = aesni(DECRYPT, Buffer.concat([passphraseFields({ version }), rest]));
      assertFailed(result, 'notAuthentic', /damaged|wrong passphrase/);
      assert.equal(result.stdout.length, 0);
    }
  });

  it('opens in version 1, with a note unless it is quiet', () => {
    for (const command of [DECRYPT, 'verify --password-file password']) {
      const { status, stderr } = aesni(command, VERSION_1);
      assert.equal(status, 0);
      assert.match(stderr, /^aesni: note: .*version 1.*"aesni rekey" renews it.*\n$/);
    }
    assertSameBytes(succeeded(aesni(`${DECRYPT} --quiet`, VERSION_1)), PLAINTEXT);
  });

  it('is told from a file that needs a key', () => {
    for (const flags of [
      '--key-file key',
      '--key-file password',
      '--cipher aes-256-cbc --password-file password',
      '--cipher aes-256-ecb --key-file key',
    ]) {
      assertFailed(aesni(`decrypt ${flags}`, CHEAP), 'notAuthentic', /needs a passphrase/);
    }
    const keyed = succeeded(aesni('encrypt --key-file key', 'hello'));
    for (const command of [DECRYPT, 'verify --password'])
      assertFailed(aesni(command, keyed), 'notAuthentic', /needs a key.*--key-file/);
  });

  it('is verified without a byte written, as is a file with a key', () => {
    for (const [flags, file] of [
      ['--password-file password', CHEAP],
      ['--key-file key', succeeded(aesni('encrypt --key-file key', PLAINTEXT))],
    ]) {
      write('sealed', file);
      assert.equal(succeeded(aesni(`verify ${flags} sealed`)).length, 0);
      const damaged = aesni(`verify ${flags}`, flipBit(file, 8 * file.length - 1));
      assertFailed(damaged, 'notAuthentic', /not authentic/);
      assert.equal(damaged.stdout.length, 0);
    }
    assert.deepEqual(list(), ['key', 'password', 'sealed']);
  });

  it('opens however its passphrase was saved', () => {
    for (const contents of [
      PASSPHRASE,
      `\ufeff${PASSPHRASE}\r\nsecond line`,
      `${PASSPHRASE.normalize('NFD')}\r`,
    ]) {
      write('password', contents);
      assertSameBytes(succeeded(aesni(DECRYPT, CHEAP)), PLAINTEXT);
    }
  });

  for (const [what, line, rest] of [
    ['a label', 'Passphrase:', `\n${PASSPHRASE}\n`],
    ['a passphrase with a note', PASSPHRASE, '\n# a note\n'],
    ['a comment', '# backup passphrase', `\n${PASSPHRASE}\n`],
    ['an indented comment from Notepad', '\ufeff  # mine', `\r\n\r\n${PASSPHRASE}`],
    ['RTF', '{\\rtf1\\ansi\\ansicpg1252', `\n\\f0 ${PASSPHRASE}}`],
    ['JSON', '{', `\n  "passphrase": "${PASSPHRASE}"\n}\n`],
    ['PEM', '-----BEGIN PRIVATE KEY-----', '\nAAAA\n-----END PRIVATE KEY-----\n'],
  ]) {
    it(`is not written under the first line of ${what}, but opens under it`, () => {
      write('password', line + rest);
      for (const flags of ['', ' --quiet --cipher aes-256-cbc']) {
        const result = aesni(`encrypt --password-file password --out new${flags}`, 'data');
        assertFailed(result, 'key', /only the first line counts; save the passphrase alone/);
      }
      assert.deepEqual(list(), ['key', 'password']);
      const old = cheapPassphraseFile(line.replace('\ufeff', ''), PLAINTEXT, { version: 1 });
      assertSameBytes(aesni(DECRYPT, old).stdout, PLAINTEXT);
    });
  }

  it('may have any first character in a passphrase that stands alone', () => {
    for (const line of ['#x7!q', '{x7!q', '-----x7!q']) {
      write('password', `${line}\r\n \r\n`);
      assert.equal(String(readPassphraseFile(at('password'), assert.fail, true)), line);
    }
  });

  itOnLinux('says that scrypt needs 128 MiB, when it cannot have them', function () {
    const limit = 'ulimit -c 0; ulimit -d 131072';
    // Node 26 itself does not start in so little.
    if (shell(`${limit}; aesni --version`).status !== 0) this.skip();
    const result = shell(`${limit}; aesni encrypt --password-file password --out new key`);
    assertFailed(result, 'internal', /scrypt needs 128 MiB/);
    assert.deepEqual(list(), ['key', 'password']);
  });

  itOnLinux("says what scrypt needs at the file's own cost", () => {
    write('costly', Buffer.concat([headerOf({ log2N: 20, r: 8 }), CHEAP.subarray(64)]));
    const result = shell(`ulimit -d 1048576; aesni ${DECRYPT} costly`);
    assertFailed(result, 'internal', /scrypt needs 1024 MiB/);
  });

  it('has a passphrase that is one line of UTF-8', () => {
    for (const [contents, message] of [
      [Buffer.from(PASSPHRASE, 'latin1'), /save it as UTF-8/],
      [Buffer.from('\ufeffplain', 'utf16le'), /save it as UTF-8/],
      [Buffer.from('plain', 'utf16le'), /save it as UTF-8/],
      ['\ufeff\r\nsecond', /is empty/],
      ['x'.repeat(1024), /more than 1023/],
      ['é'.repeat(5000), /more than 1023/],
    ]) {
      write('password', contents);
      assert.throws(() => readPassphraseFile(at('password')), { exitCode: EXIT.key, message });
    }
    write('password', `${PASSPHRASE} \n`);
    assert.match(aesni(DECRYPT, CHEAP).stderr, /ends with a space.*\n.*wrong passphrase/);
  });
});
