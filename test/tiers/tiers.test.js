'use strict';

// Runs each spec of kernels/ on each tier. To run one directly:
//   AESNI_BACKEND=avx npx mocha test/tiers/lengths.spec.js --grep gcm

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { TIERS, isTierAvailable, runMochaOnTier } = require('../support/tiers');

const SPEC_FOLDER = __dirname;
const SPECS = fs.readdirSync(SPEC_FOLDER).filter((file) => file.endsWith('.spec.js'));

for (const tier of TIERS) {
  describe(`tier ${tier}`, () => {
    before(function () {
      if (!isTierAvailable(tier)) this.skip();
    });

    for (const spec of SPECS) {
      it(`passes kernels/${spec}`, () => {
        const mochaArgs = ['--reporter', 'dot', '--no-color', path.join(SPEC_FOLDER, spec)];
        const { status, signal, stdout, stderr } = runMochaOnTier(tier, mochaArgs);
        assert.ok(status === 0, `mocha ended with ${signal ?? status}\n${stdout}${stderr}`);
        assert.match(stdout, /\b[1-9]\d* passing/);
      });
    }
  });
}
