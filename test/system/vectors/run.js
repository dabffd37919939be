'use strict';

// Usage: npm run test:system -- vectors [folder]

const fs = require('node:fs');
const path = require('node:path');
const { ROOT } = require('../../support/child');
const { refuseStaleBinary } = require('../../support/fresh-binary');
const { availableTiers, runMochaOnTier } = require('../../support/tiers');

function main([argument]) {
  // npm runs scripts in the package's folder, and tells them where the command was typed.
  const folder = argument
    ? path.resolve(process.env.INIT_CWD ?? '.', argument)
    : path.join(ROOT, '../shared/vectors');
  if (!fs.existsSync(folder))
    return `${folder} does not exist; name the folder that holds nist/ and botan/`;

  const tiers = availableTiers();
  if (tiers.length === 0) return 'no native tier is available on this machine';

  const specs = fs.readdirSync(__dirname).filter((file) => file.endsWith('.spec.js'));
  const mochaArgs = ['--reporter', 'dot', ...specs.map((file) => path.join(__dirname, file))];
  const failed = tiers.filter((tier) => {
    console.log(`Vectors on tier ${tier}`);
    return (
      runMochaOnTier(tier, mochaArgs, { env: { TEST_VECTORS: folder }, stdio: 'inherit' })
        .status !== 0
    );
  });
  return failed.length > 0 ? `vectors failed on ${failed.join(', ')}` : null;
}

refuseStaleBinary();
const problem = main(process.argv.slice(2));
if (problem) {
  console.error(problem);
  process.exitCode = 1;
}
