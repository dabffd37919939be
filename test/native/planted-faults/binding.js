'use strict';
// Shows that test/unit/backends/wiping and test/unit/backends/hostile can fail. A copy of the
// package is compiled once, with every fault below planted behind an environment variable. Each
// test must pass with no fault switched on, and fail with its own.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ROOT } = require('../../../scripts/sources.js');

const WIPING = { test: 'nothing of a key for gcm$', symptom: /secrets are left/ };
const RAW = { test: 'directly with garbage', symptom: /out of bounds|SIGSEGV|SIGABRT|SIGBUS/ };
const INTERRUPTED = { test: 'skip part of its message', symptom: /Missing expected exception/ };
const OVERFLOW = { test: 'any depth, interpreted', symptom: /overflow\.js ended/ };

/** `to` replaces `from`; in it, `$&` is the original, and FAULT is whether this fault is on. */
const FAULTS = [
  {
    name: 'slot not wiped',
    file: 'src/binding/slots.cc',
    from: 'slot.key.Wipe();',
    to: 'if (!FAULT) $&',
    ...WIPING,
  },
  {
    name: 'stack not wiped',
    file: 'src/binding/call.h',
    from: 'addon.scrub(',
    to: 'if (!FAULT) $&',
    ...WIPING,
  },
  {
    name: 'mailbox not wiped',
    file: 'src/binding/call.cc',
    from: 'WipeBlocks(mailbox().key',
    to: 'if (!FAULT) $&',
    ...WIPING,
  },
  {
    name: 'stack of a job not wiped',
    file: 'src/binding/job_queue.cc',
    from: 'ScrubberForThisCpu()(',
    to: 'if (!FAULT) $&',
    ...WIPING,
    test: 'nothing of a key for gcm-siv',
  },
  {
    name: 'abandoned slots kept',
    file: 'src/binding/slots.cc',
    from: 'if (watched_ == 0',
    to: '$& || FAULT',
    ...WIPING,
  },
  {
    name: 'scratch memory not wiped',
    file: 'lib/core/scratch.js',
    from: '    wipe(bytes);',
    to: 'if (!FAULT) $&',
    ...WIPING,
    test: 'in the scratch memory',
  },
  {
    name: 'room for output not checked',
    file: 'src/binding/ciphers.cc',
    from: 'if (out.size <',
    to: 'if (!FAULT && out.size <',
    ...RAW,
  },
  {
    name: 'bounds of a batch not checked',
    file: 'src/binding/batches.cc',
    from: 'if (size_t{field.place}',
    to: 'if (!FAULT && size_t{field.place}',
    ...RAW,
  },
  {
    name: 'output returned unfilled',
    file: 'lib/core/bytes.js',
    from: 'if (length === buffer.length',
    to: '$& || FAULT',
    test: 'output unfilled',
    symptom: /depends on what its memory held/,
  },
  {
    name: 'interrupted cipher goes on',
    file: 'lib/dropin/flow.js',
    from: 'this.inCall && !this.ended',
    to: '$& && !FAULT',
    ...INTERRUPTED,
  },
  {
    name: 'key in the mailbox overwritten',
    file: 'lib/backends/native/session.js',
    from: 'mailbox.vacate();',
    to: 'if (!FAULT) $&',
    ...OVERFLOW,
  },
];

/** @param {string} copy */
function plant(copy) {
  for (const name of [
    'package.json',
    'binding.gyp',
    '.mocharc.json',
    'asm',
    'lib',
    'scripts',
    'src',
    'test',
  ]) {
    fs.cpSync(path.join(ROOT, name), path.join(copy, name), {
      recursive: true,
      filter: (file) => path.basename(file) !== 'build',
    });
  }
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(copy, 'node_modules'));
  FAULTS.forEach(({ name, file, from, to }, index) => {
    const text = fs.readFileSync(path.join(copy, file), 'utf8');
    assert.equal(text.split(from).length, 2, `${name}: ${file} must hold '${from}' once`);
    const isJavaScript = file.endsWith('.js');
    const isOn = isJavaScript ? `fault${index}` : `std::getenv("FAULT_${index}")`;
    const heading = isJavaScript
      ? `'use strict';const ${isOn} = process.env.FAULT_${index};`
      : '#include <cstdlib>\n';
    fs.writeFileSync(
      path.join(copy, file),
      heading + text.replace(from, to.replace('FAULT', isOn)),
    );
  });
}

/**
 * @param {string} cwd
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
function node(cwd, args, env) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });
  return { passed: status === 0, output: stdout + stderr };
}

/** @param {string} copy */
function check(copy) {
  /**
   * @param {string} pattern
   * @param {NodeJS.ProcessEnv} [env]
   */
  const runTests = (pattern, env) =>
    node(
      copy,
      [
        require.resolve('mocha/bin/mocha.js'),
        '--fail-zero',
        '--grep',
        pattern,
        'test/unit/backends/wiping',
        'test/unit/backends/hostile',
      ],
      env,
    );
  const build = node(copy, ['scripts/compile.js']);
  assert.ok(build.passed, build.output);
  const control = runTests(FAULTS.map(({ test }) => test).join('|'));
  assert.ok(control.passed, control.output);
  FAULTS.forEach(({ name, test, symptom }, index) => {
    const { passed, output } = runTests(test, { [`FAULT_${index}`]: '1' });
    const caught = !passed && symptom.test(output);
    console.log(caught ? `caught: ${name}` : `MISSED: ${name}\n${output}`);
    if (!caught) process.exitCode = 1;
  });
}

const copy = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-faults-'));
try {
  plant(copy);
  check(copy);
} finally {
  fs.rmSync(copy, { recursive: true });
}
