'use strict';

const assert = require('node:assert/strict');
const { createSecretKey } = require('node:crypto');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { inspect } = require('node:util');
const { configure, createDecryptStream, createEncryptStream, encryptedSize } = require('aesni');
const { assertSameBytes } = require('../../support/assertions');
const { ABORTED } = require('../../support/jobs');
const { assertOwnsItsMemory, coded, restoreThreadsAfterEach } = require('../../support/keys');
const { flipBit } = require('../../support/messages');
const { KIB, MIB, range } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const {
  HEADER_BYTES,
  boundaryLengths,
  bytesInSegments,
  referenceStream,
} = require('../../support/references/segmented');
const { attempt, through } = require('../../support/streams');

const secret = createRandom('stream secret').bytes(32);
const encrypt = (plaintext, options) => through(createEncryptStream(secret, options), [plaintext]);

describe('segmented streams', () => {
  restoreThreadsAfterEach();

  for (const segmentSize of [57, 100, 4 * KIB, undefined]) {
    it(`match the reference beside each boundary, with ${segmentSize ?? 'default'} segments`, async () => {
      const random = createRandom(`boundaries ${segmentSize}`);
      const size = segmentSize ?? MIB;
      for (const length of boundaryLengths(size)) {
        const [plaintext, options] = [
          random.bytes(length),
          { aad: random.bytes(random.integer(0, 40)), segmentSize },
        ];
        const cut = (data) => random.split(data, random.pick([size >> 3, size, 4 * size]));
        const sealed = await through(createEncryptStream(secret, options), cut(plaintext));
        assert.equal(sealed[0], HEADER_BYTES);
        assertSameBytes(sealed, referenceStream(secret, sealed, plaintext, options));
        assertSameBytes(
          await through(createDecryptStream(secret, options), cut(sealed)),
          plaintext,
        );
      }
    });
  }

  it('give each segment as one chunk, the first with the header', async () => {
    for (const segmentSize of [57, 8 * KIB, MIB]) {
      for (const length of [0, ...boundaryLengths(segmentSize)]) {
        const chunks = [];
        const stream = createEncryptStream(secret, { segmentSize });
        await once(
          stream.on('data', (chunk) => chunks.push(chunk)).end(Buffer.alloc(length)),
          'end',
        );
        const size = encryptedSize(length, { segmentSize });
        assert.equal(chunks.length, Math.ceil(size / segmentSize));
        for (const [index, chunk] of chunks.entries()) {
          assert.equal(chunk.length, Math.min(segmentSize, size - index * segmentSize));
          assertOwnsItsMemory(chunk);
        }
      }
    }
  });

  it('keep their order on any number of threads', async () => {
    const [plaintext, options] = [
      createRandom('order').bytes(12 * MIB),
      { segmentSize: 600 * KIB },
    ];
    for (const threads of [1, 2, 7]) {
      configure({ threads });
      const sealed = await encrypt(plaintext, options);
      assertSameBytes(sealed, referenceStream(secret, sealed, plaintext, options));
      assertSameBytes(await through(createDecryptStream(secret, options), [sealed]), plaintext);
    }
  });

  it('draw a new salt and nonce prefix each time', async () => {
    const [first, second] = [await encrypt('x'), await encrypt('x')];
    assert.notDeepEqual(first.subarray(1, 33), second.subarray(1, 33));
    assert.notDeepEqual(first.subarray(33, 40), second.subarray(33, 40));
  });

  it('copy the secret and the AAD, and take a KeyObject, text and long AAD', async () => {
    const text = 'é'.repeat(2000);
    const [copy, aad] = [Buffer.from(secret), Buffer.from(text)];
    const decrypting = createDecryptStream(copy, { aad });
    [copy, aad].forEach((bytes) => bytes.fill(0));
    const sealed = await through(createEncryptStream(createSecretKey(secret), { aad: text }), [
      'hello',
    ]);
    assert.equal(String(await through(decrypting, [sealed])), 'hello');
  });

  it('are done with a chunk when its write calls back, and give chunks that own their memory', async () => {
    const [stream, chunk, pieces] = [createEncryptStream(secret), Buffer.alloc(700 * KIB), []];
    stream.on('data', (piece) => pieces.push(piece));
    for (const value of range(1, 5))
      await new Promise((resolve) => {
        stream.write(chunk.fill(value), resolve);
      });
    await once(stream.end(), 'end');
    pieces.forEach(assertOwnsItsMemory);
    const plaintext = Buffer.concat(range(1, 5).map((value) => Buffer.alloc(chunk.length, value)));
    assertSameBytes(Buffer.concat(pieces), referenceStream(secret, pieces[0], plaintext));
  });

  it('hold back, within one large write too, while nothing reads', async () => {
    configure({ threads: 2 });
    const plaintext = Buffer.alloc(24 * MIB, 1);
    for (const [create, input] of [
      [createEncryptStream, plaintext],
      [createDecryptStream, await encrypt(plaintext)],
    ]) {
      const stream = create(secret);
      let written = false;
      stream.end(input, () => {
        written = true;
      });
      await sleep(200);
      assert.ok(
        !written && stream.readableLength <= 2 * MIB,
        `${stream.readableLength} bytes wait`,
      );
      const { length } = Buffer.concat(await stream.toArray());
      assert.equal(
        length,
        create === createDecryptStream ? plaintext.length : plaintext.length + 40 + 25 * 16,
      );
    }
  });

  it('stop on a signal or on destroy, and never end', async () => {
    const controller = new AbortController();
    const aborted = createEncryptStream(secret, { signal: controller.signal });
    const destroyed = createEncryptStream(secret);
    for (const stream of [aborted, destroyed])
      stream
        .on('end', () => assert.fail('ended'))
        .end(Buffer.alloc(8 * MIB))
        .resume();
    controller.abort();
    await Promise.all([
      assert.rejects(once(aborted, 'close'), ABORTED),
      once(destroyed.destroy(), 'close'),
    ]);
    await sleep(50);
  });

  it('refuse bad arguments at once', () => {
    for (const create of [createEncryptStream, createDecryptStream]) {
      assert.throws(() => create(secret.subarray(1)), coded('INVALID_KEY'));
      for (const bad of [undefined, 'a'.repeat(32), 7])
        assert.throws(() => create(bad), coded('INVALID_ARGUMENT'));
      for (const options of [
        7,
        { aad: 7 },
        { signal: {} },
        ...[56, 100.5, '4096', 2 ** 30 + 1, NaN].map((segmentSize) => ({ segmentSize })),
      ]) {
        assert.throws(() => create(secret, options), coded('INVALID_ARGUMENT'));
      }
    }
  });

  it('show no secret', () => {
    const shown = inspect(createDecryptStream(Buffer.alloc(32, 0xab)), {
      depth: null,
      showHidden: true,
    });
    assert.doesNotMatch(shown, /ab ab|171, 171/);
  });
});

