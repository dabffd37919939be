'use strict';
// A copy of the checkout outside it, to be changed and then built as `npm run compile` builds.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ROOT } = require('../../support/child');
const { MOCHA } = require('../../support/tiers');
const { execute } = require('../../support/tasks');

const COPIED = [
  'package.json',
  'binding.gyp',
  '.mocharc.js',
  'asm',
  'lib',
  'scripts',
  'src',
  'test',
];

/**
 * Builds a copy before the tests of the enclosing suite. `makeChanges()` maps paths to their new
 * text. Returns a function that runs mocha in the copy, always on its addon.
 */
function useSourceCopy(makeChanges, buildEnv) {
  let copy;
  async function node(args, env) {
    const options = { cwd: copy, env: { ...process.env, ...env } };
    const { failed, stdout, stderr } = await execute(process.execPath, args, options);
    return { failed, output: stdout + stderr };
  }

  before(async () => {
    copy = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-copy-'));
    for (const name of COPIED)
      fs.cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true });
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(copy, 'node_modules'));
    for (const [file, text] of Object.entries(makeChanges()))
      fs.writeFileSync(path.join(copy, file), text);
    const { failed, output } = await node(['scripts/compile.js'], buildEnv);
    assert.ok(!failed, output);
  });
  after(() => fs.rmSync(copy, { recursive: true }));

  return (args, env) => node([MOCHA, '--fail-zero', ...args], { AESNI_BACKEND: 'native', ...env });
}

module.exports = { useSourceCopy };
