'use strict';
// Usage: npm run test:native -- fuzzer [--seconds 600] [--seed 0] [input to replay...]

const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { fuzzer } = require('../support/clang-programs');
const { ROOT } = require('../../support/child');
const { fuzzArguments } = require('./fuzz');

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '600' }, seed: { type: 'string', default: '0' } },
  allowPositionals: true,
});

fuzzer().then((program) => {
  const args =
    positionals.length > 0 ? positionals : fuzzArguments(path.join(ROOT, '.cache', 'fuzz'), values);
  process.exitCode = spawnSync(program, args, { stdio: 'inherit' }).status ?? 1;
});
