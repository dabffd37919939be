'use strict';
// Joins the library's modules into one file, which Node loads in less than half the time.
const fs = require('node:fs');
const path = require('node:path');
const esbuild = require('esbuild');
const { ROOT } = require('./sources.js');

/** As deep as lib/native/, since load.js finds the addon from `__dirname`. */
const BUNDLE = path.join(ROOT, 'lib', 'generated', 'bundle.js');

const bundleText = () => esbuild.buildSync({
  absWorkingDir: ROOT,
  entryPoints: ['lib/entries.js'],
  banner: { js: '// @ts-nocheck\n// Generated from lib/ by `npm run bundle`. Do not edit.' },
  bundle: true,
  platform: 'node',
  write: false,
}).outputFiles[0].text;

if (require.main === module) fs.writeFileSync(BUNDLE, bundleText());

module.exports = { BUNDLE, bundleText };
