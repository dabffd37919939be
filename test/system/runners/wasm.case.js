'use strict';
/* global expect */
const aesni = require('../../../lib/index.js');

it("lets WebAssembly's memory grow after a job has read it", async () => {
  const memory = new WebAssembly.Memory({ initial: 64 });
  const key = aesni.createKey('aes-256-ctr', new Uint8Array(32));
  await key.encryptAsync(new Uint8Array(16), new Uint8Array(memory.buffer));
  expect(memory.grow(1)).toBe(64);
});
