'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const path = require('node:path');
const { createCipherSpec } = require('../bench/ciphers/cipher-spec.js');
const { messageContenders } = require('../bench/ciphers/contenders.js');
const { PEERS } = require('../bench/ciphers/implementations.js');
const { MODES } = require('../bench/ciphers/modes.js');
const { WrongOutputError, measure, speedup } = require('../bench/measure.js');
const { parseOptions } = require('../bench/options.js');
const { plan } = require('../bench/suites/ciphers.js');
const { judgeTargets } = require('../bench/targets.js');

/** @param {string} args separated by spaces */
function bench(args) {
  const script = path.join(__dirname, '..', 'bench', 'index.js');
  return spawnSync(process.execPath, [script, '--time', '1', ...args.split(' ')], { encoding: 'utf8' });
}

/**
 * @param {string} args
 * @returns {import('../bench/run.js').Report}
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
      const options = parseOptions(['--mode', 'GCM,ctr', '--mode=gcm', '--size', '64,16k,1MiB', '--peers', 'none']);
      assert.deepEqual(options.modes, ['gcm', 'ctr']);
      assert.deepEqual(options.sizes, [64, 16384, 1048576]);
      assert.deepEqual(options.peers, []);
    });

    it('chooses a suite by its own flag or by --suite', () => {
      assert.deepEqual(parseOptions(['--ciphers']), parseOptions(['--suite', 'ciphers']));
    });

    for (const flag of ['suite', 'mode', 'size', 'bits', 'direction', 'peers', 'time']) {
      it(`names the flag and the value in a bad --${flag}`, () => {
        assert.throws(() => parseOptions([`--${flag}`, 'bogus']), { message: new RegExp(`^--${flag} .*'bogus'`) });
      });
    }

    it('prints help', () => {
      const { status, stdout } = bench('--help');
      assert.equal(status, 0);
      assert.match(stdout, /^Usage: .*--targets/s);
    });

    it('exits with 2 for an unknown flag, and for filters that leave nothing', () => {
      for (const [args, message] of [['--bogus', '--bogus'], ['--mode xts --bits 192', 'no such key size']]) {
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
      const rows = suites.flatMap(({ name, results }) => results.map(({ params }) => `${name} ${params.mode}`));
      assert.deepEqual(rows, ['ciphers gcm', 'ciphers ctr', 'ciphers cbc', 'keys gcm']);
    });

    it('takes every suite that has a target under --targets, unless one is named', () => {
      assert.deepEqual(parseOptions(['--targets']).suites, ['ciphers', 'keys', 'threads', 'stall', 'batch']);
      assert.deepEqual(parseOptions(['--targets', '--keys']).suites, ['keys']);
    });
  });

  describe('output', () => {
    it('is JSON with the machine, timings, ratios and targets under --json', () => {
      const { machine, suites: [suite], targets } = benchJson('--mode gcm --size 64 --direction decrypt');
      assert.equal(machine.node, process.versions.node);
      assert.equal(typeof machine.backend, 'string');
      assert.equal(suite.results.length, 1);

      const [{ params, timings, ratios }] = suite.results;
      assert.deepEqual(params, { operation: 'message', mode: 'gcm', bits: 256, direction: 'decrypt', size: 64 });
      assert.deepEqual(Object.keys(timings), ['aesni', 'node:crypto', 'WebCrypto', '@noble/ciphers']);
      assert.deepEqual(Object.keys(timings.aesni), ['medianNs', 'bestNs', 'roundsNs', 'calls']);
      assert.equal(ratios['node:crypto'], speedup(timings.aesni, timings['node:crypto']));
      assert.equal(targets.find(({ title }) => title === 'aes-256-gcm decrypt, 64 B')?.ratio, ratios['node:crypto']);
    });

    it('is a table with a dash where a peer lacks the mode, and progress on stderr', () => {
      const { status, stdout, stderr } = bench('--mode ecb --size 16 --direction decrypt --peers webcrypto');
      assert.equal(status, 0, stderr);
      assert.match(stdout, /^aes-256-ecb decrypt +16 B .* - +-$/m);
      assert.match(stdout, /live 16 B/);
      assert.match(stderr, /\[2\/2\]/);
    });

    it('judges a target by its worst row', () => {
      /** @param {number[]} ratios */
      const statusOf = (ratios) => {
        const row = { group: '', label: '', bytes: 16, params: { operation: 'update', mode: 'ctr' }, timings: {} };
        const results = ratios.map((ratio) => ({ ...row, ratios: { 'node:crypto': ratio } }));
        return judgeTargets([{ name: 'ciphers', results }]).find(({ title }) => title.startsWith('live'))?.status;
      };
      assert.deepEqual([[3, 9], [9, 2.99], []].map(statusOf), ['met', 'missed', 'not measured']);
    });
  });

  describe('suites', () => {
    for (const [suite, peer] of Object.entries({
      keys: 'node:crypto', threads: 'one thread', stall: 'node:crypto', batch: 'one by one', http: 'node:crypto',
    })) {
      it(`compares with ${peer} under --${suite}`, () => {
        const args = `--${suite} --size 1KiB`;
        const { results } = benchJson(args).suites[0];
        assert.ok(results.length > 0);
        for (const { ratios } of results) assert.ok(Number.isFinite(ratios[peer]));
        assert.doesNotMatch(bench(args).stdout, /NaN|undefined/);
      });
    }
  });

  describe('checking outputs', () => {
    for (const async of [false, true]) {
      it(`refuses a wrong ${async ? 'async' : 'sync'} contender before timing anything`, async () => {
        let calls = 0;
        /** @type {(name: string, value: number) => import('../bench/measure.js').Contender} */
        const contender = (name, value) => ({
          name,
          async,
          call() {
            calls++;
            return async ? Promise.resolve(value) : value;
          },
          isCorrect: (output) => output === 1,
        });
        await assert.rejects(measure([contender('right', 1), contender('faulty', 2)], { timeMs: 1 }),
          (error) => error instanceof WrongOutputError && error.message.includes('faulty'));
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
      for (const { group, label, createContenders } of plan(parseOptions(['--all', '--size', '5,16,40'])).cells) {
        for (const { name, call, isCorrect } of await createContenders()) {
          assert.ok(isCorrect(await call()), `${name}: ${group}, ${label}`);
        }
      }
    });
  });
});
