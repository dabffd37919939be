'use strict';

// The checks that could crash, or that need a process set up for them.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { spawnNode } = require('../support/child');

function run(file, { flags = [], args = [], env } = {}) {
  const { status, signal, stdout, stderr } = spawnNode([...flags, path.join(__dirname, file), ...args], { env });
  assert.equal(status, 0, `${file} ended with ${signal ?? status}\n${stderr.slice(-3000)}`);
  return JSON.parse(stdout);
}

const hasGlibc = () => Boolean(process.report.getReport().header.glibcVersionRuntime);

describe('the binding', () => {
  it('stays in bounds when called directly with garbage', () => {
    const successes = run('raw-calls.js', { args: [process.env.TEST_RAW_CALLS ?? '30000'] });
    for (const [operation, count] of Object.entries(successes)) assert.ok(count > 0, `${operation} never got past its checks`);
  });

  for (const flags of [['--no-opt', '--no-sparkplug'], []]) {
    it(`gives no wrong byte after a stack overflow at any depth, ${flags.length > 0 ? 'interpreted' : 'compiled'}`, () => {
      assert.equal(run('overflow.js', { flags: ['--stack-size=120', ...flags] }), true);
    });
  }

  it('survives worker.terminate() and process.exit() at awkward moments', () => {
    assert.equal(run('endings.js'), true);
  });

  it('leaves no byte of an output unfilled', function () {
    if (!hasGlibc()) this.skip();
    const [{ fresh: one, ...first }, { fresh: other, ...second }] =
      ['85', '170'].map((byte) => run('unfilled.js', { env: { MALLOC_PERTURB_: byte, GLIBC_TUNABLES: 'glibc.malloc.tcache_count=0' } }));
    assert.notEqual(one, other, 'new memory is not being filled');
    assert.deepEqual(first, second, 'an output depends on what its memory held');
  });

  for (const what of ['outputs', 'threads', 'slots']) {
    it(`throws, and goes on, when there is no memory for ${what}`, function () {
      if (!hasGlibc() || spawnSync('prlimit', ['--version']).status !== 0) this.skip();
      const flags = ['--expose-gc', '--no-opt', '--no-sparkplug', '--min-semi-space-size=16'];
      const env = { AESNI_THREADS: '2', MALLOC_ARENA_MAX: '1', MALLOC_TOP_PAD_: `${32 << 20}` };
      assert.equal(run('exhaustion.js', { flags, args: [what], env }), true);
    });
  }
});
