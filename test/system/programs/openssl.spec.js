'use strict';

const assert = require('node:assert/strict');
const { assertSameBytes } = require('../../support/assertions');
const { SECRET, succeeded, useWorkspace } = require('../../support/command');
const { MIB } = require('../../support/modes');
const { createRandom } = require('../../support/random');

const IV = 'f0f1f2f3f4f5f6f7fffffffffffffffe';

describe('openssl enc', () => {
  const { aesni, run, write } = useWorkspace();

  function assertExchanges(ourFlags, theirFlags, length) {
    const plaintext = createRandom(`openssl ${length}`).bytes(length);
    const openssl = (direction, input) =>
      succeeded(run('openssl', `enc ${direction} ${theirFlags}`, { input }));
    const ours = (command, input) => {
      const { status, stdout, stderr } = aesni(`${command} ${ourFlags}`, input);
      assert.equal(status, 0, stderr);
      return stdout;
    };
    assertSameBytes(openssl('-d', ours('encrypt', plaintext)), plaintext);
    assertSameBytes(ours('decrypt', openssl('-e', plaintext)), plaintext);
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

  it('reads a password file in the same way', () => {
    for (const contents of [
      'no newline',
      ' spaces \n',
      'pässword\r\n',
      '\ufeffmarked\n',
      'x'.repeat(1023),
    ]) {
      write('password', contents);
      assertExchanges(
        '--cipher aes-256-cbc --password-file password',
        '-aes-256-cbc -pbkdf2 -pass file:password',
        40,
      );
    }
  });

  it('decrypts with the first line of a password file that has more', () => {
    write('password', 'first\nsecond\n');
    const flags = 'enc -aes-256-cbc -pbkdf2 -pass file:password';
    const encrypted = succeeded(run('openssl', flags, { input: 'hello' }));
    const { stdout } = aesni('decrypt --cipher aes-256-cbc --password-file password', encrypted);
    assert.equal(stdout.toString(), 'hello');
  });
});
