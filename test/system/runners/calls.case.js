'use strict';
// Streams and asynchronous calls, with real timers and with fake ones that are never advanced.
/* global expect, jest, vi */
const { Buffer } = require('node:buffer');
const crypto = require('node:crypto');
const { once } = require('node:events');
const { readFile } = require('node:fs/promises');
const { buffer: collect } = require('node:stream/consumers');

const runner = typeof vi === 'undefined' ? jest : vi;
// Not text, which an encrypting stream refuses as its secret.
const [KEY, IV, DATA] = [32, 16, 3 << 20].map((size) => Buffer.alloc(size, 'ae5a01', 'hex'));
const digest = (bytes) => crypto.createHash('sha256').update(bytes).digest('hex');
const through = (stream, data) => collect(stream.end(data));
const EXPECTED = digest(crypto.createCipheriv('aes-256-ctr', KEY, IV).update(DATA));

// Fake ones come first, so that the package is loaded under them, and must still work after them.
for (const timers of ['useFakeTimers', 'useRealTimers']) {
  describe(timers, () => {
    let aesni;
    beforeEach(() => {
      runner[timers]();
      aesni = require('../../../lib/index.js');
    });
    afterEach(() => void runner.useRealTimers());

    it('runs on the backend asked for', () => {
      expect(aesni.info().backend === 'node').toBe(process.env.AESNI_BACKEND === 'node');
    });

    it('finishes updateAsync and encryptAsync', async () => {
      const cipher = aesni.createCipheriv('aes-256-ctr', KEY, IV);
      expect(digest(await cipher.updateAsync(DATA))).toBe(EXPECTED);
      const key = aesni.createKey('aes-256-ctr', KEY);
      expect(digest(await key.encryptAsync(IV, DATA))).toBe(EXPECTED);
    });

    it('finishes a mode that takes its message whole', async () => {
      const key = aesni.createKey('aes-256-ccm', KEY);
      const nonce = IV.subarray(0, 11);
      for (const data of [DATA, Buffer.alloc(16 << 20)]) {
        expect(digest(await key.encryptAsync(nonce, data))).toBe(digest(key.encrypt(nonce, data)));
      }
    });

    it('finishes a cipher stream', async () => {
      const cipher = aesni.createCipheriv('aes-256-ctr', KEY, IV, { async: true });
      expect(digest(await through(cipher, DATA))).toBe(EXPECTED);
    });

    it('finishes the segmented streams, and reports damage', async () => {
      const sealed = await through(aesni.createEncryptStream(KEY), DATA);
      expect(digest(await through(aesni.createDecryptStream(KEY), sealed))).toBe(digest(DATA));
      sealed[100] ^= 1;
      await expect(through(aesni.createDecryptStream(KEY), sealed)).rejects.toMatchObject({
        code: 'ERR_AESNI_AUTH_FAILED',
      });
    });

    it("finishes a range, and gives its source signals that are Node's own", async () => {
      const options = { segmentSize: 65536 };
      const sealed = await through(aesni.createEncryptStream(KEY, options), DATA);
      const aborts = [];
      async function read(position, length, { signal }) {
        // Node's signals carry this method. jsdom's, and a polyfill's, do not.
        expect(Symbol.for('nodejs.util.inspect.custom') in signal).toBe(true);
        aborts.push(once(signal, 'abort'));
        await readFile(__filename, { signal });
        return sealed.subarray(position, position + length);
      }
      const secrets = [Buffer.alloc(32), KEY];
      const file = await aesni.openEncrypted({ size: sealed.length, read }, secrets, options);
      expect(digest(await collect(file.createReadStream()))).toBe(digest(DATA));
      await Promise.all(aborts);
    });

    it("obeys the environment's AbortSignal", async () => {
      const controller = new AbortController();
      const { signal } = controller;
      const outcomes = Promise.allSettled([
        through(aesni.createEncryptStream(KEY, { signal }), DATA),
        aesni.createKey('aes-256-cfb8', KEY).encryptAsync(IV, DATA, { signal }),
      ]);
      controller.abort();
      expect((await outcomes).map(({ reason }) => reason?.code)).toEqual([
        'ABORT_ERR',
        'ABORT_ERR',
      ]);
    });
  });
}
