'use strict';
// backends/node.test.js runs this folder on the other backend.

const assert = require('node:assert/strict');
const { getEventListeners, once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { PassThrough, Readable } = require('node:stream');
const { setTimeout } = require('node:timers/promises');
const { pathToFileURL } = require('node:url');
const { decryptFile, encryptFile } = require('aesni');
const { assertSameBytes } = require('../../support/assertions');
const { evaluateInChild } = require('../../support/child');
const { SECRET, itOnPosix, succeeded, useWorkspace } = require('../../support/command');
const { createRandom } = require('../../support/random');
const { boundaryLengths, referenceStream } = require('../../support/references/segmented');

const NOT_AUTHENTIC = { code: 'ERR_AESNI_AUTH_FAILED' };
const INVALID = { code: 'ERR_AESNI_INVALID_ARGUMENT' };
const OVERWRITE = { overwrite: true };
const random = createRandom('whole files');
const [data, other] = [random.bytes(3 << 20), random.bytes(32)];
const short = data.subarray(0, 1000);
const sealed = referenceStream(SECRET, Buffer.alloc(40, 40), data);
const CALLS = [
  [encryptFile, data],
  [decryptFile, sealed],
];

describe('encryptFile and decryptFile', () => {
  const { aesni, at, list, read, write } = useWorkspace();
  const assertSealed = (name, plaintext, options) =>
    assertSameBytes(read(name), referenceStream(SECRET, read(name), plaintext, options));
  const openFiles = () =>
    process.platform === 'linux'
      ? fs
          .readdirSync('/proc/self/fd')
          .map((fd) => `/proc/self/fd/${fd}`)
          .filter((link) => fs.existsSync(link) && fs.readlinkSync(link).startsWith(at('.')))
      : [];

  /** `start(output, options)` must fail for a new output and for an old one, and change nothing. */
  async function assertFailsCleanly(start, expected) {
    write('old', 'old');
    const before = list();
    await assert.rejects(start(at('new'), {}), expected);
    await assert.rejects(start(at('old'), OVERWRITE), expected);
    assert.deepEqual([list(), String(read('old')), openFiles()], [before, 'old', []]);
  }

  for (const segmentSize of [57, 4096, 65536, undefined]) {
    it(`agree with the reference at the edges of segments of ${segmentSize ?? 'default'} bytes`, async () => {
      const options = { segmentSize, aad: 'context' };
      const many = Math.min(data.length, 600 * (segmentSize ?? Infinity));
      for (const length of [...boundaryLengths(segmentSize ?? 1 << 20), many]) {
        write('in', data.subarray(0, length));
        await encryptFile(at('in'), at('sealed'), SECRET, { ...options, ...OVERWRITE });
        assertSealed('sealed', read('in'), options);
        await decryptFile(at('sealed'), at('out'), SECRET, { ...options, ...OVERWRITE });
        assertSameBytes(read('out'), read('in'));
      }
      assert.deepEqual([list(), openFiles()], [['in', 'key', 'out', 'sealed'], []]);
    });
  }

  for (const [flags, secret] of [
    ['--key-file key', SECRET],
    ['--password-file password', { passphrase: 'cafe\u0301 au lait' }],
  ]) {
    it(`exchange files with the command's ${flags}`, async () => {
      write('password', 'caf\u00e9 au lait\n');
      write('in', data);
      await encryptFile(at('in'), at('ours'), secret, { aad: 'a' });
      assertSameBytes(succeeded(aesni(`decrypt ${flags} --aad a ours`)), data);
      succeeded(aesni(`encrypt ${flags} --aad a --out theirs in`));
      await decryptFile(at('theirs'), at('out'), secret, { aad: 'a' });
      assertSameBytes(read('out'), data);
    });
  }

  it('open stored passphrase files, but not with another secret', async () => {
    const fixture = (name) => path.join(__dirname, '..', '..', 'fixtures', 'files', name);
    for (const name of ['passphrase', 'passphrase-2']) {
      await decryptFile(fixture(name), at(name), { passphrase: 'fixture' }, { aad: 'fixture' });
      assertSameBytes(read(name), fs.readFileSync(fixture('plaintext')));
    }
    for (const secret of [SECRET, { passphrase: 'wrong' }])
      await assert.rejects(decryptFile(fixture('passphrase-2'), at('out'), secret), NOT_AUTHENTIC);
  });

  it('take file URLs and lists of secrets, and work in place', async () => {
    write('a b#', data);
    const url = pathToFileURL(at('a b#'));
    await encryptFile(url, url, [SECRET, other], OVERWRITE);
    assertSealed('a b#', data);
    await decryptFile(url, url, [other, SECRET], OVERWRITE);
    assertSameBytes(read('a b#'), data);
    assert.deepEqual(list(), ['a b#', 'key']);
  });

  itOnPosix('give plaintext mode 0600, even over a file that others may read', async () => {
    write('in', sealed);
    fs.writeFileSync(at('old'), 'old', { mode: 0o644 });
    for (const name of ['new', 'old']) {
      await decryptFile(at('in'), at(name), SECRET, OVERWRITE);
      assert.equal(fs.statSync(at(name)).mode & 0o777, 0o600);
    }
  });

  it('refuse an output that exists, or appears meanwhile', async () => {
    const input = new PassThrough();
    const late = encryptFile(input, at('out'), SECRET);
    while (list().length < 2) await setTimeout(1);
    write('out', 'theirs');
    input.end(short);
    await assert.rejects(late, { code: 'EEXIST' });
    for (const [call] of CALLS)
      await assert.rejects(call(at('key'), at('out'), SECRET), { code: 'EEXIST' });
    assert.deepEqual([list(), String(read('out'))], [['key', 'out'], 'theirs']);
  });

  it('refuse to encrypt in place a file that has another name', async () => {
    fs.linkSync(at('key'), at('link'));
    await assert.rejects(encryptFile(at('key'), at('key'), SECRET, OVERWRITE), {
      code: 'ERR_AESNI_FILE_LINKED',
    });
  });

  it('run many at once, of which one gets a contested name', async () => {
    const trips = Array.from({ length: 30 }, async (_, i) => {
      write(`${i}`, data.subarray(i, i * 5000));
      await encryptFile(at(`${i}`), at(`${i}.enc`), SECRET, { segmentSize: 65536 });
      await decryptFile(at(`${i}.enc`), at(`${i}.out`), SECRET);
      assertSameBytes(read(`${i}.out`), read(`${i}`));
    });
    await Promise.all(trips);
    const outcomes = await Promise.allSettled(
      trips.map((_, i) => encryptFile(at(`${i}`), at('one'), SECRET)),
    );
    const codes = outcomes.map(({ reason }) => reason?.code);
    assert.equal(codes.filter((code) => code === 'EEXIST').length, 29);
    assertSealed('one', read(`${codes.indexOf(undefined)}`));
  });

  describe('from a Readable', () => {
    it('take slow bytes, strings and nothing', async () => {
      async function* slow() {
        for (const chunk of [short, 'é', '', new Uint8Array(3)]) yield setTimeout(2, chunk);
      }
      await encryptFile(Readable.from(slow()), at('slow'), SECRET);
      assertSealed('slow', Buffer.concat([short, Buffer.from('é\0\0\0')]));
      await encryptFile(Readable.from([]), at('empty'), SECRET);
      assertSealed('empty', Buffer.alloc(0));
      await decryptFile(Readable.from([sealed]), at('out'), SECRET);
      assertSameBytes(read('out'), data);
    });

    const failure = new Error('the source failed');
    const premature = { code: 'ERR_STREAM_PREMATURE_CLOSE' };
    async function* failing(...chunks) {
      yield* chunks;
      throw failure;
    }
    const closed = async (stream) => (await once(stream.destroy(), 'close'), stream);
    const ended = async (stream) => (await stream.toArray(), stream);
    for (const [what, make, expected] of [
      ['fails at once', () => Readable.from(failing()), failure],
      ['fails after its last byte', (bytes) => Readable.from(failing(bytes)), failure],
      ['is a missing file', () => fs.createReadStream(at('missing')), { code: 'ENOENT' }],
      ['was destroyed', () => closed(new PassThrough()), premature],
      ['was destroyed with its end unread', () => closed(unread()), premature],
      ['has ended', () => ended(Readable.from([short])), INVALID],
      ['decodes text', () => new PassThrough().end(short).setEncoding('utf8'), INVALID],
      ['gives objects', () => Readable.from([{}]), INVALID],
    ]) {
      it(`leave nothing if it ${what}`, async () => {
        for (const [call, bytes] of CALLS) {
          const start = async (out, options) => call(await make(bytes), out, SECRET, options);
          await assertFailsCleanly(start, expected);
        }
      });
    }

    function unread() {
      const stream = new Readable({ read() {} });
      for (const chunk of [short, null]) stream.push(chunk);
      return stream;
    }

    it('destroy it when the call is refused', async () => {
      for (const [output, secret] of [
        ['key', SECRET],
        ['out', 'text'],
      ]) {
        const input = new PassThrough();
        const closing = new Promise((resolve) => input.on('close', resolve));
        await assert.rejects(encryptFile(input, at(output), secret));
        await closing;
      }
    });

    it('store an upload, answer a refused one, and drop one that is cut', async () => {
      const server = http.createServer(async (request, response) => {
        const outcome = await encryptFile(request, at(request.url), SECRET).catch((e) => e.code);
        response.end(outcome);
        server.emit('outcome', outcome);
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const { port } = server.address();
      const put = (name) =>
        http.request({ host: '127.0.0.1', port, path: name, method: 'PUT', agent: false });
      const answer = async (request) => (await (await once(request, 'response'))[0].toArray()) + '';
      try {
        assert.equal(await answer(put('/whole').end(data)), '');
        assertSealed('whole', data);
        assert.equal(await answer(put('/whole').end(short)), 'EEXIST');
        const cut = put('/cut').on('error', () => {});
        cut.write(data, () => cut.destroy());
        assert.deepEqual(await once(server, 'outcome'), ['ECONNRESET']);
        assert.deepEqual(list(), ['key', 'whole']);
      } finally {
        server.close().closeAllConnections();
      }
    });
  });

  describe('leave nothing, and an old file whole,', () => {
    const flipped = (index) => sealed.with(index, sealed.at(index) ^ 1);
    for (const [what, bytes, secret = SECRET] of [
      ['a wrong key', sealed, other],
      ['a passphrase for a key', sealed, { passphrase: 'words' }],
      ['damage in the header', flipped(5)],
      ['damage in the middle', flipped(2 << 20)],
      ['damage at the end', flipped(-1)],
      ['a cut between segments', sealed.subarray(0, 2 << 20)],
      ['an added byte', Buffer.concat([sealed, Buffer.of(0)])],
      ['an empty file', ''],
    ]) {
      it(`after ${what}`, () => {
        write('in', bytes);
        const start = (out, options) => decryptFile(at('in'), out, secret, options);
        return assertFailsCleanly(start, NOT_AUTHENTIC);
      });
    }

    it('after an abort at any stage', async () => {
      for (const [call, bytes] of CALLS) {
        write('in', bytes);
        write('out', 'old');
        // The call asks its signal before each read and each change, so this one fires at each in turn.
        for (let stage = 0; ; stage++) {
          let asked = 0;
          const { signal } = new AbortController();
          Object.defineProperty(signal, 'aborted', { get: () => asked++ >= stage });
          const error = await call(at('in'), at('out'), SECRET, { ...OVERWRITE, signal }).catch(
            (cause) => cause,
          );
          assert.deepEqual([list(), openFiles()], [['in', 'key', 'out'], []]);
          assert.deepEqual(getEventListeners(signal, 'abort'), []);
          if (!error) {
            assert.ok(stage > 5);
            break;
          }
          assert.deepEqual([error.code, String(read('out'))], ['ABORT_ERR', 'old']);
        }
      }
    });

    it('after an abort while a source stalls or a passphrase is derived', async () => {
      for (const secret of [SECRET, { passphrase: 'words' }]) {
        const start = (out, options) => {
          const controller = new AbortController();
          setTimeout(20).then(() => controller.abort());
          const { signal } = controller;
          return encryptFile(new PassThrough(), out, secret, { ...options, signal });
        };
        await assertFailsCleanly(start, { code: 'ABORT_ERR' });
      }
    });

    it('after a bad argument', async () => {
      for (const [call] of CALLS)
        for (const [input, secret, extra, expected = INVALID] of [
          [at('key'), SECRET, { force: true }],
          [at('key'), SECRET, { overwrite: 'yes' }],
          [at('key'), SECRET, { segmentSize: 56 }],
          [at('key'), { passphrase: 'words', salt: 'x' }],
          [at('key'), { passphrase: '' }, {}, { code: 'ERR_AESNI_INVALID_KEY' }],
          [at('key'), []],
          [short, SECRET],
          [new URL('data:,text'), SECRET],
          [at('missing'), SECRET, {}, { code: 'ENOENT' }],
        ]) {
          const start = (out, options) => call(input, out, secret, { ...options, ...extra });
          await assertFailsCleanly(start, expected);
        }
    });
  });

  describe('in a process', () => {
    const inChild = (task, ...args) =>
      evaluateInChild(task, {
        args: [at('in'), ...args],
        env: { AESNI_BACKEND: process.env.AESNI_BACKEND },
      });

    it('add no listener, change no setting, and take little memory for a small file', () => {
      async function observe(file) {
        const aesni = require('aesni');
        const { isDeepStrictEqual } = require('node:util');
        const state = () => [process.eventNames(), process.umask(), aesni.info().threads];
        const before = state();
        let [isSame, most] = [true, 0];
        setImmediate(function look() {
          isSame &&= isDeepStrictEqual(state(), before);
          most = Math.max(most, process.memoryUsage().arrayBuffers);
          setImmediate(look).unref();
        });
        const [secret, options] = [Buffer.alloc(32), { segmentSize: 2 ** 30, overwrite: true }];
        for (const open of [String, require('node:fs').createReadStream])
          for (const call of [aesni.encryptFile, aesni.decryptFile])
            await call(open(file), file, secret, options);
        return { isSame, most };
      }
      write('in', short);
      const { isSame, most } = inChild(observe);
      assert.ok(isSame);
      assert.ok(most < 4 << 20, `${most} bytes`);
      assertSameBytes(read('in'), short);
    });

    for (const [segmentSize, bytes, limit] of [
      [2 ** 30, 32 << 20, 4 << 20],
      [57, 200_000, 50_000],
    ]) {
      it(`let the event loop turn, with segments of ${segmentSize} bytes`, () => {
        /** The most that the calling thread encrypts or decrypts in one turn. */
        async function mostInOneTurn(file, options) {
          const aesni = require('aesni');
          const { backendKeyOf } = require('./lib/keys/key.js');
          const keys = Object.getPrototypeOf(
            backendKeyOf(aesni.createKey('aes-256-gcm', Buffer.alloc(32))),
          );
          const { run } = keys;
          let [now, most, turns] = [0, 0, 0];
          keys.run = function (flags, iv, data, aad, output, size) {
            most = Math.max(most, (now += size));
            return run.call(this, flags, iv, data, aad, output, size);
          };
          setImmediate(function turn() {
            [now, turns] = [0, turns + 1];
            setImmediate(turn).unref();
          });
          for (const call of [aesni.encryptFile, aesni.decryptFile])
            await call(file, file, Buffer.alloc(32), options);
          return { most, turns };
        }
        write('in', Buffer.alloc(bytes, 1));
        const { most, turns } = inChild(mostInOneTurn, { segmentSize, ...OVERWRITE });
        assert.ok(most <= limit && turns > 32, `${most} bytes, ${turns} turns`);
        assertSameBytes(read('in'), Buffer.alloc(bytes, 1));
      });
    }
  });
});
