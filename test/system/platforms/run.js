'use strict';
// `npm run test:system -- platforms [--quick] [target...]` installs the package outside the
// checkout and tests it on each target.
const { parseArgs } = require('node:util');
const { APPLE } = require('./apple');
const { ARM } = require('./arm');
const { DEPLOYMENTS } = require('./deployments');
const { FRAMEWORKS } = require('./frameworks');
const { INSTALLS } = require('./installs');
const { MUSL } = require('./musl');
const { RUNTIMES } = require('./runtimes');
const { runTargets, targetsNamed } = require('./targets');

const TARGETS = [
  ...INSTALLS,
  ...DEPLOYMENTS,
  ...FRAMEWORKS,
  ...RUNTIMES,
  ...MUSL,
  ...ARM,
  ...APPLE,
];

function chooseTargets() {
  const { values, positionals } = parseArgs({
    options: { quick: { type: 'boolean' } },
    allowPositionals: true,
  });
  if (positionals.length > 0) return targetsNamed(TARGETS, positionals);
  // The other targets run programs made for Linux on x86-64.
  const hostsAll = process.platform === 'linux' && process.arch === 'x64';
  return TARGETS.filter(
    ({ quick, portable }) => (quick || !values.quick) && (portable || hostsAll),
  );
}

runTargets(chooseTargets());
