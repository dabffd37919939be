'use strict';

const assert = require('node:assert/strict');
const { createEncryptStream } = require('aesni');
const { pythonWheel } = require('../../../scripts/downloads');
const { assertSameBytes } = require('../../support/assertions');
const { restoreScript } = require('../../support/backups');
const { SECRET, cheapPassphraseFile, succeeded, useWorkspace } = require('../../support/command');
const { MIB } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { through } = require('../../support/streams');

describe('restoring with Tink for Python', () => {
  const { aesni, list, read, run, write } = useWorkspace();
  const plaintext = createRandom('restore').bytes(2 * MIB + 5);
  let env;
  const restore = (args) => run('python3', `restore.py ${args}`, { env });

  before(() => {
    env = { ...process.env, PYTHONPATH: pythonWheel('tink', '1.16.0') };
  });
  beforeEach(() => {
    write('restore.py', restoreScript());
    write('password', '\ufeffcafe\u0301 au lait\r\n');
  });

  for (const [flags, args] of [
    ['--key-file key', 'key sealed out'],
    ['--key-file key --segment-size 65536', 'key sealed out'],
    ['--key-file key --aad é --segment-size 4096', 'key sealed out é 4096'],
    ['--password-file password', 'password sealed out'],
    ['--password-file password --aad é --segment-size 4096', 'password sealed out é'],
  ]) {
    it(`opens a file made with ${flags}, but not its first two MiB alone`, () => {
      const sealed = succeeded(aesni(`encrypt ${flags}`, plaintext));
      write('sealed', sealed.subarray(0, 2 * MIB + (flags.includes('password') ? 64 : 0)));
      assert.match(restore(args).stderr, /^INPUT is damaged[^\n]*\n$/);
      assert.ok(!list().includes('out'));
      write('sealed', sealed);
      succeeded(restore(args));
      assertSameBytes(read('out'), plaintext);
    });
  }

  it('opens version 1 of the passphrase format', () => {
    const short = plaintext.subarray(0, 300);
    write('sealed', cheapPassphraseFile('café au lait', short, { version: 1 }));
    succeeded(restore('password sealed out'));
    assertSameBytes(read('out'), short);
  });

  it('tells a wrong passphrase from a header that is cut off', () => {
    const sealed = cheapPassphraseFile('another', plaintext.subarray(0, 300));
    for (const [length, cause] of [
      [sealed.length, /^wrong passphrase/],
      [50, /^the header is damaged/],
    ]) {
      write('sealed', sealed.subarray(0, length));
      assert.match(restore('password sealed out').stderr, cause);
      assert.ok(!list().includes('out'));
    }
  });

  it('opens both segment sizes, at lengths around their ends', async () => {
    for (const segmentSize of [65536, MIB]) {
      for (const length of [0, segmentSize - 56, segmentSize - 55]) {
        const part = plaintext.subarray(0, length);
        write('sealed', await through(createEncryptStream(SECRET, { segmentSize }), [part]));
        succeeded(restore(`key sealed out-${segmentSize}-${length}`));
        assertSameBytes(read(`out-${segmentSize}-${length}`), part);
      }
    }
  });

  const hex = SECRET.toString('hex');
  for (const [what, content, cause, name = 'bad'] of [
    ['is missing', '', /^cannot read SECRET_FILE: No such file/, hex],
    ['is a folder', '', /^cannot read SECRET_FILE: Is a directory/, '.'],
    ['is empty', '', /has 0 hex digits/],
    ['is short', hex.slice(2), /has 62 hex digits/],
    ['lacks a digit', hex.slice(1), /not pairs of hex digits/],
    ['is base64', SECRET.toString('base64'), /not pairs of hex digits/],
    ['is raw', SECRET, /not UTF-8/],
    ['is UTF-16', Buffer.from(`\ufeff${hex}`, 'utf16le'), /not UTF-8/],
    ['holds another key', '17'.repeat(32), /the key, AAD or segment size is wrong/],
  ]) {
    it(`says in one line, which shows no key, that the key file ${what}`, async () => {
      write('sealed', await through(createEncryptStream(SECRET), [plaintext.subarray(0, 300)]));
      write('bad', content);
      const { status, stderr } = restore(`${name} sealed out`);
      assert.equal(status, 1);
      assert.match(stderr, /^[^\n]+\n$/);
      assert.match(stderr, cause);
      assert.ok(!stderr.includes(hex.slice(8, 24)));
      assert.ok(!list().includes('out'));
    });
  }

  it('takes a secret longer than 32 bytes', async () => {
    const secret = createRandom('long secret').bytes(48);
    write('key', secret.toString('hex'));
    write('sealed', await through(createEncryptStream(secret), [plaintext]));
    succeeded(restore('key sealed out'));
    assertSameBytes(read('out'), plaintext);
  });
});
