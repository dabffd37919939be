'use strict';

// Runs the tests with the hardest lifetimes on a copy of the package that is built with ASan.

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ROOT } = require('../../support/child');

const COPIED = [
  'package.json',
  'binding.gyp',
  '.mocharc.json',
  'asm',
  'lib',
  'scripts',
  'src',
  'test',
];
const FLAGS = '-fsanitize=address -O1 -g1 -fno-lto -fno-omit-frame-pointer';
const DISPOSAL = '  Dispose(job);\n  // This ring';
const USE_AFTER_FREE = 'if (std::getenv("FAULT")) Cancel(job);\n  // This ring';

describe('the binding under ASan', () => {
  let copy;
  const node = (args, env) => {
    const options = { cwd: copy, env: { ...process.env, ...env }, encoding: 'utf8' };
    const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
    return { status, output: stdout + stderr };
  };
  const mocha = (args, env) =>
    node([require.resolve('mocha/bin/mocha.js'), '--fail-zero', ...args], {
      LD_PRELOAD: execFileSync('g++', ['-print-file-name=libasan.so'], { encoding: 'utf8' }).trim(),
      // One test preloads a library of its own in front.
      ASAN_OPTIONS: 'detect_leaks=0:verify_asan_link_order=0',
      AESNI_BACKEND: 'native',
      ...env,
    });

  before(() => {
    copy = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-asan-'));
    const filter = (file) => path.basename(file) !== 'build';
    for (const name of COPIED) {
      fs.cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true, filter });
    }
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(copy, 'node_modules'));
    const file = path.join(copy, 'src/binding/job_queue.cc');
    const source = fs.readFileSync(file, 'utf8');
    assert.ok(source.includes(DISPOSAL), 'the place for the planted fault is gone');
    fs.writeFileSync(file, source.replace(DISPOSAL, `Dispose(job);${USE_AFTER_FREE}`));
    const { status, output } = node(['scripts/compile.js'], {
      CXX: 'g++',
      CXXFLAGS: FLAGS,
      LDFLAGS: FLAGS,
    });
    assert.equal(status, 0, output);
  });
  after(() => fs.rmSync(copy, { recursive: true }));

  it('passes the async and hostile tests', () => {
    const { status, output } = mocha([
      '--parallel',
      '--jobs',
      '2',
      '--invert',
      '--fgrep',
      'with the system allocator',
      'test/unit/backends/jobs',
      'test/unit/backends/hostile',
    ]);
    assert.equal(status, 0, output);
  });

  it('reports a job that is used after it is freed', () => {
    const { status, output } = mocha(
      ['--fgrep', 'works in shared memory', 'test/unit/backends/jobs'],
      {
        FAULT: '1',
      },
    );
    assert.notEqual(status, 0);
    assert.match(output, /AddressSanitizer: heap-use-after-free/);
  });
});
