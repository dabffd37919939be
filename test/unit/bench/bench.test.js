'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { renderChart } = require('../../../bench/chart/render.js');
const { createCipherSpec } = require('../../../bench/ciphers/cipher-spec.js');
const { messageContenders } = require('../../../bench/ciphers/contenders.js');
const { PEERS } = require('../../../bench/ciphers/implementations.js');
const { MODES } = require('../../../bench/ciphers/modes.js');
const { createResponseCheck } = require('../../../bench/http/client.js');
const { buildCpp } = require('../../../bench/kernels/build.js');
const { withResidents } = require('../../../bench/kernels/resident.js');
const { ROUTES } = require('../../../bench/kernels/routes.js');
const { WrongOutputError, measure, speedup } = require('../../../bench/measure.js');
const { parseOptions } = require('../../../bench/options.js');
const { CALLS, callContenders } = require('../../../bench/server/calls.js');
const { measureSparse } = require('../../../bench/server/sparse.js');
const { plan } = require('../../../bench/suites/ciphers.js');
const { judgeTargets } = require('../../../bench/targets.js');
const { info } = require('../../../lib/index.js');

/**
 * @param {string} args separated by spaces
 * @param {Record<string, string>} [env]
 */
function bench(args, env) {
  const script = path.join(__dirname, '..', 'bench', 'index.js');
  return spawnSync(process.execPath, [script, '--time', '1', ...args.split(' ')], {
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
}

/**
 * @param {string} args
 * @returns {import('../../../bench/run.js').Report}
 */
function benchJson(args) {
  const { status, stdout, stderr } = bench(`--json ${args}`);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

describe('the benchmark', function () {
  this.timeout(60_000);

  describe('flags', () => {
    it('takes lists, repeats and units', () => {
      const options = parseOptions([
        '--mode',
        'GCM,ctr',
        '--mode=gcm',
        '--size',
        '64,16k,1MiB',
        '--peers',
        'none',
      ]);
      assert.deepEqual(options.modes, ['gcm', 'ctr']);
      assert.deepEqual(options.sizes, [64, 16384, 1048576]);
      assert.deepEqual(options.peers, []);
    });

    it('chooses a suite by its own flag or by --suite', () => {
      assert.deepEqual(parseOptions(['--ciphers']), parseOptions(['--suite', 'ciphers']));
    });

    for (const flag of ['suite', 'only', 'mode', 'size', 'bits', 'direction', 'peers', 'time']) {
      it(`names the flag and the value in a bad --${flag}`, () => {
        assert.throws(() => parseOptions([`--${flag}`, 'bogus']), {
          message: new RegExp(`^--${flag} .*'bogus'`),
        });
      });
    }

    it('prints help', () => {
      const { status, stdout } = bench('--help');
      assert.equal(status, 0);
      assert.match(stdout, /^Usage: .*--targets/s);
    });

    it('exits with 2 for an unknown flag, and for filters that leave nothing', () => {
      for (const [args, message] of [
        ['--bogus', '--bogus'],
        ['--mode xts --bits 192', 'no such key size'],
      ]) {
        const { status, stdout, stderr } = bench(args);
        assert.deepEqual({ status, stdout }, { status: 2, stdout: '' });
        assert.ok(stderr.includes(message), stderr);
      }
    });

    it('leaves out slow rows, and says so, unless --size asks for them', () => {
      const capped = plan(parseOptions(['--mode', 'gcm']));
      assert.match(capped.omissions.join('\n'), /too slow.*@noble\/ciphers at 64 MiB/);
      assert.deepEqual(plan(parseOptions(['--mode', 'gcm', '--size', '64MiB'])).omissions, []);
    });

    it('runs only rows that have a target under --targets', () => {
      const { suites } = benchJson('--targets --size 64 --direction encrypt');
      const rows = suites.flatMap(({ name, results }) =>
        results.map(({ params }) => `${name} ${params.mode}`),
      );
      assert.deepEqual(rows, [
        'server gcm',
        'server gcm',
        'server cbc',
        'server gcm',
        'server gcm',
        'ciphers gcm',
        'ciphers ctr',
        'ciphers cbc',
        'keys gcm',
        'batch cbc',
        'batch gcm',
        'batch cbc',
        'batch gcm',
      ]);
    });

    it('takes every suite that has a target under --targets, unless one is named', () => {
      assert.deepEqual(parseOptions(['--targets']).suites, [
        'server',
        'ciphers',
        'keys',
        'threads',
        'stall',
        'batch',
        'files',
        'load',
        'kernels',
      ]);
      assert.deepEqual(parseOptions(['--targets', '--keys']).suites, ['keys']);
    });
  });

  describe('output', () => {
    it('is JSON with the machine, timings, ratios and targets under --json', () => {
      const {
        machine,
        suites: [suite],
        targets,
      } = benchJson('--mode gcm --size 64 --direction decrypt');
      assert.equal(machine.node, process.versions.node);
      assert.equal(typeof machine.backend, 'string');
      assert.equal(suite.results.length, 1);

      const [{ params, timings, ratios }] = suite.results;
      assert.deepEqual(params, {
        operation: 'message',
        mode: 'gcm',
        bits: 256,
        direction: 'decrypt',
        size: 64,
      });
      assert.deepEqual(Object.keys(timings), [
        'aesni',
        'node:crypto',
        'WebCrypto',
        '@noble/ciphers',
      ]);
      assert.deepEqual(Object.keys(timings.aesni), ['medianNs', 'bestNs', 'roundsNs', 'calls']);
      assert.equal(ratios['node:crypto'], speedup(timings.aesni, timings['node:crypto']));
      assert.equal(
        targets.find(({ title }) => title === 'aes-256-gcm decrypt, 64 B')?.ratio,
        ratios['node:crypto'],
      );
    });

    it('is a table with a dash where a peer lacks the mode, and progress on stderr', () => {
      const { status, stdout, stderr } = bench(
        '--mode ecb --size 16 --direction decrypt --peers webcrypto',
      );
      assert.equal(status, 0, stderr);
      assert.match(stdout, /^aes-256-ecb decrypt +16 B .* - +-$/m);
      assert.match(stdout, /live 16 B/);
      assert.match(stderr, /\[2\/2\]/);
    });

    it('judges a target by its worst row', () => {
      /** @param {number[]} ratios */
      const statusOf = (ratios) => {
        const row = {
          group: '',
          label: '',
          bytes: 16,
          params: { operation: 'update', mode: 'ctr' },
          timings: {},
        };
        const results = ratios.map((ratio) => ({ ...row, ratios: { 'node:crypto': ratio } }));
        return judgeTargets([{ name: 'ciphers', results }]).find(({ title }) =>
          title.startsWith('live'),
        )?.status;
      };
      assert.deepEqual([[3, 9], [9, 2.99], []].map(statusOf), ['met', 'missed', 'not measured']);
    });
  });

  describe('suites', () => {
    for (const [suite, peer] of Object.entries({
      keys: 'node:crypto',
      threads: 'one thread',
      stall: 'node:crypto',
      batch: 'one by one',
      http: 'node:crypto',
    })) {
      it(`compares with ${peer} under --${suite}`, () => {
        const args = `--${suite} --size 1KiB`;
        const { results } = benchJson(args).suites[0];
        assert.ok(results.length > 0);
        for (const { ratios } of results) assert.ok(Number.isFinite(ratios[peer]));
        assert.doesNotMatch(bench(args).stdout, /NaN|undefined/);
      });
    }

    it('judges the time to load against 10 ms under --load', () => {
      const {
        suites: [
          {
            results: [{ timings }],
          },
        ],
        targets: [{ ratio }],
      } = benchJson('--load');
      assert.ok(timings.aesni.medianNs > 0);
      assert.equal(ratio, 10e6 / timings.aesni.medianNs);
    });
  });

  describe('--server', () => {
    it('opens the default run, unless a filter asks for rows of --ciphers', () => {
      assert.deepEqual(parseOptions([]).suites, ['server', 'ciphers']);
      assert.deepEqual(parseOptions(['--mode', 'ctr']).suites, ['ciphers']);
    });

    it('prints a ratio for each call and size, CPU times, and no targets', () => {
      const { status, stdout, stderr } = bench('--server');
      assert.equal(status, 0, stderr);
      assert.match(stdout, /^Whole messages in a loop +64 B +200 B +1000 B +4000 B$/m);
      for (const { title } of CALLS) assert.match(stdout, RegExp(`^${title}( +[\\d.]+×){4}$`, 'm'));
      assert.match(stdout, /^A Buffer every 3 ms/m);
      for (const row of ['node:http', '@hapi/iron']) {
        assert.match(stdout, RegExp(`^${row}.*( +[\\d.]+ .?s){2} +[\\d.]+×$`, 'm'));
      }
      assert.doesNotMatch(stdout, /NaN|undefined|target/i);
    });

    it("prints the backend's own targets under --targets", () => {
      const args = '--server --targets --size 64';
      const fallback = /^each loop on the node backend +node:crypto +0\.93×/m;
      const native = /^Buffers, 64 B +node:crypto +5×/m;
      assert.match(bench(args).stdout, info().backend === 'node' ? fallback : native);
      assert.match(bench(args, { AESNI_BACKEND: 'node' }).stdout, fallback);
    });

    it('says so where @hapi/iron is not installed', () => {
      const root = path.join(__dirname, '..');
      const copy = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-bench-'));
      try {
        for (const part of ['bench', 'lib', 'package.json', 'node_modules/tinybench']) {
          const options = { recursive: true, dereference: true };
          fs.cpSync(path.join(root, part), path.join(copy, part), options);
        }
        const args = ['bench/index.js', ...'--server --mode cbc --size 200 --time 1'.split(' ')];
        const env = { ...process.env, AESNI_BACKEND: 'node' };
        const result = spawnSync(process.execPath, args, { cwd: copy, env, encoding: 'utf8' });
        assert.equal(result.status, 0, result.stderr);
        assert.match(result.stdout, /@hapi\/iron is not installed +- +- +-$/m);
      } finally {
        fs.rmSync(copy, { recursive: true });
      }
    });

    it("accepts a call's own output, and no other", () => {
      for (const call of CALLS) {
        const [[ours], [other]] = [callContenders(call, 64), callContenders(call, 64)];
        assert.deepEqual([ours.call(), other.call()].map(ours.isCorrect), [true, false], call.name);
      }
    });

    it('refuses a paced contender that goes wrong after its first call', async () => {
      let calls = 0;
      const faulty = { name: 'faulty', call: () => calls++, isCorrect: (output) => output === 0 };
      await assert.rejects(measureSparse([faulty], 1), WrongOutputError);
    });
  });

  describe('--kernels', () => {
    it('refuses --only on its own', () => {
      assert.throws(() => parseOptions(['--only', 'limits']), /--only .*--kernels/);
    });

    it('has a row for every one of its targets', () => {
      const { cells } = require('../../../bench/suites/kernels.js').plan(
        parseOptions(['--kernels', '--targets']),
      );
      const ratios = { 'nominal rate': 9, 'latency bound': 9, ring: 9, 'openssl speed': 9 };
      const verdicts = judgeTargets([
        { name: 'kernels', results: cells.map((cell) => ({ ...cell, ratios })) },
      ]);
      assert.deepEqual([...new Set(verdicts.map(({ status }) => status))], ['met']);
    });

    it('holds serial work against the latency bound, and parallel work against the nominal rate', function () {
      if (info().backend === 'node' || 'problem' in buildCpp('probe')) this.skip();
      const { results } = benchJson('--kernels --only limits --mode cbc').suites[0];
      assert.deepEqual(
        results.map(({ ratios }) => Object.keys(ratios)),
        [['latency bound'], ['nominal rate']],
      );
      assert.ok(Number.isFinite(results[0].figures.cycleNs));
    });

    it('prints dashes and says why when no tool is installed', () => {
      const { status, stdout, stderr } = bench('--kernels --mode gcm,cbc --bits 128 --size 1KiB', {
        PATH: __dirname,
        CXX: 'no-c++',
      });
      assert.equal(status, 0, stderr);
      assert.match(stdout, /^aes-128-gcm encrypt +1 KiB .* - +- +nominal rate +- +-$/m);
      for (const message of [
        /^No cycles .*C\+\+ compiler/m,
        /^No ring: .*cargo/m,
        /^No ipsec-mb/m,
        /openssl is not installed/,
      ]) {
        assert.match(stdout, message);
      }
      assert.doesNotMatch(stdout, /NaN|undefined/);
    });

    it('shows the published figures beside its own', () => {
      const { stdout } = bench('--kernels --only intel,thesis --mode cbc --bits 128 --size 32KiB');
      assert.match(stdout, /^decrypt, 32 KiB, 1 thread +\S+ +1\.30$/m);
      assert.match(stdout, /^aes-128-cbc × 3 +\S+ +1\.262 +\S+ +2\.019$/m);
    });

    it('keeps decrypting in place without a failed tag', async () => {
      const { call, isCorrect } = await ROUTES.inPlace('aesni', {
        mode: 'gcm',
        bits: 128,
        direction: 'decrypt',
        size: 256,
      });
      assert.deepEqual(
        [0, 1, 2].map(() => isCorrect(call())),
        [true, false, true],
      );
    });

    it('reports a helper that ends early', async () => {
      const program = { command: process.execPath, args: ['--eval', ''] };
      await assert.rejects(
        withResidents((start) => start('a quitter', program).add('job')),
        /a quitter ended early/,
      );
    });
  });

  describe('the chart', () => {
    it('has a panel for each mode and a line for each contender', () => {
      const svg = renderChart(
        benchJson('--mode gcm,ctr --size 64,1KiB --direction encrypt --peers node'),
      );
      assert.match(svg, /^<svg .*AES-256-GCM encrypt.*AES-256-CTR encrypt.*<\/svg>\n$/s);
      assert.equal(svg.match(/<polyline/g).length, 4);
      assert.doesNotMatch(svg, /NaN|undefined/);
    });

    it('refuses a report with nothing to draw', () => {
      assert.throws(() => renderChart({ suites: [] }), /npm run --silent bench -- --json/);
    });
  });

  describe('checking outputs', () => {
    it('refuses a wrong HTTP response, however it is cut', () => {
      /** @param {string} response */
      const feed = (response) => {
        const check = createResponseCheck(Buffer.from('body'));
        return [...Buffer.from(response)].map((byte) => check(Buffer.of(byte))).at(-1);
      };
      const head = 'HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n';
      assert.equal(feed(`${head}body`), true);
      assert.equal(feed(`${head}bod`), false);
      for (const wrong of [`${head}bodY`, `${head}body!`, `${head.replace('200', '500')}body`]) {
        assert.throws(() => feed(wrong), WrongOutputError);
      }
    });

    for (const async of [false, true]) {
      it(`refuses a wrong ${async ? 'async' : 'sync'} contender before timing anything`, async () => {
        let calls = 0;
        /** @type {(name: string, value: number) => import('../../../bench/measure.js').Contender} */
        const contender = (name, value) => ({
          name,
          async,
          call() {
            calls++;
            return async ? Promise.resolve(value) : value;
          },
          isCorrect: (output) => output === 1,
        });
        await assert.rejects(
          measure([contender('right', 1), contender('faulty', 2)], { timeMs: 1 }),
          (error) => error instanceof WrongOutputError && error.message.includes('faulty'),
        );
        assert.equal(calls, 2);
      });
    }

    it('refuses a cipher whose tag is wrong or missing', async () => {
      const gcm = createCipherSpec(MODES[0], 256);
      const [{ call, isCorrect }] = await messageContenders([PEERS.node], gcm, 'encrypt', 64);
      const [head, tail, tag] = /** @type {Buffer[]} */ (call());
      assert.equal(isCorrect([head, tail, tag]), true);
      assert.equal(isCorrect([head, tail, crypto.randomBytes(tag.length)]), false);
      assert.equal(isCorrect([head, tail]), false);
    });

    it('accepts every mode that the package offers', async () => {
      for (const { group, label, createContenders } of plan(
        parseOptions(['--all', '--size', '5,16,40']),
      ).cells) {
        for (const { name, call, isCorrect } of await createContenders()) {
          assert.ok(isCorrect(await call()), `${name}: ${group}, ${label}`);
        }
      }
    });
  });
});
