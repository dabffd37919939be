'use strict';

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { childEnv } = require('../../support/child');
const {
  COMMAND,
  assertFailed,
  cheapPassphraseFile,
  succeeded,
  useWorkspace,
} = require('../../support/command');

describe('--password', () => {
  const { aesni, at, list, read, run, write } = useWorkspace();
  const AESNI = `"${process.execPath}" "${COMMAND}"`;
  const ENCRYPT = `printf hello | ${AESNI} encrypt --password --quiet --out sealed`;

  /**
   * Runs `line` on a terminal from util-linux's `script`, and answers each question as it appears.
   * The terminal's settings must end as they began.
   */
  async function converse(line, answers) {
    const script = `trap : INT; stty -g; ${line}; echo "status $?"; stty -g`;
    const child = spawn('script', ['--quiet', '--command', script, '/dev/null'], {
      cwd: at('.'),
      env: childEnv({ SHELL: '/bin/sh' }),
    });
    let screen = '';
    let answered = 0;
    child.stdout.setEncoding('utf8').on('data', (text) => {
      screen += text;
      // After an answer that was typed ahead, two questions can come in one piece.
      const asked = screen.split(/(?:P|Old p|New p)assphrase(?: again)?: /).length - 1;
      while (answered < asked) {
        const answer = answers[answered++];
        if (typeof answer === 'function') answer(screen, child.stdin);
        else child.stdin.write(answer);
      }
    });
    await once(child, 'close');
    const lines = screen.trim().split(/\r*\n/);
    assert.equal(lines.pop(), lines.shift());
    return lines.join('\n');
  }

  before(function () {
    if (process.platform !== 'linux' || spawnSync('script', ['--version']).status !== 0)
      this.skip();
  });

  it('asks twice to encrypt and once to decrypt, without echo, beside a pipe of data', async () => {
    assert.equal(
      await converse(ENCRYPT, ['wrong\x15cafè\x7fé\r\n', 'café\r']),
      'Passphrase: \nPassphrase again: \nstatus 0',
    );
    write('password', 'café\n');
    assert.equal(String(succeeded(aesni('decrypt --password-file password sealed'))), 'hello');
    assert.equal(
      await converse(`cat sealed | ${AESNI} decrypt --password`, ['cafe\u0301\r']),
      'Passphrase: \nhellostatus 0',
    );
  });

  it("serves OpenSSL's format too", async () => {
    await converse(`${ENCRYPT} --cipher aes-256-cbc`, ['secret\r', 'secret\r']);
    write('password', 'secret\n');
    const result = aesni('decrypt -q --cipher aes-256-cbc --password-file password sealed');
    assert.equal(String(succeeded(result)), 'hello');
  });

  for (const [what, answers, ending] of [
    ['two answers that differ', ['one\r', 'two\r'], /differ\nstatus 3$/],
    ['an empty answer', ['\r'], /is empty\nstatus 3$/],
    ['an arrow key', ['a\x1b[D\r', 'a\x1b[D\r'], /arrow keys\nstatus 3$/],
    ['Ctrl-D', ['\x04'], /no passphrase was entered\nstatus 3$/],
    ['Ctrl-C', ['one\r', 'on\x03'], /status 130$/],
  ]) {
    it(`restores the terminal and leaves no file after ${what}`, async () => {
      assert.match(await converse(ENCRYPT, answers), ending);
      assert.deepEqual(list(), ['key']);
    });
  }

  it('restores the terminal and leaves no file after a signal', async () => {
    const line = `sh -c 'echo "pid $$"; exec "$@"' sh ${AESNI} encrypt --password --out sealed key`;
    const hangUp = (screen) => process.kill(Number(/pid (\d+)/.exec(screen)[1]), 'SIGHUP');
    assert.match(await converse(line, [hangUp]), /status 129$/);
    assert.deepEqual(list(), ['key']);
  });

  /** An answer that comes once the rest of the pipeline has had time to interfere. */
  const slowly = (text) => (screen, keyboard) => sleep(500).then(() => keyboard.write(text));

  for (const [size, text] of [
    ['small', 'hello'],
    ['large', 'hello'.repeat(1 << 20)],
  ]) {
    it(`asks in turn in a pipeline that changes a ${size} file's passphrase`, async () => {
      write('password', 'old secret');
      succeeded(aesni('encrypt --password-file password --out a', text));
      const screen = await converse(
        `${AESNI} decrypt --password a | ${AESNI} encrypt --password --out b`,
        [slowly('old secret\r'), slowly('new secret\r'), 'new secret\r'],
      );
      assert.match(screen, /^Passphrase: \nPassphrase: \nPassphrase again: \n[^]*status 0$/);
      assert.doesNotMatch(screen, /secret/);
      write('password', 'new secret');
      assert.ok(String(succeeded(aesni('decrypt --password-file password b'))) === text);
    });
  }

  describe('in rekey', () => {
    const REKEY = `${AESNI} rekey --quiet --password --new-password a`;
    const OLD_FILE = cheapPassphraseFile('old secret', Buffer.from('hello'));
    const [OLD, NEW] = ['Old passphrase: \n', 'New passphrase: \nNew passphrase again: \n'];
    beforeEach(() => write('a', OLD_FILE));

    it('says which passphrase it wants, and shows nothing that is typed ahead', async () => {
      // At the full cost, so that the new passphrase comes while the old one is checked.
      write('password', 'old secret');
      succeeded(aesni('encrypt --password-file password --force --out a', 'hello'));
      const typeAhead = async (screen, keyboard) => {
        keyboard.write('old secret\r');
        await sleep(60);
        keyboard.write('new secret\r');
      };
      const screen = await converse(REKEY, [typeAhead, '', 'new secret\r']);
      assert.equal(screen, `${OLD}${NEW}status 0`);
      write('password', 'new secret');
      assert.equal(String(succeeded(aesni('decrypt --password-file password a'))), 'hello');
    });

    it('asks once for several files, as verify does, and goes on past a missing one', async () => {
      write('b', cheapPassphraseFile('new secret', Buffer.from('done')));
      write('c', OLD_FILE);
      const failure = 'aesni: absent: cannot read absent: no such file or directory\nstatus 5';
      assert.equal(
        await converse(`${REKEY} absent b c`, ['old secret\r', 'new secret\r', 'new secret\r']),
        `${OLD}${NEW}${failure}`,
      );
      assert.equal(
        await converse(`${AESNI} verify -q --password a b absent c`, ['new secret\r']),
        `Passphrase: \n${failure}`,
      );
    });

    it('asks only for the old one, if the new secret is a key', async () => {
      const line = `${AESNI} rekey --quiet --password --new-key-file key a`;
      assert.equal(await converse(line, ['old secret\r']), `${OLD}status 0`);
      assert.equal(String(succeeded(aesni('decrypt --key-file key a'))), 'hello');
    });

    for (const [what, answers, ending] of [
      [
        'a wrong old one',
        ['guess\r', 'a\r', 'a\r'],
        /again: \naesni: wrong passphrase.*\nstatus 4$/,
      ],
      ['new ones that differ', ['old secret\r', 'a\r', 'b\r'], /new passphrases differ\nstatus 3$/],
      ['Ctrl-C', ['old secret\r', 'ne\x03'], /status 130$/],
    ]) {
      it(`keeps the file after ${what}`, async () => {
        assert.match(await converse(REKEY, answers), ending);
        assert.deepEqual([list(), read('a')], [['a', 'key'], OLD_FILE]);
      });
    }
  });

  it('asks before --from-command starts its program, which then has the terminal', async () => {
    const program = `sh -c 'printf "Passphrase: " >&2; head -n 1'`;
    const line = `${AESNI} encrypt --password --out a --from-command -- ${program}`;
    assert.equal(
      await converse(line, ['secret\r', 'secret\r', 'typed\r']),
      'Passphrase: \nPassphrase again: \nPassphrase: typed\nstatus 0',
    );
    write('password', 'secret');
    assert.equal(String(succeeded(aesni('decrypt --password-file password a'))), 'typed\n');
  });

  it('leaves no file after Ctrl-C, even if the program of --from-command then exits 0', async () => {
    const program = `sh -c 'trap "exit 0" INT; echo half; printf "Passphrase: " >&2; sleep 20'`;
    const line = `${AESNI} encrypt --key-file key --out a --from-command -- ${program}`;
    assert.match(await converse(line, ['\x03']), /status 130$/);
    assert.deepEqual(list(), ['key']);
  });

  it('keeps echo off when a Node program earlier in the pipeline ends', async () => {
    write(
      'feed.js',
      "console.log('data'); setInterval(() => fs.existsSync('end') && process.exit(), 5)",
    );
    const endFeeder = (...args) => {
      write('end', '');
      slowly('secret\r')(...args);
    };
    const feeder = `"${process.execPath}" --eval "$(cat feed.js)"`;
    assert.equal(
      await converse(`${feeder} | ${AESNI} encrypt --password -q --out b`, [endFeeder, 'secret\r']),
      'Passphrase: \nPassphrase again: \nstatus 0',
    );
  });

  it('leaves the terminal as it was, though a command started during the prompt', async () => {
    const late = `until [ -e go ]; do sleep 0.02; done; ${AESNI} encrypt -q --key-file key --out b`;
    const startLate = (...args) => {
      write('go', '');
      slowly('secret\r')(...args);
    };
    const line = `${AESNI} encrypt --password -q key | { ${late}; }`;
    assert.match(await converse(line, [startLate, 'secret\r']), /status 0$/);
  });

  it('does not ask for a passphrase that an empty pipe makes useless', async () => {
    write('b', 'a backup');
    assert.match(
      await converse(`true | ${AESNI} encrypt --password --force --out b`, ['x\r', 'x\r']),
      /^aesni: standard input gave no bytes.*\nstatus 6$/,
    );
  });

  it('can be interrupted while it verifies, and shows its progress', async () => {
    write('password', 'secret');
    succeeded(aesni('encrypt --password-file password --out a', Buffer.alloc(8 << 20)));
    // A slow disk, on which the signal comes with the fifth read.
    write(
      'slow.js',
      `const fs = require('node:fs');
      const { readSync } = fs;
      let reads = 0;
      fs.readSync = (...args) => {
        if (args[1].length > 1e6) {
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 110);
          if (++reads === 5) process.kill(process.pid, process.env.SIGNAL);
        }
        return readSync(...args);
      };`,
    );
    for (const [signal, status] of [
      ['SIGINT', 130],
      ['SIGTERM', 143],
    ]) {
      const line = `SIGNAL=${signal} NODE_OPTIONS='-r ./slow.js' ${AESNI} verify --password a`;
      const screen = await converse(line, ['secret\r']);
      assert.match(screen, new RegExp(`% .* left[^]*status ${status}$`));
    }
  });

  it('points to --password-file where there is no terminal', () => {
    const args = ['--wait', process.execPath, COMMAND, 'encrypt', '--password'];
    assertFailed(run('setsid', args, { input: 'data' }), 'key', /terminal.*--password-file/);
  });
});
