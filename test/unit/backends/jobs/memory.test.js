'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { assertSameBytes } = require('../../../support/assertions');
const { spawnNode } = require('../../../support/child');
const { ABORTED, blockPool } = require('../../../support/jobs');
const { coded, filled, randomCase, restoreThreadsAfterEach } = require('../../../support/keys');
const { startCipher } = require('../../../support/messages');
const { MIB, cipherOf } = require('../../../support/modes');
const { createRandom } = require('../../../support/random');

const caseOf = (mode, length, overrides) =>
  randomCase(createRandom(`job memory ${mode}`), cipherOf(mode), length, overrides);

const COPYING = ['--require', require.resolve('../../../support/copying-host')];

describe("a job's memory", () => {
  restoreThreadsAfterEach();

  for (const [where, backend, flags] of [
    ['on this host', '', []],
    ['where it is copied', '', COPYING],
    ['on the node backend', 'node', []],
  ]) {
    it(`may be taken away in mid-job, ${where}`, () => {
      const { status, signal, stdout, stderr } = spawnNode(
        ['--expose-gc', ...flags, require.resolve('./take-memory.js')],
        { env: { AESNI_BACKEND: backend } },
      );
      assert.deepEqual({ status, signal, stderr }, { status: 0, signal: null, stderr: '' });
      const { endings, peakMiB } = JSON.parse(stdout);
      assert.ok(Object.keys(endings).length >= 9);
      for (const [name, code] of Object.entries(endings))
        assert.equal(code, 'ERR_AESNI_INVALID_STATE', name);
      // Memory that was held and never let go would pass this.
      assert.ok(peakMiB < 400, `${peakMiB} MiB`);
    });
  }

  it('can be transferred once the job has settled', async () => {
    const { message, key, iv, plaintext, aad } = caseOf('gcm', MIB, { aad: filled(1000) });
    const [data, ownAad, output] = [plaintext, aad, filled(MIB + 16)].map((b) => new Uint8Array(b));
    await key.encryptAsync(iv, data, { aad: ownAad, output });
    await startCipher(aesni, message).updateAsync(data);
    for (const { buffer } of [data, ownAad, output]) {
      structuredClone(buffer, { transfer: [buffer] });
      assert.equal(buffer.byteLength, 0);
    }
  });

  it('is not written after an abort at once, and outlives key.destroy()', async () => {
    const { key, iv, plaintext } = caseOf('gcm', 4 * MIB);
    const expected = key.encrypt(iv, plaintext);
    const [controller, output] = [new AbortController(), filled(expected.length)];
    const unblock = blockPool();
    const aborted = key.encryptAsync(iv, plaintext, { output, signal: controller.signal });
    const job = key.encryptAsync(iv, plaintext);
    controller.abort();
    key.destroy();
    iv.fill(0);
    await assert.rejects(aborted, ABORTED).finally(unblock);
    assert.throws(() => key.encrypt(iv, plaintext), coded('KEY_DESTROYED'));
    assertSameBytes(output, filled(expected.length));
    assertSameBytes(await job, expected);
  });

  it('passes the same tests where it is copied', () => {
    const files = ['./memory.test.js', './lifetime.test.js', '../../keys/async.test.js'];
    const others = ['--invert', '--grep', 'taken away|where it is copied'];
    const mocha = [require.resolve('mocha/bin/mocha.js'), ...COPYING, ...others];
    const { status, stdout } = spawnNode([...mocha, ...files.map((file) => require.resolve(file))]);
    assert.equal(status, 0, stdout);
    assert.match(stdout, /\d\d passing/);
  });
});
