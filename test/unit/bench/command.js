'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { ROOT } = require('../../support/child.js');

/** Runs the benchmark as briefly as it goes. `args` are separated by spaces. */
function bench(args, env, root = ROOT) {
  const script = path.join(root, 'bench', 'index.js');
  return spawnSync(process.execPath, [script, '--time', '1', ...args.split(' ')], {
    encoding: 'utf8',
    // Extra certificates cost every new Node a tenth of a second.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
  });
}

function benchJson(args) {
  const { status, stdout, stderr } = bench(`--json ${args}`);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

module.exports = { bench, benchJson };
