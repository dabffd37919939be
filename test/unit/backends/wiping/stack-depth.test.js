'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { childEnv } = require('../../../support/child');
const { execute } = require('../../../support/tasks');
const { TIERS, isTierAvailable } = require('../../../support/tiers');

(process.platform === 'linux' ? describe : describe.skip)('the scrubber', () => {
  for (const tier of TIERS) {
    it(`goes deeper than a call reaches, on ${tier}`, async function () {
      if (!isTierAvailable(tier)) this.skip();
      const { failed, stdout, stderr } = await execute(
        process.execPath,
        // While V8 waits for optimised code, its own calls can write over the scrubber's zeros.
        ['--jitless', path.join(__dirname, 'stack-depth.js')],
        { env: childEnv({ AESNI_BACKEND: tier }) },
      );
      assert.ok(!failed, stderr);
      const calls = Object.entries(JSON.parse(stdout));
      assert.ok(calls.length > 100);
      const deeper = calls.filter(([, { isScrubbed }]) => !isScrubbed).map(([call]) => call);
      assert.ok(deeper.length === 0, `these write below the scrubbed stack:\n${deeper.join('\n')}`);
    });
  }
});
