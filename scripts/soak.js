'use strict';
// `npm run soak -- [--short] [--seconds N] [part...]` runs the addon for long, each part in a process of its own.
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { parseArgs } = require('node:util');

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { short: { type: 'boolean' }, seconds: { type: 'string' } },
});

/** How many ciphers in the first round, how many workers, how many seconds. @type {Record<string, number>} */
const SIZES = {
  abandoned: values.short ? 300_000 : 2_000_000,
  workers: values.short ? 60 : 1000,
  mixed: Number(values.seconds ?? (values.short ? 10 : 600)),
};

const parts = positionals.length > 0 ? positionals : Object.keys(SIZES);
if (!parts.every((part) => SIZES[part] > 0)) {
  console.error(`Usage: npm run soak -- [--short] [--seconds N] [${Object.keys(SIZES).join(' | ')}]...`);
  process.exit(2);
}

for (const part of parts) {
  const started = Date.now();
  const file = path.join(__dirname, 'soak', `${part}.js`);
  const env = { AESNI_BACKEND: 'native', ...process.env };
  const { status, signal } = spawnSync(process.execPath, ['--expose-gc', file, `${SIZES[part]}`], { stdio: 'inherit', env });
  const verdict = status === 0 ? 'passed' : `FAILED with ${signal ?? status}`;
  console.log(`${part}: ${verdict} in ${((Date.now() - started) / 1000).toFixed(1)} s on Node ${process.version}`);
  if (status !== 0) process.exitCode = 1;
}
