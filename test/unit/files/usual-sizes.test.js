'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { assertSameBytes } = require('../../support/assertions');
const { useWorkspace } = require('../../support/command');
const { createRandom } = require('../../support/random');
const { boundaryLengths } = require('../../support/references/segmented');
const { through } = require('../../support/streams');
const stored = require('./stored');

const SIZES = [1 << 16, 1 << 20];
const NOT_AUTHENTIC = { code: 'ERR_AESNI_AUTH_FAILED' };
const data = createRandom('usual sizes').bytes(3 << 20);
const secrets = [Buffer.alloc(32, 1), stored.secret];

describe('with no segmentSize', () => {
  const { at, read, write } = useWorkspace();

  for (const [name, open] of Object.entries({
    createDecryptStream: (bytes, options) =>
      through(aesni.createDecryptStream(secrets, options), [bytes]),
    openEncrypted: async (bytes, options) =>
      stored.read(await aesni.openEncrypted(stored.sourceOf(bytes), secrets, options)),
    async decryptFile(bytes, options) {
      write('in', bytes);
      await aesni.decryptFile(at('in'), at('out'), secrets, { ...options, overwrite: true });
      return read('out');
    },
  })) {
    for (const segmentSize of SIZES) {
      it(`${name} opens segments of ${segmentSize} bytes, and refuses a cut file`, async () => {
        for (const length of new Set(SIZES.flatMap(boundaryLengths))) {
          const plaintext = data.subarray(0, length);
          assertSameBytes(await open(stored.seal(plaintext, { segmentSize })), plaintext);
        }
        const sealed = stored.seal(data, { segmentSize });
        for (const end of [0, 40, 56, ...SIZES.flatMap((size) => [size, size + 16, 2 * size]), -1])
          await assert.rejects(open(sealed.subarray(0, end)), NOT_AUTHENTIC);
        const otherSize = SIZES.find((size) => size !== segmentSize);
        await assert.rejects(open(sealed, { segmentSize: otherSize }), NOT_AUTHENTIC);
      });
    }
  }

  it("openEncrypted refuses a last segment that was moved to the other size's place", async () => {
    for (const [segmentSize, otherSize] of [SIZES, SIZES.toReversed()]) {
      const sealed = stored.seal(data.subarray(0, segmentSize), { segmentSize });
      const moved = Buffer.concat([
        Buffer.concat([sealed], otherSize),
        sealed.subarray(segmentSize),
      ]);
      await assert.rejects(aesni.openEncrypted(stored.sourceOf(moved), secrets), NOT_AUTHENTIC);
    }
  });
});
