'use strict';

// Runs the tests with the hardest lifetimes on a copy of the package that is built with ASan.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { plant } = require('../support/faults');
const { useSourceCopy } = require('../support/source-copy');

const FLAGS = '-fsanitize=address -O1 -g1 -fno-lto -fno-omit-frame-pointer';
const JOB_TESTS = [
  'test/unit/backends/jobs',
  'test/unit/keys/async.test.js',
  'test/unit/dropin/async-streams.test.js',
];

const useAfterFree = () =>
  plant(
    'src/binding/job_queue.cc',
    /^ {2}Dispose\(job\);$/m,
    '$& if (std::getenv("FAULT")) Cancel(job);',
  );

describe('the binding under ASan', () => {
  const mochaInCopy = useSourceCopy(useAfterFree, { CXX: 'g++', CXXFLAGS: FLAGS, LDFLAGS: FLAGS });
  const mocha = (args, env) =>
    mochaInCopy(args, {
      LD_PRELOAD: execFileSync('g++', ['-print-file-name=libasan.so'], { encoding: 'utf8' }).trim(),
      // One test preloads a library of its own in front.
      ASAN_OPTIONS: 'detect_leaks=0:verify_asan_link_order=0',
      ...env,
    });

  it('passes the tests of jobs and of hostile calls', async () => {
    const { failed, output } = await mocha([
      '--parallel',
      ...['--invert', '--fgrep', 'with the system allocator'],
      ...JOB_TESTS,
      'test/unit/backends/hostile',
    ]);
    assert.ok(!failed, output);
  });

  it('reports a job that is used after it is freed', async () => {
    const { failed, output } = await mocha(['--fgrep', 'works in shared memory', ...JOB_TESTS], {
      FAULT: '1',
    });
    assert.match(output, /AddressSanitizer: heap-use-after-free/);
    assert.ok(failed);
  });
});
