'use strict';

const assert = require('node:assert/strict');
const { readKeyFile, readPasswordFile } = require('../../../lib/cli/secret-files');
const { childEnv } = require('../../support/child');
const {
  COMMAND,
  EXIT,
  SECRET,
  assertFailed,
  itOnPosix,
  succeeded,
  useWorkspace,
} = require('../../support/command');

const hex = SECRET.toString('hex');
const utf16 = (text) => Buffer.from(text, 'utf16le');

describe('a key file', () => {
  const { aesni, at, shell, write } = useWorkspace();
  const keyOf = (contents, keyBytes = 32) => {
    write('saved', contents);
    return readKeyFile(at('saved'), keyBytes, false);
  };

  for (const [form, contents] of Object.entries({
    'hex without a newline': hex,
    'upper case with CRLF': `${hex.toUpperCase()}\r\n`,
    'UTF-8 with a byte-order mark': `\ufeff${hex}\n`,
    'UTF-16 from PowerShell': utf16(`\ufeff${hex}\r\n`),
    'UTF-16, big-endian': utf16(`\ufeff${hex}\r\n`).swap16(),
    'UTF-16 without a byte-order mark': utf16(hex),
    'hex among blank lines and spaces': `\n\n \t${hex}\u00a0 \n\n`,
    'hex wrapped as xxd does': `${hex.slice(0, 60)}\n${hex.slice(60)}\n`,
    'hex in pairs': hex.match(/../g).join(' '),
    'hex with colons': hex.match(/../g).join(':'),
    'hex after 0x, in quotes': `"0x${hex}" \r\n`,
    'hex under a comment': `# backups\n${hex}\n`,
    'under a comment in UTF-8': `# clé de sauvegarde\n${hex}\n`,
    'under a comment with a line separator': `\ufeff # 鍵\u2028🔑\r\n${hex}\r\n`,
    'between comments in UTF-16': utf16(`\ufeff# ключ 上\r\n${hex}\r\n# clé`),
    'under a comment in bare UTF-16': utf16(`# clé 上\n${hex}`),
    'under a comment in big-endian UTF-16': utf16(`\ufeff# clé 上\n${hex}`).swap16(),
    'under a rule of box characters in UTF-16': utf16(`\u3000# ${'─'.repeat(78)}不Њ😊\n${hex}`),
    'among narrow spaces in UTF-16': utf16(`\u202f${hex}\u200b\u202f\x1a`).swap16(),
    'under a comment that holds NULs': `#${'\0'.repeat(40)}\n${hex}`,
    'under a comment in Windows-1252': Buffer.from(`# cl\xe9 \x85 \x80\r\n${hex}\r\n`, 'latin1'),
    'under a comment in Shift JIS': Buffer.from(`# \x8c\xae\x95\x5c\r${hex}\r`, 'latin1'),
    base64: `${SECRET.toString('base64')}\n`,
    'base64 in UTF-16': utf16(`\ufeff${SECRET.toString('base64')}\r\n`),
    base64url: SECRET.toString('base64url'),
    'raw bytes': SECRET,
  })) {
    it(`may be ${form}`, () => assert.deepEqual(keyOf(contents), SECRET));
  }

  it('keeps raw bytes that look like spaces, a comment or a byte-order mark', () => {
    for (const start of ['fffe', 'efbbbf', '200a', '23', '2300', '0023', '23e90a410a23']) {
      const key = Buffer.from(`${start}${hex}`.slice(0, 60).concat('0d0a'), 'hex');
      assert.deepEqual(keyOf(key), key);
    }
  });

  it('is raw bytes for decryption if it has their length and is not ASCII, so that old files open', () => {
    const contents = Buffer.from(`${'# clé'.padEnd(30, '.')}\n`);
    assert.throws(() => keyOf(contents), /holds nothing/);
    assert.deepEqual(readKeyFile(at('saved'), 32, true), contents);
  });

  for (const [form, contents, cause, keyBytes] of [
    ['nothing', ' \n', /holds nothing/],
    ['a digit too few', hex.slice(1), /63 hex digits/],
    ['32 hex digits, which are also 32 bytes', hex.slice(32), /32 hex digits/],
    ['a password of 32 bytes', 'correct horse, battery & staple!', /neither hex nor base64/],
    ['a mistyped digit', `${hex.slice(1)}O`, /not hex/],
    [
      'a short key and a comment, 32 bytes in all',
      `# clé\n${SECRET.toString('base64', 16)}\n`,
      /give 16 bytes/,
    ],
    ['only a comment, of 32 bytes', `${'# clé'.padEnd(30, '.')}\n`, /holds nothing/],
    [
      'a digit too few, and a comment',
      Buffer.from(`# clé\n${hex.slice(1)}`, 'latin1'),
      /63 hex digits/,
    ],
    ['two keys', `${hex}\n${hex}\n`, /128 hex digits/],
    ['raw bytes and a newline', Buffer.concat([SECRET, Buffer.from('\n')]), /newline added/],
    ['a key too long for the cipher', hex, /64 hex digits; it needs 32/, 16],
    ['something large', Buffer.alloc(5000), /more than 4096 bytes/],
  ]) {
    it(`is refused if it holds ${form}`, () => {
      assert.throws(
        () => keyOf(contents, keyBytes),
        ({ exitCode, message }) => {
          assert.match(message, cause);
          assert.ok(!message.includes(hex.slice(40, 48)), 'the message shows the key');
          return exitCode === EXIT.key;
        },
      );
    });
  }

  it('is not named when it is missing, since the name may be the secret', () => {
    for (const args of [
      'encrypt --key-file',
      'decrypt --password-file',
      'encrypt --cipher aes-256-cbc --password-file',
      'rekey --key-file key --out - - --new-password-file',
    ]) {
      const result = aesni(`${args} hunter2`, '');
      assertFailed(
        result,
        'key',
        RegExp(`file that ${args.split(' ').at(-1)} names: no such file`),
      );
      assert.doesNotMatch(result.stderr, /hunter2/);
    }
  });

  itOnPosix('may be a pipe', () => {
    write('sealed', succeeded(aesni('encrypt --key-file key', 'hello')));
    assert.equal(
      String(succeeded(shell('cat key | aesni decrypt --key-file /dev/stdin sealed'))),
      'hello',
    );
  });
});

