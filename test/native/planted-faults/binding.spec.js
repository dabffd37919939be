'use strict';
// Shows that the tests of wiping and of hostile calls can fail. A copy of the package is compiled
// once, with every fault below planted behind an environment variable. Each test must pass with no
// fault switched on, and fail with its own.
const assert = require('node:assert/strict');
const { read } = require('../support/build');
const { useSourceCopy } = require('../support/source-copy');

const TESTS = ['test/unit/backends/wiping', 'test/unit/backends/hostile'];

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
    name: 'stack of a short message not wiped',
    file: 'src/binding/call.h',
    from: 'addon.scrub(',
    to: 'if (!FAULT) $&',
    ...WIPING,
    test: 'short messages for gcm',
  },
  {
    name: 'stack of sectors not wiped',
    file: 'src/binding/call.h',
    from: 'addon.scrub(',
    to: 'if (!FAULT) $&',
    ...WIPING,
    test: 'no tweak of the sectors',
  },
  {
    name: 'too little of the stack wiped',
    file: 'src/binding/call.h',
    from: 'call.stack_bytes()',
    to: 'FAULT ? 256 : $&',
    test: 'deeper than a call reaches, on aesni',
    symptom: /below the scrubbed/,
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
    name: 'room for a box not checked',
    file: 'src/binding/keys.cc',
    from: 'if (whole.size <',
    to: 'if (!FAULT && whole.size <',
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
    file: 'lib/backends/native/mailbox.js',
    from: 'if (occupant !== undefined)',
    to: 'if (!FAULT) $&',
    ...OVERFLOW,
  },
];

function plantAll() {
  const changes = {};
  FAULTS.forEach(({ name, file, from, to }, index) => {
    const text = changes[file] ?? read(file);
    assert.equal(text.split(from).length, 2, `${name}: ${file} must hold '${from}' once`);
    const isJavaScript = file.endsWith('.js');
    const isOn = isJavaScript ? `fault${index}` : `std::getenv("FAULT_${index}")`;
    const heading = isJavaScript
      ? `'use strict';const ${isOn} = process.env.FAULT_${index};`
      : '#include <cstdlib>\n';
    changes[file] = heading + text.replace(from, to.replace('FAULT', isOn));
  });
  return changes;
}

describe('the tests of the binding', () => {
  const mocha = useSourceCopy(plantAll);
  const runTests = (pattern, env) => mocha(['--grep', pattern, ...TESTS], env);

  // All start together, to keep every core busy.
  const runs = new Map();
  before(async () => {
    runs.set('sound', runTests(FAULTS.map(({ test }) => test).join('|')));
    FAULTS.forEach(({ name, test }, index) =>
      runs.set(name, runTests(test, { [`FAULT_${index}`]: '1' })),
    );
    await Promise.all(runs.values());
  });

  it('pass with no fault switched on', async () => {
    const { failed, output } = await runs.get('sound');
    assert.ok(!failed, output);
  });

  for (const { name, symptom } of FAULTS) {
    it(`catch: ${name}`, async () => {
      const { failed, output } = await runs.get(name);
      assert.match(output, symptom);
      assert.ok(failed, output);
    });
  }
});
