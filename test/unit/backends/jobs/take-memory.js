'use strict';
// Takes a buffer's memory away in mid-job, in every way that this runtime has, and has it freed.
// Prints how each job ended. Run it with --expose-gc.
const { setImmediate } = require('node:timers/promises');
const aesni = require('aesni');

const BYTES = 40 << 20; // So large that malloc gives it back to the system.
const plain = () => ({ view: new Uint8Array(BYTES) });

const WAYS = {
  enqueue: {
    make: plain,
    take: ({ view }) =>
      new ReadableStream({ type: 'bytes', start: (stream) => stream.enqueue(view) }).cancel(),
  },
  'transfer list': {
    make: plain,
    take: ({ view }) => void structuredClone(view.buffer, { transfer: [view.buffer] }),
  },
  'grow WebAssembly': {
    make() {
      const memory = new WebAssembly.Memory({ initial: BYTES / 65536 });
      return { memory, view: new Uint8Array(memory.buffer) };
    },
    take: (owner) => void (owner.memory.grow(1), delete owner.memory),
  },
  ...('transfer' in ArrayBuffer.prototype && {
    'transfer to nothing': { make: plain, take: ({ view }) => void view.buffer.transfer(0) },
    'transfer to more': { make: plain, take: ({ view }) => void view.buffer.transfer(4 * BYTES) },
  }),
};

const [secret, iv] = [Buffer.alloc(16, 1), Buffer.alloc(16)];
const cfb = aesni.createKey('aes-128-cfb', secret);
const ccm = aesni.createKey('aes-128-ccm', secret);
const ROLES = {
  data: (view) => cfb.encryptAsync(iv, view),
  output: (output) => cfb.encryptAsync(iv, Buffer.alloc(BYTES), { output }),
  update: (view) => aesni.createCipheriv('aes-128-cfb', secret, iv).updateAsync(view),
  // The node backend has taken the AAD before the call returns.
  ...(aesni.info().backend !== 'node' && {
    aad: (aad) => ccm.encryptAsync(iv.subarray(0, 12), 'text', { aad }),
  }),
};

async function main() {
  const endings = {};
  for (const [way, { make, take }] of Object.entries(WAYS)) {
    for (const [role, start] of Object.entries(ROLES)) {
      const owner = make();
      const ending = start(owner.view).then(
        () => 'a result',
        (error) => error.code,
      );
      await take(owner);
      for (let round = 0; round < 2; round++) {
        globalThis.gc();
        await setImmediate();
      }
      endings[`${way}, ${role}`] = await ending;
    }
  }
  console.log(JSON.stringify({ endings, peakMiB: process.resourceUsage().maxRSS / 1024 }));
}

main();