for (const segmentSize of [80, 300 * KIB]) {
  describe(`a damaged stream of ${segmentSize}-byte segments`, () => {
    const options = { aad: 'context', segmentSize };
    const plaintext = createRandom('damage').bytes(bytesInSegments(4, segmentSize));
    const edges = range(0, 4).flatMap((count) =>
      [-17, -16, -1, 0, 1, 15, 16, 17].map((step) => count * segmentSize + step),
    );
    const places = (segmentSize < KIB ? range(0, 4 * segmentSize) : edges).filter(
      (at) => at >= 0 && at < 4 * segmentSize,
    );
    const segment = (bytes, index) =>
      bytes.subarray(index * segmentSize, (index + 1) * segmentSize);
    let sealed;
    before(async () => {
      sealed = await encrypt(plaintext, options);
    });

    /** `intact` segments come before the damage, and only they may come out. */
    async function assertRefused(input, intact, stream = createDecryptStream(secret, options)) {
      const { output, error } = await attempt(stream, [input]);
      assert.equal(error?.code, 'ERR_AESNI_AUTH_FAILED');
      assert.ok(
        output.length <= Math.max(0, bytesInSegments(intact, segmentSize)),
        `${output.length} bytes came out`,
      );
      assertSameBytes(output, plaintext.subarray(0, output.length));
    }

    it('fails when it is cut', async () => {
      for (const at of places)
        await assertRefused(sealed.subarray(0, at), Math.floor((at - 1) / segmentSize));
    });

    it('fails when it is altered', async () => {
      for (const at of places)
        await assertRefused(flipBit(sealed, 8 * at + (at % 8)), Math.floor(at / segmentSize));
    });

    it('fails when it is extended', async () => {
      for (const extra of [Buffer.alloc(1), Buffer.alloc(16), segment(sealed, 3), sealed]) {
        await assertRefused(Buffer.concat([sealed, extra]), 3);
      }
    });

    it('fails when segments are swapped, repeated, dropped or taken from another stream', async () => {
      for (const order of [
        [0, 2, 1, 3],
        [0, 1, 1, 2, 3],
        [0, 1, 3],
        [0, 1, 3, 2],
      ]) {
        const intact = order.findIndex((index, place) => index !== place);
        await assertRefused(Buffer.concat(order.map((index) => segment(sealed, index))), intact);
      }
      const other = await encrypt(plaintext, options);
      await assertRefused(Buffer.concat([sealed, other, sealed, sealed].map(segment)), 1);
    });

    it('gives nothing under another secret, AAD or segment size', async () => {
      await assertRefused(sealed, 0, createDecryptStream(flipBit(secret, 0), options));
      await assertRefused(sealed, 0, createDecryptStream(secret, { segmentSize }));
      await assertRefused(
        sealed,
        0,
        createDecryptStream(secret, { ...options, segmentSize: segmentSize + 1 }),
      );
    });
  });
}

describe('text that is written to an encrypting stream', () => {
  const aesni = require('aesni');
  const secret = Buffer.alloc(32, 0x99);

  it('is read in its encoding', async () => {
    const stream = aesni.createEncryptStream(secret);
    stream.write('a😀');
    stream.end('ff00', 'hex');
    const chunks = await stream.pipe(aesni.createDecryptStream(secret)).toArray();
    assert.equal(Buffer.concat(chunks).toString('hex'), '61f09f9880ff00');
  });

  it('is refused with a lone surrogate, as by updateAsync', async () => {
    const refusal = { code: 'ERR_AESNI_INVALID_ARGUMENT', message: /lone surrogate/ };
    await assert.rejects(aesni.createEncryptStream(secret).end('a\ud83d').toArray(), refusal);
    const cipher = aesni.createCipheriv('aes-256-ctr', secret, Buffer.alloc(16));
    await assert.rejects(cipher.updateAsync('a\ud83d'), refusal);
  });
});
