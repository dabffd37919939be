'use strict';
// `npm run compile` builds build/Release/aesni.node, which the package then prefers to its
// prebuild.
const fs = require('node:fs');
const path = require('node:path');
const { writeRevision } = require('./revision.js');
const { ROOT } = require('./sources.js');
const { fail, requireNasm, requireTool, run } = require('./tools.js');

if (!['linux-x64', 'linux-arm64', 'darwin-arm64'].includes(`${process.platform}-${process.arch}`)) {
  fail(
    'The addon builds from source on Linux, on x86-64 and arm64, and on macOS with a Node for arm64.\n' +
      'The Windows binary is cross-built on Linux x86-64, by `npm run prebuilds`.\n' +
      'On other systems the package runs on node:crypto, and there is nothing to build.',
  );
}
if (process.platform === 'darwin') {
  requireTool('c++', ['--version'], "Install Apple's compiler: xcode-select --install");
  console.log('This build has not been tried on macOS. Run `npm test` on it before you use it.');
}
// On ARM the C++ compiler assembles the kernels.
if (process.arch === 'x64') requireNasm();
writeRevision();
const gyp = require.resolve('node-gyp/bin/node-gyp.js');
run(process.execPath, [gyp, 'configure', 'build', '--jobs', 'max', '--loglevel', 'warn'], {
  cwd: ROOT,
});
// The tests refuse a binary older than any source, and make leaves it alone if the newer file does
// not affect it.
const now = new Date();
fs.utimesSync(path.join(ROOT, 'build/Release/aesni.node'), now, now);
