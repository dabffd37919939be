'use strict';

const crypto = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const { createKey } = require('../../lib/index.js');
const { encryptCall } = require('../peers/calls.js');
const { offers } = require('../harness/cipher-spec.js');
const { hasBytes } = require('./ciphers/contenders.js');
const { collectAllGarbage } = require('../harness/garbage.js');
const { grid } = require('../harness/grid.js');
const { alternate, checkOutput, speedups } = require('../harness/measure.js');
const { formatLabelled } = require('../harness/table.js');
const { MiB, formatRatio, formatTime, formatTiming } = require('../harness/units.js');

const ROUNDS = 5;
const TICK_MS = 1;
const COLUMNS = ['encryptAsync', 'node:crypto'];
const DEFAULTS = { modes: ['gcm'], bits: [256], directions: ['encrypt'], sizes: [256 * MiB] };

/**
 * Watches with a timer, since a spinning loop would take a core from the work that it watches.
 * @param {() => unknown} call
 * @returns {Promise<number>} milliseconds
 */
async function longestStall(call) {
  let longest = 0;
  let lastTick = performance.now();
  const tick = () => {
    const now = performance.now();
    longest = Math.max(longest, now - lastTick);
    lastTick = now;
  };
  const timer = setInterval(tick, TICK_MS);
  try {
    await call();
    await sleep(TICK_MS);
    tick();
  } finally {
    clearInterval(timer);
  }
  return longest;
}

/** @param {import('../harness/grid.js').Point} point */
async function measureStalls({ spec, size }) {
  const plaintext = crypto.randomBytes(size);
  const key = createKey(spec.name, spec.key);
  const calls = [() => key.encryptAsync(spec.iv, plaintext), encryptCall(crypto, spec, plaintext)];
  const isCorrect = hasBytes(Buffer.concat(encryptCall(crypto, spec, plaintext)()));
  const contenders = COLUMNS.map((name, i) => ({ name, call: calls[i], isCorrect }));
  for (const contender of contenders) await checkOutput(contender);

  const runners = contenders.map(({ name, call }) => ({
    name,
    runRound: () => collectAllGarbage().then(() => longestStall(call)),
  }));
  const timings = await alternate(runners, ROUNDS);
  return { timings, ratios: speedups(timings) };
}

/** @type {import('./index.js').Suite['plan']} */
const plan = (options) => ({
  cells: grid(options, DEFAULTS)
    // For SIV, the two put the tag at opposite ends.
    .filter(
      ({ spec, direction }) =>
        direction === 'encrypt' && spec.mode.name !== 'siv' && offers(crypto, spec),
    )
    .map((point) => ({ ...point.row, measure: () => measureStalls(point) })),
  columns: COLUMNS,
  notes: [
    `A stall is the longest gap between the ticks of a ${TICK_MS} ms timer, so none reads as less than that.`,
    `The median and the worst of ${ROUNDS} messages are shown. Both sides allocate their output.`,
  ],
  omissions: [],
});

/** @param {import('../harness/run.js').SuiteReport} suite */
function format({ columns, results }) {
  const titles = ['size', ...columns.flatMap((name) => [name, 'worst']), 'ratio'];
  const rows = results.map(({ group, label, timings, ratios }) => [
    group,
    label,
    ...columns.flatMap((name) => [
      formatTiming(timings[name]),
      formatTime(Math.max(...timings[name].roundsNs)),
    ]),
    formatRatio(ratios[columns[1]]),
  ]);
  return `${formatLabelled(['', ...titles], rows)}\n`;
}

module.exports = { plan, format };
