'use strict';
// The rows that count the CPU time of a whole process.

const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');
const { text: readText } = require('node:stream/consumers');
const { libraryJob } = require('../../contenders/sealers.js');
const { demand, isInstalled } = require('../../harness/checks.js');
const { byName, compareCpu, cpuMs, summarize, timeLoops } = require('../../harness/index.js');
const { alternate, collectAllGarbage, mapValues } = require('../../harness/index.js');
const { createInputs } = require('./calls.js');
const { HOST, reseal } = require('./sessions.js');

// Messages come one at a time, to a sleeping thread with cold caches.
const INTERVAL_MS = 3;
const MESSAGES_A_ROUND = 20;
const REQUESTS_A_ROUND = 25;
const WARM_UP_REQUESTS_A_MS = 25;
const TIMEOUT_MS = 10_000;
const PRELOADS = { aesni: 'register', 'node:crypto': '' };
const IDLE = { name: 'idle', call() {}, isCorrect: () => true };

/** @type {(count: number, work: () => unknown) => Promise<void>} one run in each interval */
const pace = (count, work) =>
  new Promise((resolve) => {
    const timer = setInterval(() => {
      work();
      if (--count === 0) resolve(clearInterval(timer));
    }, INTERVAL_MS);
  });

/** @type {(contenders: Bench.Contender[], timeMs: number) => Promise<Bench.Measured>} */
async function measureSparse(contenders, timeMs) {
  // Checks the outputs, and leaves the code compiled as in a server that has been up for a while.
  await timeLoops(contenders, timeMs);
  await collectAllGarbage();
  const runners = byName([...contenders, IDLE], ({ name, call, isCorrect }) => async () => {
    let output;
    const start = cpuMs();
    await pace(MESSAGES_A_ROUND, () => (output = call()));
    const spent = cpuMs() - start;
    demand(isCorrect(output), name);
    return spent / MESSAGES_A_ROUND;
  });
  const { idle, ...gross } = await alternate(runners, timeMs / 6);
  /** @type {(ns: number, round: number) => number} */
  const lessIdle = (ns, round) => (ns - idle.roundsNs[round]) / 1e6;
  const timings = mapValues(gross, ({ roundsNs }) => summarize(roundsNs.map(lessIdle)));
  // One round's difference can be zero or less, so this row divides the medians.
  const [ours, theirs] = Object.values(timings).map(({ medianNs }) => medianNs);
  if (ours > 0 && theirs > 0) return { timings, ratios: { 'node:crypto': theirs / ours } };
  return { timings: {}, problems: ['Single messages were lost in the noise; raise --time.'] };
}

/** @param {http.RequestOptions} options */
async function get(options) {
  const request = http.get({ ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
  return readText((await once(request, 'response'))[0]);
}

/** @type {Bench.Measure} checks every response */
async function measureHttp(scope, { size }) {
  const { key, nonce, token, tag } = createInputs(size);
  const parts = [nonce, Buffer.from(token, 'base64'), tag, randomBytes(nonce.length)];
  const session = parts.map((part) => part.toString('base64')).join('.');
  const reply = reseal(key, session);
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  scope.cleanups.push(() => agent.destroy());

  /** @type {Bench.Runners} */
  const runners = {};
  for (const [name, preload] of Object.entries(PRELOADS)) {
    const server = scope.node(name, preload);
    const port = await server(require.resolve('./sessions.js'), 'serveSessions', key);
    const serverCpuMs = () => server(require.resolve('../../harness/cpu.js'), 'cpuMs');
    const options = { host: HOST, port, agent, headers: { session } };
    const exchange = async () => demand((await get(options)) === reply, `The server with ${name}`);
    for (let i = 0; i < scope.timeMs * WARM_UP_REQUESTS_A_MS; i++) await exchange();
    runners[name] = async () => {
      /** @type {Promise<unknown>[]} */
      const failures = [];
      const start = await serverCpuMs();
      await pace(REQUESTS_A_ROUND, () => failures.push(exchange().catch((error) => error)));
      for (const failure of await Promise.all(failures)) if (failure) throw failure;
      return ((await serverCpuMs()) - start) / REQUESTS_A_ROUND;
    };
  }
  return { timings: await alternate(runners, scope.timeMs / 8) };
}

/** @type {Bench.Measure} a library that spends most of its time on other things than AES */
async function measureIron(scope, { size }) {
  if (!isInstalled('@hapi/iron'))
    return { timings: {}, problems: ['@hapi/iron is not installed.'] };
  const text = 'x'.repeat(size - JSON.stringify({ text: '' }).length);
  const job = await libraryJob('iron', require.resolve('@hapi/iron'), text);
  const { timeMs } = scope;
  const schedule = { warmUpMs: 3 * timeMs, roundMs: timeMs / 10, roundCount: timeMs / 6 };
  return { timings: (await compareCpu(scope, PRELOADS, job, schedule)).timings };
}

module.exports = { INTERVAL_MS, measureHttp, measureIron, measureSparse };
