'use strict';

module.exports = {
  // Only test/unit and test/tiers have such files. The *.spec.js are run by name.
  recursive: true,
  extension: ['test.js'],
  require: ['./test/support/fresh-binary.js'],
  'node-option': ['expose-gc', 'no-deprecation'],
  // For --parallel. Mocha would leave a core idle, and tests often wait for a child or a timer.
  jobs: require('node:os').availableParallelism() + 1,
  timeout: 120000,
  slow: 4000,
};
