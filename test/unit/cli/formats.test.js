'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { createDecryptStream } = require('aesni');
const { assertSameBytes } = require('../../support/assertions');
const { SECRET, assertFailed, succeeded, useWorkspace } = require('../../support/command');
const { MIB } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const {
  boundaryLengths,
  bytesInSegments,
  referenceStream,
} = require('../../support/references/segmented');
const { through } = require('../../support/streams');

const IV = '000102030405060708090a0bfffffff0';

function encryptOnNode(name, key, iv, plaintext) {
  const cipher = crypto.createCipheriv(name, key, iv);
  return Buffer.concat([cipher.update(plaintext), cipher.final()]);
}

describe("the command's formats", () => {
  const { aesni, read, write } = useWorkspace();

  /** Encrypts from a file to a file, decrypts from a pipe to a pipe, and returns the ciphertext. */
  function roundTrip(flags, plaintext) {
    write('plain', plaintext);
    assert.equal(succeeded(aesni(`encrypt ${flags} --quiet --force --out sealed plain`)).length, 0);
    assertSameBytes(succeeded(aesni(`decrypt ${flags} --quiet`, read('sealed'))), plaintext);
    return read('sealed');
  }

  it('segmented, beside each boundary', () => {
    const cases = [
      ...boundaryLengths(4096).map((length) => [
        length,
        ' --aad é --segment-size 4096',
        { aad: 'é', segmentSize: 4096 },
      ]),
      ...[0, 1].map((extra) => [bytesInSegments(5, MIB) + extra, '']),
    ];
    for (const [length, flags, options] of cases) {
      const plaintext = createRandom('segmented file').bytes(length);
      const sealed = roundTrip(`--key-file key${flags}`, plaintext);
      assertSameBytes(sealed, referenceStream(SECRET, sealed, plaintext, options));
    }
  });

  for (const mode of ['cbc', 'ctr', 'ecb', 'cfb']) {
    it(`raw ${mode}, beside the ends of its chunks`, () => {
      const iv = mode === 'ecb' ? '' : IV;
      for (const length of [0, MIB - 1, MIB, 4 * MIB + 1]) {
        const plaintext = createRandom('raw file').bytes(length);
        const sealed = roundTrip(
          `--cipher aes-256-${mode} --key-file key${iv && ` --iv ${iv}`}`,
          plaintext,
        );
        assertSameBytes(
          sealed,
          encryptOnNode(`aes-256-${mode}`, SECRET, Buffer.from(iv, 'hex'), plaintext),
        );
      }
    });
  }

  it('salted', () => {
    write('password', 'pässword \n');
    const plaintext = createRandom('salted file').bytes(100);
    for (const [flags, iterations] of [
      ['', 10000],
      [' --iter 3', 3],
    ]) {
      const sealed = roundTrip(`--cipher AES-192-CBC --password-file password${flags}`, plaintext);
      const derived = crypto.pbkdf2Sync(
        'pässword ',
        sealed.subarray(8, 16),
        iterations,
        40,
        'sha256',
      );
      assert.equal(sealed.toString('latin1', 0, 8), 'Salted__');
      assertSameBytes(
        sealed.subarray(16),
        encryptOnNode('aes-192-cbc', derived.subarray(0, 24), derived.subarray(24), plaintext),
      );
    }
  });

  it('names the cause when the input is in another format', () => {
    write('password', 'secret');
    const salted = succeeded(
      aesni('encrypt --quiet --cipher aes-256-cbc --password-file password', 'x'.repeat(50)),
    );
    assertFailed(
      aesni('decrypt --key-file key', salted),
      'notAuthentic',
      /openssl enc.*--password-file/,
    );
    assertFailed(
      aesni('decrypt --key-file key', 'plain text'),
      'notAuthentic',
      /does not start as/,
    );
    assertFailed(aesni('decrypt --key-file key', ''), 'notAuthentic', /cut off/);
    assertFailed(
      aesni('decrypt --cipher aes-256-cbc --password-file password', 'plain'),
      'notAuthentic',
      /Salted__/,
    );
    const cbc = `decrypt --cipher aes-256-cbc --key-file key --iv ${IV}`;
    assertFailed(aesni(cbc, Buffer.alloc(17)), 'notAuthentic', /not whole blocks/);
    assertFailed(aesni(cbc, Buffer.alloc(16)), 'notAuthentic', /padding is invalid/);
  });

  it("says that OpenSSL's formats detect no damage", () => {
    for (const flags of [`--key-file key --iv ${IV}`, '--password-file key']) {
      const sealed = aesni(`encrypt --cipher aes-256-ctr ${flags}`, 'hello');
      const opened = aesni(`decrypt --cipher aes-256-ctr ${flags}`, sealed.stdout);
      assert.equal(String(opened.stdout), 'hello');
      for (const { status, stderr } of [sealed, opened]) {
        assert.equal(status, 0);
        assert.match(stderr, /^aesni: note: [^\n]*detect no damage[^\n]*\n$/);
      }
    }
  });

  it('names what OpenSSL may have been told', () => {
    const salted = 'decrypt --cipher aes-256-cbc --password-file key';
    const bare = `decrypt --cipher aes-256-cbc --key-file key --iv ${IV}`;
    const file = Buffer.from('Salted__'.padEnd(48));
    assertFailed(aesni(salted, file), 'notAuthentic', /without -pbkdf2.*-md.*-saltlen/);
    assertFailed(aesni(salted, file.toString('base64')), 'notAuthentic', /is base64.*-a/);
    assertFailed(aesni(bare, `${SECRET.toString('base64')}\n`), 'notAuthentic', /base64.*-a/);
    assertFailed(aesni(bare, file), 'notAuthentic', /--password-file/);
  });

  it('takes a bare ciphertext that starts as the segmented format does', () => {
    const sealed = Buffer.from('(bare');
    const result = aesni(`decrypt -q --cipher aes-256-ctr --key-file key --iv ${IV}`, sealed);
    const expected = encryptOnNode('aes-256-ctr', SECRET, Buffer.from(IV, 'hex'), sealed);
    assertSameBytes(succeeded(result), expected);
  });

  describe('as earlier releases wrote them', () => {
    const fixture = (name) => path.join(__dirname, '..', '..', 'fixtures', 'files', name);
    const plaintext = fs.readFileSync(fixture('plaintext'));

    for (const [name, flags] of Object.entries({
      segmented: '--key-file key',
      'segmented-128': '--key-file key --aad fixture --segment-size 128',
      'raw-ctr': `--quiet --cipher aes-256-ctr --key-file key --iv ${IV}`,
      'salted-cbc': '--quiet --cipher aes-256-cbc --password-file password',
      passphrase: '--quiet --password-file password --aad fixture',
      'passphrase-2': '--password-file password --aad fixture',
    })) {
      it(`opens ${name}`, () => {
        write('password', 'fixture\n');
        assertSameBytes(
          succeeded(aesni(['decrypt', ...flags.split(' '), fixture(name)])),
          plaintext,
        );
      });
    }

    it('opens them as a stream, and with a key file from keygen', async () => {
      const sealed = fs.readFileSync(fixture('segmented'));
      assertSameBytes(await through(createDecryptStream(SECRET), [sealed]), plaintext);
      assertSameBytes(
        succeeded(aesni(['decrypt', '--key-file', fixture('key'), fixture('segmented')])),
        plaintext,
      );
    });
  });
});
