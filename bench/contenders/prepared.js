'use strict';
// Contenders that use prepared keys.

const aesni = require('../../lib/index.js');
const { hasBytes, specFor, unshared } = require('../harness/index.js');
const { createVector } = require('./reference.js');

/**
 * @typedef {{ key: aesni.AesKey, iv: Buffer | null, data: Buffer, output: Buffer }} Item
 * @typedef {{ spec: Bench.Spec, direction: Bench.Direction, item: Item, expected: Buffer,
 *   sectorSize?: number }} Message
 * @typedef {Message & { items: Item[], many: Function }} Context
 */

/** @type {(params: Bench.Params, padding?: boolean, spec?: Bench.Spec) => Promise<Message>} */
async function createMessage(params, padding = true, spec = specFor(params)) {
  const [{ direction, size }, { mode }] = [params, spec];
  const { input, output: expected } = await createVector(spec, params, (sealed) => {
    const [body, rest] = [sealed.subarray(0, size), sealed.subarray(size)];
    if (mode.name === 'siv') return Buffer.concat([rest, body]);
    return mode.padded && !padding ? body : sealed;
  });
  // Until it is decrypted, a padded message may be as long as its ciphertext.
  const room = direction === 'decrypt' && mode.tagLength === 0 ? input.length : expected.length;
  const key = aesni.createKey(spec.name, spec.key, mode.padded ? { padding } : undefined);
  const iv = mode.ivLength > 0 ? Buffer.from(spec.iv) : null;
  const item = { key, iv, data: Buffer.from(input), output: Buffer.allocUnsafe(room) };
  return { spec, direction, item, expected, sectorSize: params.sectorSize };
}

/** @type {(count: number, ...args: Parameters<typeof createMessage>) => Promise<Message[]>} */
const createMessages = (count, ...args) =>
  Promise.all(Array.from({ length: count }, () => createMessage(...args)));

/**
 * The timed calls. `unshared` copies them, so they may use only their parameters.
 * @satisfies {Record<string, (context: Context) => () => unknown>}
 */
const CALLS = {
  single: ({ direction, item: { key, iv, data, output } }) =>
    direction === 'encrypt'
      ? () => key.encrypt(iv, data, { output })
      : () => key.decrypt(iv, data, { output }),
  sectors: ({ direction, sectorSize, item: { key, iv, data, output } }) =>
    direction === 'encrypt'
      ? () => key.encrypt(iv, data, { sectorSize, output })
      : () => key.decrypt(iv, data, { sectorSize, output }),
  batch: ({ many, items }) => many.bind(null, items),
  loop: ({ direction, items }) => {
    return () => items.map(({ key, iv, data, output }) => key[direction](iv, data, { output }));
  },
  // A batch and a loop as they are most often written: under one key, and without `output`.
  allocatingBatch: ({ many, item: { key }, items }) => {
    const bare = items.map(({ iv, data }) => ({ key, iv, data }));
    return () => many(bare);
  },
  allocatingLoop: ({ direction, item: { key }, items }) => {
    return () => items.map(({ iv, data }) => key[direction](iv, data));
  },
};

/** @type {(messages: Message[]) => Bench.Contender['isCorrect']} */
const fillsOutputs = (messages) => (result) => {
  const isCorrect = hasBytes(Buffer.concat(messages.map(({ expected }) => expected)))(result);
  // Contenders share their buffers, and the next must fill them itself.
  for (const { item } of messages) item.output.fill(0);
  return isCorrect;
};

/** @type {(name: string, kind: keyof typeof CALLS, messages: Message[], threads?: number) => Bench.Contender} */
function keyContender(name, kind, messages, threads) {
  const [many, items] = [aesni[`${messages[0].direction}Many`], messages.map(({ item }) => item)];
  const call = unshared(CALLS[kind])({ ...messages[0], many, items });
  const prepare = threads ? () => aesni.configure({ threads }) : undefined;
  return { name, call, prepare, isCorrect: fillsOutputs(messages) };
}

module.exports = { createMessage, createMessages, fillsOutputs, keyContender };
