'use strict';

const assert = require('node:assert/strict');
const { createSecretKey } = require('node:crypto');
const { once } = require('node:events');
const { createDecryptStream, createEncryptStream, openEncrypted } = require('aesni');
const { assertSameBytes } = require('../../support/assertions');
const { evaluateInChild } = require('../../support/child');
const { ABORTED } = require('../../support/jobs');
const { assertOwnsItsMemory, coded } = require('../../support/keys');
const { flipBit } = require('../../support/messages');
const { KIB, range } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { boundaryLengths, referenceStream } = require('../../support/references/segmented');
const { attempt, through } = require('../../support/streams');
const { read, seal, secret, sourceOf } = require('./stored');

const others = range(1, 3).map((n) => createRandom(`other secret ${n}`).bytes(32 + n));

describe('a secret that is text', () => {
  const hex = others[0].toString('hex');
  const utf16 = (text) => Buffer.from(text, 'utf16le');

  for (const [what, text] of Object.entries({
    'a password': Buffer.from('correct horse, battery & staple!'),
    'a password with a mark and CRLF': Buffer.from('\ufeffcorrect horse & battery 123\r\n'),
    'a password in UTF-16': utf16('\ufeffcorrect horse\r\n'),
    'a key file': Buffer.from(`${hex}\n`),
    'a key file in big-endian UTF-16': utf16(`\ufeff${hex}\r\n`).swap16(),
    'a key file with a Russian comment': Buffer.from(`# ключ\n${hex}\n`),
  })) {
    it(`only decrypts, if it is ${what}`, async () => {
      const code = 'ERR_AESNI_INVALID_KEY';
      for (const given of [text, createSecretKey(text)])
        assert.throws(() => createEncryptStream(given), { code, message: /^secret .*parseKey/ });
      assert.throws(() => createEncryptStream([text, secret]), { code, message: /^secret\[0\] / });
      const plaintext = Buffer.from('hello');
      const made = await through(createEncryptStream([secret, text]), [plaintext]);
      const old = referenceStream(text, made, plaintext, {});
      assertSameBytes(await through(createDecryptStream(text), [old]), plaintext);
      assertSameBytes(await read(await openEncrypted(sourceOf(old), [secret, text])), plaintext);
    });
  }

  it('is not seen in random bytes, NULs, or the bytes of byte-order marks', () => {
    const random = createRandom('not text');
    const filled = [0, 0xbb, 0xff].map((byte) => Buffer.alloc(32, byte));
    for (const bytes of [...filled, ...range(32, 300).map((length) => random.bytes(length))])
      createEncryptStream(bytes).destroy();
  });
});

