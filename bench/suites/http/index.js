'use strict';

const { fork } = require('node:child_process');
const crypto = require('node:crypto');
const { encryptCall } = require('../../peers/calls.js');
const { runLoad } = require('./client.js');
const { specFor } = require('../../harness/grid.js');
const { shuffled, speedups, summarize } = require('../../harness/measure.js');
const { formatLabelled } = require('../../harness/table.js');
const {
  KiB,
  MiB,
  formatRatio,
  formatSize,
  formatSpread,
  formatThroughput,
  formatTime,
} = require('../../harness/units.js');

/**
 * @typedef {import('../../harness/cipher-spec.js').CipherSpec} CipherSpec
 * @typedef {{ size: number, count: number }[]} Mix
 */

const LIBRARIES = ['aesni', 'node:crypto'];
const CONNECTIONS = 16;
const ROUNDS = 15;
const WARM_UP_ROUNDS = 3;
const MAX_REQUESTS_A_ROUND = 50_000;
/** @type {Mix} */
const MIX = [
  { size: 256, count: 60 },
  { size: 4 * KiB, count: 30 },
  { size: 64 * KiB, count: 9 },
  { size: MiB, count: 1 },
];

/**
 * @param {string} library
 * @param {CipherSpec} spec
 * @param {Buffer} content
 */
function startServer(library, { name: cipher, key }, content) {
  const child = fork(require.resolve('./server.js'), { serialization: 'advanced' });
  child.send({ library, cipher, key, content });
  /** @type {Promise<number>} */
  const port = new Promise((resolve, reject) => {
    child.once('message', resolve).once('error', reject);
    child.once('exit', () => reject(new Error(`The server with ${library} did not start`)));
  });
  return { child, port };
}

/**
 * The client chooses the IVs, so that checking a response is a comparison, not a decryption that
 * would set the pace.
 * @param {CipherSpec} spec
 * @param {Buffer} content
 * @param {Mix} mix
 */
function createExchanges(spec, content, mix) {
  return shuffled(
    mix.flatMap(({ size, count }) =>
      Array.from({ length: count }, () => {
        const iv = crypto.randomBytes(spec.iv.length);
        const body = Buffer.concat(
          encryptCall(crypto, { ...spec, iv }, content.subarray(0, size))(),
        );
        return { path: `/${size}/${iv.toString('hex')}`, body };
      }),
    ),
  );
}

/** @param {number[]} values */
function percentile99(values) {
  return Float64Array.from(values).sort()[Math.ceil(0.99 * values.length) - 1];
}

/**
 * @param {CipherSpec} spec
 * @param {Mix} mix
 * @param {number} durationMs of a round
 * @returns {Promise<import('../../harness/run.js').Measured>}
 */
async function measureServers(spec, mix, durationMs) {
  const content = crypto.randomBytes(Math.max(...mix.map(({ size }) => size)));
  const exchanges = createExchanges(spec, content, mix);
  const limits = { connections: CONNECTIONS, durationMs, maxRequests: MAX_REQUESTS_A_ROUND };
  const servers = LIBRARIES.map((name) => ({
    name,
    ...startServer(name, spec, content),
    rounds: /** @type {Awaited<ReturnType<typeof runLoad>>[]} */ ([]),
  }));
  try {
    await Promise.all(servers.map(({ port }) => port));
    for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (const { port, rounds } of shuffled(servers)) {
        const outcome = await runLoad(await port, exchanges, limits);
        if (round >= 0) rounds.push(outcome);
      }
    }
  } finally {
    for (const { child } of servers) child.kill();
  }
  const timings = Object.fromEntries(
    servers.map(({ name, rounds }) => [
      name,
      summarize(
        rounds.map(({ elapsedMs, latenciesMs }) => ({
          calls: latenciesMs.length,
          callsMs: elapsedMs,
          totalMs: elapsedMs,
        })),
      ),
    ]),
  );
  const figures = Object.fromEntries(
    servers.flatMap(({ name, rounds }) => [
      [`${name} requestsPerSecond`, 1e9 / timings[name].medianNs],
      [`${name} p99Ns`, 1e6 * percentile99(rounds.flatMap(({ latenciesMs }) => latenciesMs))],
    ]),
  );
  return { timings, ratios: speedups(timings), figures };
}

/** @type {import('../index.js').Suite['plan']} */
const plan = ({ sizes, bits: [bits] = [256] }) => {
  const spec = specFor('gcm', bits);
  const mix = sizes?.map((size) => ({ size, count: 1 })) ?? MIX;
  const requests = mix.reduce((sum, { count }) => sum + count, 0);
  return {
    cells: [
      {
        group: `${spec.name} encrypt`,
        label: 'responses',
        params: { mode: 'gcm', bits, direction: 'encrypt', connections: CONNECTIONS },
        bytes: mix.reduce((sum, { size, count }) => sum + size * count, 0) / requests,
        measure: ({ timeMs }) => measureServers(spec, mix, timeMs),
      },
    ],
    columns: LIBRARIES,
    notes: [
      `The mix: ${mix.map(({ size, count }) => `${count} × ${formatSize(size)}`).join(', ')}. Every byte is checked.`,
      `Each of ${CONNECTIONS} connections sends a request as soon as its last is answered, so latency includes queueing.`,
      `The servers take turns for ${ROUNDS} rounds, and share the machine with the client. The rate is the median round's.`,
    ],
    omissions: [],
  };
};

/** @param {import('../../harness/run.js').SuiteReport} suite */
function format({ columns, results: [{ group, bytes, timings, ratios, figures = {} }] }) {
  const rows = columns.map((name) => [
    name,
    `${figures[`${name} requestsPerSecond`].toFixed(0)} ${formatSpread(timings[name].spread)}`,
    formatThroughput(bytes, timings[name].medianNs),
    formatTime(figures[`${name} p99Ns`]),
    name === columns[0] ? formatRatio(ratios[columns[1]]) : '',
  ]);
  const titles = ['requests/s', 'throughput', 'p99', 'ratio'];
  return `${formatLabelled([group, ...titles], rows)}\n`;
}

module.exports = { plan, format };
