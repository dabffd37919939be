'use strict';

const crypto = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const { createKey } = require('../../lib/index.js');
const { messageCall, offers } = require('../contenders/cipheriv.js');
const { createVector } = require('../contenders/reference.js');
const { MiB, column, demand, grid, hasBytes, specFor } = require('../harness/index.js');
const { alternate, collectAllGarbage, mapValues, speedups } = require('../harness/index.js');

const ROUNDS = 5;
const TICK_MS = 1;
const BUDGET_MS = 10;
const COLUMNS = ['encryptAsync', 'node:crypto'];
const WHOLE_CALL = 'encryptAsync takes';

/** @param {() => unknown} call watched by a timer, since a spinning loop would take a core from it */
async function longestStallMs(call) {
  await collectAllGarbage();
  const ticks = [performance.now()];
  const timer = setInterval(() => ticks.push(performance.now()), TICK_MS).unref();
  await call();
  await sleep(TICK_MS);
  clearInterval(timer);
  return Math.max(...ticks.map((tick, i) => (ticks[i + 1] ?? performance.now()) - tick));
}

/** @type {Bench.Measure} */
async function measure(_scope, params) {
  const spec = specFor(params);
  const { input, output } = await createVector(spec, params);
  const key = createKey(spec.name, spec.key);
  const calls = {
    [COLUMNS[0]]: () => key.encryptAsync(spec.iv, input),
    [COLUMNS[1]]: messageCall('encrypt', crypto, spec, input),
  };
  for (const name of COLUMNS) demand(hasBytes(output)(await calls[name]()), name);
  const runners = mapValues(calls, (call) => () => longestStallMs(call));
  runners[WHOLE_CALL] = async () => {
    await collectAllGarbage();
    const start = performance.now();
    await calls[COLUMNS[0]]();
    return performance.now() - start;
  };
  const timings = await alternate(runners, ROUNDS);
  const budget = { [`${BUDGET_MS} ms`]: (1e6 * BUDGET_MS) / timings[COLUMNS[0]].medianNs };
  return { timings, ratios: { ...speedups(timings), ...budget } };
}

/** @type {Bench.Planner} */
const plan = (options) => ({
  cases: grid(options, { sizes: [256 * MiB] })
    // For SIV, the two put the tag at opposite ends.
    .filter(({ params }) => params.direction === 'encrypt' && params.mode !== 'siv')
    .filter(({ params }) => offers(crypto, specFor(params))),
  measure,
  columns: [...COLUMNS, WHOLE_CALL],
  notes: [`A stall is the longest gap between ticks of a ${TICK_MS} ms timer. Both allocate.`],
});

const stalls = COLUMNS.flatMap((name) => [column.median(name), column.worst(name, 'worst')]);
const tables = [
  {
    columns: [
      column.group(),
      column.size,
      ...stalls,
      column.ratio(COLUMNS[1]),
      column.median(WHOLE_CALL),
    ],
  },
];

module.exports = { plan, tables };