describe('several secrets', () => {
  for (const segmentSize of [57, 100, 300 * KIB]) {
    it(`open ${segmentSize}-byte segments, wherever the right one stands`, async () => {
      const random = createRandom(`secrets ${segmentSize}`);
      const options = { aad: 'name', segmentSize };
      for (const length of boundaryLengths(segmentSize)) {
        const plaintext = random.bytes(length);
        const sealed = seal(plaintext, options);
        for (const place of [0, 1, 3]) {
          const secrets = others.toSpliced(place, 0, secret);
          const stream = createDecryptStream(secrets, options).on('data', assertOwnsItsMemory);
          assertSameBytes(await through(stream, random.split(sealed, 2 * segmentSize)), plaintext);
          const file = await openEncrypted(sourceOf(sealed), secrets, options);
          assert.equal(file.secretIndex, place);
          assertSameBytes(await read(file), plaintext);
        }
      }
    });
  }

  const options = { segmentSize: 100 };
  const plaintext = createRandom('secrets').bytes(200);
  const sealed = seal(plaintext, options);

  it('encrypt under the first', async () => {
    const made = await through(createEncryptStream([secret, ...others], options), [plaintext]);
    assertSameBytes(made, referenceStream(secret, made, plaintext, options));
  });

  it('give the index 0 for a lone secret, and the first of two equal ones', async () => {
    for (const secrets of [secret, [secret], [secret, secret]])
      assert.equal((await openEncrypted(sourceOf(sealed), secrets, options)).secretIndex, 0);
  });

  async function assertRefused(bytes, secrets) {
    const { output, error } = await attempt(createDecryptStream(secrets, options), [bytes]);
    assert.deepEqual([output.length, error?.code], [0, 'ERR_AESNI_AUTH_FAILED']);
    await assert.rejects(openEncrypted(sourceOf(bytes), secrets, options), coded('AUTH_FAILED'));
  }

  it('give nothing if none is right, or the header is changed or cut', async () => {
    for (const bytes of [sealed, seal(Buffer.alloc(0), options)]) {
      await assertRefused(bytes, others);
      for (const bit of range(0, 8 * 40 - 1))
        await assertRefused(flipBit(bytes, bit), [others[0], secret]);
      for (const length of range(0, 55))
        await assertRefused(bytes.subarray(0, length), [others[0], secret]);
    }
  });

  it("do not let a stream go on with another secret's segments", async () => {
    const foreign = referenceStream(others[0], sealed, plaintext, options);
    const mixed = Buffer.concat([sealed.subarray(0, 100), foreign.subarray(100)]);
    const secrets = [others[0], secret];
    const { error } = await attempt(createDecryptStream(secrets, options), [mixed]);
    assert.match(error.message, /^segment 2/);
    const file = await openEncrypted(sourceOf(mixed), secrets, options);
    await assert.rejects(read(file), coded('AUTH_FAILED'));
  });

  it('are copied at the call, in any form', async () => {
    const secrets = [createSecretKey(others[0]), Buffer.from(secret)];
    const stream = createDecryptStream(secrets, options);
    const opening = openEncrypted(sourceOf(sealed), secrets, options);
    secrets.pop().fill(0);
    assertSameBytes(await through(stream, [sealed]), plaintext);
    assert.equal((await opening).secretIndex, 1);
  });

  it('stop on a signal while they are tried', async () => {
    const controller = new AbortController();
    const stream = createDecryptStream([...others, secret], { signal: controller.signal });
    stream.on('data', assert.fail).end(seal(Buffer.alloc(3000 * KIB)));
    for (let turn = 0; turn < 5; turn++) await null;
    controller.abort();
    await assert.rejects(once(stream, 'close'), ABORTED);
  });

  it('are refused if there are none, and a bad one is named', async () => {
    const open = (secrets) => openEncrypted(sourceOf(sealed), secrets, options);
    for (const call of [createEncryptStream, createDecryptStream, open]) {
      for (const [secrets, code, message] of [
        [[], 'INVALID_ARGUMENT', /at least one/],
        [[secret, undefined], 'INVALID_ARGUMENT', /^secret\[1\] must be bytes/],
        [[[secret]], 'INVALID_ARGUMENT', /^secret\[0\] must be bytes/],
        [[secret, secret, secret.subarray(1)], 'INVALID_KEY', /^secret\[2\] must be at least 32/],
      ])
        await assert.rejects(async () => call(secrets), { code: `ERR_AESNI_${code}`, message });
    }
  });

  it('are all wiped, however the call ends', () => {
    async function copiesLeft() {
      // A secret this long is copied into a Buffer from allocUnsafeSlow.
      const SECRET_BYTES = 77;
      const copies = [];
      const { allocUnsafeSlow } = Buffer;
      Buffer.allocUnsafeSlow = (size) => {
        const bytes = allocUnsafeSlow(size);
        if (size === SECRET_BYTES) copies.push(bytes);
        return bytes;
      };
      const aesni = require('aesni');
      const [a, b, c] = [1, 2, 3].map((value) => Buffer.alloc(SECRET_BYTES, value));
      const sealed = Buffer.concat(await aesni.createEncryptStream([b, a]).end('text').toArray());
      const source = { size: sealed.length, read: (at, n) => sealed.subarray(at, at + n) };
      const calls = [
        [a, b, c],
        [a, c],
        [a, b, 'bad'],
      ].flatMap((secrets) => [
        async () => aesni.createDecryptStream(secrets).destroy(),
        async () => aesni.createDecryptStream(secrets).end(sealed).toArray(),
        async () => aesni.createDecryptStream(secrets).end('other data').toArray(),
        () => aesni.openEncrypted(source, secrets),
        () => aesni.openEncrypted({ size: 99, read: () => Buffer.alloc(99) }, secrets),
        () => aesni.openEncrypted('no source', secrets),
      ]);
      await Promise.allSettled(calls.map((call) => call()));
      return { made: copies.length, left: copies.filter((copy) => copy.some(Boolean)).length };
    }
    const { made, left } = evaluateInChild(copiesLeft);
    assert.ok(made >= 44, `${made} copies were seen`);
    assert.equal(left, 0);
  });
});
