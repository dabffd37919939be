'use strict';

const assert = require('node:assert/strict');
const { spawnNode } = require('../../support/child');

/** Runs in a child. Prints the cases that were not refused, or that wrote before they were. */
function tryOverlaps() {
  const aesni = require('aesni');
  const plaintexts = [Buffer.alloc(21, 1), Buffer.alloc(21, 2)];
  const faults = [];
  let count = 0;
  for (const [mode, ivBytes] of Object.entries({
    ige: 32,
    pcbc: 16,
    'wrap-pad': 4,
    cbc: 16,
    gcm: 12,
  })) {
    const key = aesni.createKey(`aes-128-${mode}`, Buffer.alloc(16, 3));
    const iv = Buffer.alloc(ivBytes, 4);
    const aad = mode === 'gcm' ? Buffer.alloc(8, 5) : undefined;
    const sealed = plaintexts.map((plaintext) => key.encrypt(iv, plaintext, { aad }));
    for (const [many, inputs, size] of [
      [aesni.encryptMany, plaintexts, sealed[0].length],
      [aesni.decryptMany, sealed, 21],
    ]) {
      for (const field of ['output', 'data', 'iv', ...(aad ? ['aad'] : [])]) {
        for (const order of [1, -1]) {
          const memory = Buffer.alloc(200, 9);
          const writer = { key, iv, aad, data: inputs[0], output: memory.subarray(0, size) };
          const other = { key, iv, aad, data: inputs[1], output: Buffer.alloc(size) };
          // It starts at the last byte of the writer's output.
          memory.set(other[field], size - 1);
          other[field] = memory.subarray(size - 1, size - 1 + other[field].length);
          const before = Buffer.from(memory);
          let code;
          try {
            many(order > 0 ? [writer, other] : [other, writer]);
          } catch (error) {
            code = error.code;
          }
          if (code !== 'ERR_AESNI_OVERLAP' || !memory.equals(before))
            faults.push(`${mode} ${field}`);
          count++;
        }
      }
      const arena = Buffer.alloc(2 * size);
      const results = many(
        inputs.map((data, i) => ({
          key,
          iv,
          aad,
          data,
          output: arena.subarray(i * size, (i + 1) * size),
        })),
      );
      const expected = Buffer.concat(inputs === sealed ? plaintexts : sealed);
      if (!arena.equals(expected) || !Buffer.concat(results).equals(expected))
        faults.push(`${mode} side by side`);
    }
  }
  console.log(JSON.stringify({ faults, count }));
}

describe("a batch item's output", () => {
  for (const backend of ['', 'node']) {
    it(`may touch no memory of another item, on the ${backend || 'default'} backend`, () => {
      const { stdout, stderr } = spawnNode(['--eval', `(${tryOverlaps})()`], {
        env: { AESNI_BACKEND: backend },
      });
      assert.equal(stderr, '');
      assert.deepEqual(JSON.parse(stdout), { faults: [], count: 64 });
    });
  }
});
