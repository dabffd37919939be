'use strict';

// Runs the specs of this folder on each tier. To run one directly:
//   AESNI_BACKEND=avx npx mocha test/tiers/lengths.spec.js --grep gcm

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { childEnv } = require('../support/child');
const { execute } = require('../support/tasks');
const { TIERS, availableTiers, mochaCommand } = require('../support/tiers');

const SPECS = fs.readdirSync(__dirname).filter((file) => file.endsWith('.spec.js'));

function runSpecs(tier) {
  const files = SPECS.map((spec) => path.join(__dirname, spec));
  return execute(process.execPath, mochaCommand(['--reporter', 'json', ...files]), {
    env: childEnv({ AESNI_BACKEND: tier }),
  });
}

describe('test/tiers', function () {
  // `execute` limits each run.
  this.timeout(0);

  // All start together, to keep every core busy.
  let runs;
  before(async () => {
    runs = new Map(availableTiers().map((tier) => [tier, runSpecs(tier)]));
    await Promise.all(runs.values());
  });

  for (const tier of TIERS) {
    it(`passes on ${tier}`, async function () {
      if (!runs.has(tier)) this.skip();
      const { failed, stdout, stderr } = await runs.get(tier);
      assert.ok(stdout, `mocha ended without a report\n${stderr}`);
      const { passes, failures } = JSON.parse(stdout);
      const problems = failures.map(({ fullTitle, err }) => `${fullTitle}\n${err.stack}\n`);
      assert.ok(!failed, `${problems.join('\n')}${stderr}`);
      assert.deepEqual(new Set(passes.map(({ file }) => path.basename(file))), new Set(SPECS));
      this.test.title += `: ${passes.length} tests`;
    });
  }
});
