'use strict';
// `npm run generate` verifies every kernel and writes asm/generated. With --check it only reports
// stale files.
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { generateFiles } = require('./files.js');

const FOLDER = path.join(__dirname, '..', 'generated');

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });
const wanted = generateFiles(
  (name) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${name}\r`),
);
const present = !fs.existsSync(FOLDER)
  ? []
  : fs
      .readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
      .filter((name) => fs.statSync(path.join(FOLDER, name)).isFile())
      .map((name) => name.replaceAll(path.sep, '/'));
const stale = [...new Set([...present, ...wanted.keys()])].filter(
  (name) =>
    !present.includes(name) ||
    fs.readFileSync(path.join(FOLDER, name), 'utf8') !== wanted.get(name),
);

if (values.check && stale.length > 0) {
  console.error(`Stale in asm/generated: ${stale.join(', ')}\nRun: npm run generate`);
  process.exitCode = 1;
} else {
  for (const name of stale) {
    const file = path.join(FOLDER, name);
    const contents = wanted.get(name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (contents === undefined) fs.rmSync(file);
    else fs.writeFileSync(file, contents);
  }
  console.log(`asm/generated: ${wanted.size} files verified, ${stale.length} rewritten`);
}
