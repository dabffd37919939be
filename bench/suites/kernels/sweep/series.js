'use strict';

// The cases of one series share their keys, addresses and compiled loop, so that they differ only
// in length or in the number of streams.

const aesni = require('../../../../lib/index.js');
const { checkOutput } = require('../../../harness/measure.js');
const { unshared } = require('../../../harness/unshared.js');
const { createMessage, createMessages, fillsOutputs } = require('../../keys/contenders.js');
const { BLOCK } = require('../cycles.js');
const { UNPADDED, pointOf } = require('../routes.js');

/**
 * @typedef {import('../../keys/calls.js').Item} Item
 * @typedef {import('../rounds.js').Entrant} Entrant
 * @typedef {(params: import('../routes.js').Params, cases: number[]) => Promise<Entrant[]>} Enter
 *   names each entrant by its case
 */

/**
 * @template T
 * @param {(input: T) => unknown} call
 * @param {T} input
 * @param {number} calls
 */
function timeCalls(call, input, calls) {
  call(input);
  const start = process.hrtime.bigint();
  for (let i = 0; i < calls; i++) call(input);
  return Number(process.hrtime.bigint() - start);
}

/** @type {Record<string, (item: Item) => Buffer>} */
const CALLS = {
  encrypt: ({ key, iv, data, output }) => key.encrypt(iv, data, { output }),
  decrypt: ({ key, iv, data, output }) => key.decrypt(iv, data, { output }),
};

/** @type {Enter} */
async function enterLengths(params, lengths) {
  const point = pointOf(params);
  const key = aesni.createKey(point.spec.name, point.spec.key, UNPADDED);
  const [source, target] = [0, 1].map(() => Buffer.alloc(Math.max(...lengths) + BLOCK));
  const call = unshared(CALLS[point.direction]);
  const loop = unshared(timeCalls);
  const entrants = [];
  for (const size of lengths) {
    const message = await createMessage({ ...point, size }, UNPADDED);
    const input = message.item.data;
    const item = {
      key,
      iv: point.spec.iv,
      data: source.subarray(0, input.length),
      output: target.subarray(0, message.expected.length),
    };
    const prepare = () => source.set(input);
    const isCorrect = fillsOutputs([{ ...message, item }]);
    await checkOutput({ name: 'aesni', prepare, call: () => call(item), isCorrect });
    entrants.push({
      name: String(size),
      time(/** @type {number} */ calls) {
        prepare();
        return loop(call, item, calls);
      },
    });
  }
  return entrants;
}

/** @type {Enter} */
async function enterStreams(params, counts) {
  const all = await createMessages(pointOf(params), Math.max(...counts), UNPADDED);
  const loop = unshared(timeCalls);
  const entrants = [];
  for (const count of counts) {
    const messages = all.slice(0, count);
    const items = messages.map(({ item }) => item);
    const call = () => aesni.encryptMany(items);
    await checkOutput({ name: 'aesni', call, isCorrect: fillsOutputs(messages) });
    entrants.push({
      name: String(count),
      time: (/** @type {number} */ calls) => loop(aesni.encryptMany, items, calls),
    });
  }
  return entrants;
}

module.exports = { enterLengths, enterStreams };
