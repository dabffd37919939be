'use strict';

const assert = require('node:assert/strict');
const { assertSameBytes } = require('../../support/assertions');
const { SECRET, succeeded, useWorkspace } = require('../../support/command');
const { MIB } = require('../../support/modes');
const { createRandom } = require('../../support/random');

const IV = 'f0f1f2f3f4f5f6f7fffffffffffffffe';

describe('openssl enc', () => {
  const { aesni, run, write } = useWorkspace();

  const openssl = (flags, input) => succeeded(run('openssl', `enc ${flags}`, { input }));

  function ours(args, input) {
    const { status, stdout, stderr } = aesni(args, input);
    assert.equal(status, 0, stderr);
    return stdout;
  }

  function assertExchanges(ourFlags, theirFlags, length) {
    const plaintext = createRandom(`openssl ${length}`).bytes(length);
    const fromUs = ours(`encrypt ${ourFlags}`, plaintext);
    assertSameBytes(openssl(`-d ${theirFlags}`, fromUs), plaintext);
    const fromThem = openssl(`-e ${theirFlags}`, plaintext);
    assertSameBytes(ours(`decrypt ${ourFlags}`, fromThem), plaintext);
  }

  for (const mode of ['ecb', 'cbc', 'ctr', 'ofb', 'cfb', 'cfb8', 'cfb1']) {
    for (const [bits, length] of [
      [128, 0],
      [192, 17],
      [256, MIB + 16],
    ]) {
      const name = `aes-${bits}-${mode}`;

      it(`exchanges ${length} bytes of ${name} with -K and -iv`, () => {
        const key = SECRET.toString('hex', 0, bits / 8);
        const iv = (flag) => (mode === 'ecb' ? '' : ` ${flag} ${IV}`);
        write('key', key);
        assertExchanges(
          `--cipher ${name} --key-file key${iv('--iv')}`,
          `-${name} -K ${key}${iv('-iv')}`,
          length,
        );
      });

      it(`exchanges ${length} bytes of ${name} with -pbkdf2`, () => {
        const iterations = (flag) => (bits === 192 ? ` ${flag} 77` : '');
        const theirs = `-${name} -pbkdf2 -pass file:key${iterations('-iter')}`;
        assertExchanges(
          `--cipher ${name} --password-file key${iterations('--iter')}`,
          theirs,
          length,
        );
      });
    }
  }

  describe('with a password file', () => {
    const ourFlags = '--cipher aes-256-cbc --password-file password';
    const theirFlags = '-aes-256-cbc -pbkdf2 -pass file:password';

    it('reads one line in the same way', () => {
      for (const contents of [
        'no newline',
        ' spaces \n',
        'pässword\r\n',
        '\ufeffmarked\n',
        'x'.repeat(1023),
      ]) {
        write('password', contents);
        assertExchanges(ourFlags, theirFlags, 40);
      }
    });

    it('decrypts with the first line of several', () => {
      write('password', ' spaces \nsecond\n');
      const encrypted = openssl(`-e ${theirFlags}`, 'hello');
      assert.equal(String(ours(`decrypt ${ourFlags}`, encrypted)), 'hello');
    });
  });
});
