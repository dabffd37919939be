'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { configure, info } = require('aesni');
const { availableCores, cpuQuota } = require('../../../lib/core/cores');
const { evaluateInChild } = require('../../support/child');
const { coded, restoreThreadsAfterEach } = require('../../support/keys');

describe('the number of threads', () => {
  restoreThreadsAfterEach();

  it('follows configure, which changes nothing when it refuses', () => {
    for (const threads of [1, 64, 3]) {
      configure({ threads });
      assert.equal(info().threads, threads);
    }
    configure({});
    for (const options of [
      4,
      { threads: 2, thread: 2 },
      ...[0, 65, 1.5, '2', NaN, null].map((threads) => ({ threads })),
    ]) {
      assert.throws(() => configure(options), coded('INVALID_ARGUMENT'));
    }
    assert.equal(info().threads, 3);
  });

  it('starts from AESNI_THREADS, or else from the cores', () => {
    const load = () => {
      try {
        return require('aesni').info().threads;
      } catch ({ code }) {
        return code;
      }
    };
    const results = ['5', undefined, '0', 'many'].map((AESNI_THREADS) =>
      evaluateInChild(load, { env: { AESNI_THREADS } }),
    );
    assert.deepEqual(results, [
      5,
      Math.min(8, availableCores()),
      'ERR_AESNI_INVALID_ARGUMENT',
      'ERR_AESNI_INVALID_ARGUMENT',
    ]);
  });

  it('is zero until a message is long enough, and then within the limit', function () {
    if (process.platform !== 'linux') this.skip();
    const countNewThreads = () => {
      const count = () => require('node:fs').readdirSync('/proc/self/task').length;
      // Node's own pool must not start between the counts.
      require('node:fs').stat('.', () => {});
      const before = count();
      const aesni = require('aesni');
      const key = aesni.createKey('aes-128-ctr', Buffer.alloc(16));
      const after = (threads, method, bytes) => {
        aesni.configure({ threads });
        key[method](Buffer.alloc(16), Buffer.alloc(bytes));
        return count() - before;
      };
      return [
        after(4, 'encrypt', 1 << 16),
        after(4, 'encryptAsync', 1000),
        after(1, 'encrypt', 4 << 20),
        after(4, 'encrypt', 4 << 20),
      ];
    };
    assert.deepEqual(evaluateInChild(countNewThreads), [0, 0, 0, 3]);
  });
});

describe("a container's CPU quota", () => {
  let root;
  beforeEach(() => {
    root = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-cgroup-'));
  });
  afterEach(() => fs.rmSync(root, { recursive: true }));

  const v1 = (folder, quota) => ({
    [`${folder}/cpu.cfs_quota_us`]: quota,
    [`${folder}/cpu.cfs_period_us`]: '100000',
  });
  const CASES = [
    ['v2 at the root of a namespace', '0::/', { 'cpu.max': '150000 100000' }, 1.5],
    ['v2 without a limit', '0::/a', { 'a/cpu.max': 'max 100000' }, Infinity],
    [
      'v2 under a tighter ancestor',
      '0::/a/b/c',
      { 'a/cpu.max': '50000 25000', 'a/b/cpu.max': 'max 100000', 'a/b/c/cpu.max': '400000 100000' },
      2,
    ],
    [
      'v2 beside a tighter sibling',
      '0::/a',
      { 'a/cpu.max': '300000 100000', 'b/cpu.max': '100000 100000' },
      3,
    ],
    [
      'v1',
      '5:cpuset:/x\n4:cpu,cpuacct:/a\n0::/',
      { ...v1('cpu,cpuacct/a', '250000'), ...v1('cpuset/x', '100000') },
      2.5,
    ],
    ['v1 with only its own group mounted', '4:cpu:/docker/abc', v1('cpu', '50000'), 0.5],
    ['v1 without a limit', '4:cpu:/', v1('cpu', '-1'), Infinity],
    ['files that make no sense', 'what\n0::/', { 'cpu.max': '100000 0' }, Infinity],
  ];
  for (const [what, groups, files, expected] of CASES) {
    it(`is read from ${what}`, () => {
      const entries = Object.entries(files).map(([name, text]) => [`sys/fs/cgroup/${name}`, text]);
      for (const [name, text] of [['proc/self/cgroup', groups], ...entries]) {
        fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
        fs.writeFileSync(path.join(root, name), `${text}\n`);
      }
      assert.equal(cpuQuota(root), expected);
    });
  }

  it('is unlimited without control groups', () => assert.equal(cpuQuota(root), Infinity));
});
