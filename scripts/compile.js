'use strict';
// `npm run compile` builds src/build/Release/aesni.node, which the package then prefers to its prebuild.
const { ROOT } = require('./sources.js');
const { requireNasm, run } = require('./tools.js');

requireNasm();
const gyp = require.resolve('node-gyp/bin/node-gyp.js');
run(process.execPath, [gyp, 'configure', 'build', '--directory', 'src', '--jobs', 'max', '--loglevel', 'warn'], { cwd: ROOT });
