'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const aesni = require('aesni');
const {
  assertReturnsLikeNode,
  assertSameBytes,
  assertThrowsLikeNode,
} = require('../../support/assertions');
const { BAD_PADDING, DATA_REFUSED, NOT_AUTHENTIC } = require('../../support/errors');
const { flipBit, sampleMessage, startCipher, startDecipher } = require('../../support/messages');
const { KIB, cipherOf, describeModes, everyMode } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { referenceEncrypt } = require('../../support/reference');

const CBC = sampleMessage(cipherOf('cbc'));
const GCM = sampleMessage(cipherOf('gcm'));

const createCbc = (api, options, key = CBC.key) =>
  api.createCipheriv(CBC.cipher.name, key, CBC.iv, options);

/** Writes `chunks`, ends the stream and lists its events. */
async function recordEvents(stream, chunks) {
  const events = [];
  for (const name of ['data', 'end', 'finish', 'error'])
    stream.on(name, (...args) => events.push([name, ...args]));
  for (const chunk of chunks) stream.write(chunk);
  stream.end();
  await new Promise((resolve) => stream.on('close', resolve));
  return events;
}

describe('streams', () => {
  describeModes(everyMode, (cipher) => {
    it('returns everything from write(), end() and read() in one tick', () => {
      const message = sampleMessage(cipher);
      const encrypted = referenceEncrypt(message);
      const [encrypting, decrypting] = [
        startCipher(aesni, message),
        startDecipher(aesni, message, encrypted),
      ];
      encrypting.write(message.plaintext);
      decrypting.write(encrypted.ciphertext);
      const readAll = (stream) =>
        Buffer.concat([stream.end().read(), stream.read() ?? Buffer.alloc(0)]);
      assert.deepEqual(readAll(encrypting), encrypted.ciphertext);
      assert.deepEqual(readAll(decrypting), message.plaintext);
    });

    if (!cipher.oneShot) {
      it('can be piped in both directions', async () => {
        const message = sampleMessage(cipher, Math.min(200 * KIB + 5, cipher.longestBytes));
        const encrypted = referenceEncrypt(message);
        const pipe = (data, stream) =>
          buffer(Readable.from(createRandom('chunks').split(data, 9000)).pipe(stream));
        assertSameBytes(
          await pipe(message.plaintext, startCipher(aesni, message)),
          encrypted.ciphertext,
        );
        assertSameBytes(
          await pipe(encrypted.ciphertext, startDecipher(aesni, message, encrypted)),
          message.plaintext,
        );
      });
    }
  });

  it('emit the events of node:crypto, in its order', async () => {
    const chunks = [Buffer.alloc(5), Buffer.alloc(0), 'a string, é', new Uint8Array(300)];
    for (const message of [CBC, GCM]) {
      const record = (api) => recordEvents(startCipher(api, message), chunks);
      assert.deepEqual(await record(aesni), await record(crypto));
    }
  });

  it("have the tag ready in 'finish'", async () => {
    const cipher = startCipher(aesni, GCM);
    await once(cipher.resume().end(GCM.plaintext), 'finish');
    assert.deepEqual(cipher.getAuthTag(), referenceEncrypt(GCM).tag);
  });

  it("turn a failing final() into an 'error' event", async () => {
    const { ciphertext, tag } = referenceEncrypt(GCM);
    const forged = startDecipher(aesni, GCM, { tag: flipBit(tag, 0) });
    await assert.rejects(buffer(forged.end(ciphertext)), NOT_AUTHENTIC);
    const unpadded = referenceEncrypt({ ...CBC, plaintext: Buffer.alloc(16), padding: false });
    await assert.rejects(buffer(startDecipher(aesni, CBC).end(unpadded.ciphertext)), BAD_PADDING);
  });

  it('throw a failing update() from write()', () => {
    const cipher = startCipher(aesni, CBC);
    cipher.final();
    assert.throws(() => cipher.write(CBC.plaintext), DATA_REFUSED);
  });

  it('continue what update() began', () => {
    assertReturnsLikeNode((api) => {
      const cipher = createCbc(api);
      return [cipher.update(Buffer.alloc(20)), cipher.end(Buffer.alloc(20)).read()];
    });
  });

  it('take highWaterMark, and signal backpressure', () => {
    assertReturnsLikeNode((api) => {
      const cipher = createCbc(api, { highWaterMark: 40 });
      const accepted = [16, 16, 16, 16, 16, 16].map((length) => cipher.write(Buffer.alloc(length)));
      return [cipher.readableHighWaterMark, cipher.writableHighWaterMark, accepted];
    });
  });

  it('decode strings in the given or the default encoding', () => {
    assertReturnsLikeNode((api) => createCbc(api).end('00ff', 'hex').read());
    assertReturnsLikeNode((api) =>
      createCbc(api, { defaultEncoding: 'base64' }).end('AP8=').read(),
    );
  });

  it('emit strings when options.encoding was given for the key', () => {
    const output = createCbc(aesni, { encoding: 'hex' }, CBC.key.toString('hex'))
      .end(Buffer.alloc(5))
      .read();
    assert.equal(
      output,
      referenceEncrypt({ ...CBC, plaintext: Buffer.alloc(5) }).ciphertext.toString('hex'),
    );
  });

  it('notice a bad options.encoding only on first use', () => {
    assertReturnsLikeNode((api) => createCbc(api, { encoding: 'no-such-encoding' }).final());
    assertThrowsLikeNode((api) => createCbc(api, { encoding: 'no-such-encoding' }).write('text'));
  });

  it('can be destroyed in mid-message', async () => {
    const cipher = startCipher(aesni, GCM);
    cipher.write(GCM.plaintext);
    await once(cipher.destroy(), 'close');
    assert.equal(cipher.destroyed, true);
  });
});
