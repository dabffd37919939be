'use strict';

const assert = require('node:assert/strict');
const { finished } = require('node:stream/promises');
const aesni = require('aesni');
const { evaluateInChild } = require('../../support/child');
const { referenceStream } = require('../../support/references/segmented');

const PIECES = 40;
const secret = Buffer.alloc(32);
const options = { segmentSize: 1024 };
const plaintext = Buffer.alloc(PIECES * options.segmentSize);
const sealed = referenceStream(secret, Buffer.alloc(40, 40), plaintext, options);
const source = { size: sealed.length, read: (at, length) => sealed.subarray(at, at + length) };

/** Writes once the stream flows, since Node hands out all that it has buffered in one go. */
const fed = (stream, chunks) =>
  stream.once('resume', () => {
    for (const chunk of chunks) stream.write(chunk);
    stream.end();
  });

/** Each piece costs at least a millisecond, so a slower machine only lowers the result. */
async function mostPiecesInOneTurn(stream) {
  const counts = [0];
  let ticker = setImmediate(function tick() {
    counts.push(0);
    ticker = setImmediate(tick);
  });
  stream.on('data', () => {
    counts[counts.length - 1]++;
    for (const end = performance.now() + 1; performance.now() < end;);
  });
  await finished(stream).finally(() => clearImmediate(ticker));
  assert.ok(counts.reduce((sum, count) => sum + count) >= PIECES);
  return Math.max(...counts);
}

describe('the event loop', () => {
  for (const [name, start] of Object.entries({
    'a range from memory': async () =>
      (await aesni.openEncrypted(source, secret, options)).createReadStream(),
    'one long write to encrypt': () => fed(aesni.createEncryptStream(secret, options), [plaintext]),
    'one long write to decrypt': () => fed(aesni.createDecryptStream(secret, options), [sealed]),
    "an asynchronous cipher's queue of short writes"() {
      const cipher = aesni.createCipheriv('aes-256-ctr', secret, Buffer.alloc(16), { async: true });
      return fed(cipher, Array(PIECES).fill(secret));
    },
  })) {
    it(`turns during ${name}`, async () => {
      const most = await mostPiecesInOneTurn(await start());
      assert.ok(most <= 12, `${most} pieces in one turn`);
    });
  }

  it('turns during a stream under fake timers', () => {
    async function turnsDuringStream() {
      const realImmediate = setImmediate;
      require('node:test').mock.timers.enable();
      const { createEncryptStream } = require('aesni');
      let turned = false;
      realImmediate(() => (turned = true));
      const stream = createEncryptStream(Buffer.alloc(32), { segmentSize: 100 });
      stream.on('data', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1));
      await require('node:events').once(stream.end(Buffer.alloc(2000)), 'end');
      return turned;
    }
    assert.equal(evaluateInChild(turnsDuringStream), true);
  });
});