describe('a key in the environment', () => {
  const { aesni, run, write } = useWorkspace();
  const withKey = (value, args, input = '') =>
    run(process.execPath, [COMMAND, ...args.split(' ')], {
      env: childEnv({ MY_KEY: value }),
      input,
    });

  for (const [text, key, cause] of [
    ['correct-horse-battery-staple-and-seven-cats', 'base64', /sentence.*password-file/],
    ['оченьдлинныйключ', 'utf8', /neither hex nor base64/],
  ]) {
    it(`opens old files, as a key file does, but encrypts none if it is ${text}`, () => {
      write('typed', text);
      write('spelled', Buffer.from(text, key).toString('hex'));
      const sealed = succeeded(aesni('encrypt --key-file spelled', 'hello'));
      // A variable never holds a raw key.
      for (const option of ['key-file typed', 'key-env MY_KEY'].slice(0, key === 'utf8' ? 1 : 2)) {
        assertFailed(withKey(text, `encrypt --${option}`), 'key', cause);
        const toTyped = `rekey --key-file spelled --new-${option} --out - -`;
        assertFailed(withKey(text, toTyped, sealed), 'key', /use --new-password-file/);
        assert.equal(String(succeeded(withKey(text, `decrypt --${option}`, sealed))), 'hello');
        succeeded(withKey(text, `verify --${option}`, sealed));
        const moved = withKey(text, `rekey --${option} --new-key-file key --out - -`, sealed);
        assert.equal(String(succeeded(aesni('decrypt --key-file key', succeeded(moved)))), 'hello');
      }
    });
  }

  it("is the same key as in a file, for OpenSSL's format too", () => {
    for (const flags of ['', ' --quiet --cipher aes-256-ecb']) {
      const sealed = succeeded(aesni(`encrypt --key-file key${flags}`, 'hello'));
      const result = withKey(`"${hex}"\r`, `decrypt --key-env MY_KEY${flags}`, sealed);
      assert.equal(String(succeeded(result)), 'hello');
    }
  });

  it('is refused with its cause, and never shown', () => {
    for (const [value, name, cause] of [
      [hex, 'AESNI_BACKUP_KEY_OF_THE_YEAR', /^(?!.*YEAR).*--key-env names is not set/],
      ['', 'MY_KEY', /variable MY_KEY holds nothing/],
      [hex.slice(2), 'MY_KEY', /MY_KEY holds 62 hex digits; it needs 64/],
      [hex, hex, /--key-env names is not set; .*give its name/],
      [hex, hex.toUpperCase(), /--key-env names is not set/],
    ]) {
      const result = withKey(value, `encrypt --key-env ${name}`);
      assertFailed(result, 'key', cause);
      assert.doesNotMatch(result.stderr, /[\da-f]{8}/i);
    }
    assertFailed(aesni('encrypt --key-env=', ''), 'usage', /needs the name of a variable/);
    assertFailed(aesni('encrypt --key-env A --key-file key', ''), 'usage', /does not apply with/);
  });
});

describe('a password file', () => {
  const { at, write } = useWorkspace();
  function passwordOf(contents) {
    const warnings = [];
    write('saved', contents);
    return [
      String(readPasswordFile(at('saved'), (warning) => warnings.push(warning))),
      warnings.join(),
    ];
  }

  it('gives its first line, spaces included', () =>
    assert.deepEqual(passwordOf(' pass \nmore'), [' pass ', '']));

  itOnPosix('keeps a CR or a byte-order mark as OpenSSL does, with a warning', () => {
    assert.match(passwordOf('pass\r\n').join('|'), /^pass\r\|.*CRLF/);
    assert.match(passwordOf('\ufeffpass').join('|'), /^\ufeffpass\|.*byte-order mark/);
  });

  it('is refused where OpenSSL would use only a part of the password', () => {
    for (const [contents, message] of [
      [utf16('\ufeffpass'), /UTF-16/],
      ['\npass', /empty/],
      ['x'.repeat(1024), /1023/],
    ]) {
      assert.throws(() => passwordOf(contents), { exitCode: EXIT.key, message });
    }
  });
});
