'use strict';
// `npm run test:system -- soak [--short] [--seconds N] [part...]` runs the addon for long, each
// part in a process of its own.
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { refuseStaleBinary } = require('../../support/fresh-binary');

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { short: { type: 'boolean' }, seconds: { type: 'string' } },
});

const ciphers = values.short ? 300_000 : 2_000_000;
/**
 * V8 slowly enlarges its young generation in any long loop, up to a limit. That must not pass for a
 * leak, or hide one.
 */
const FIXED_YOUNG_GENERATION = ['--min-semi-space-size=8', '--max-semi-space-size=8'];

/**
 * `size` counts ciphers, workers or seconds.
 * @type {Record<string, { script: string, size: number, flags?: string[] }>}
 */
const PARTS = {
  abandoned: { script: 'abandoned.js', size: ciphers },
  tenfold: { script: 'abandoned.js', size: ciphers, flags: FIXED_YOUNG_GENERATION },
  workers: { script: 'workers.js', size: values.short ? 60 : 1000 },
  mixed: {
    script: 'mixed.js',
    size: Number(values.seconds ?? (values.short ? 10 : 600)),
    flags: ['--expose-gc'],
  },
};

const parts = positionals.length > 0 ? positionals : Object.keys(PARTS);
if (!parts.every((part) => PARTS[part]?.size > 0)) {
  console.error(
    `Usage: npm run test:system -- soak [--short] [--seconds N] [${Object.keys(PARTS).join(' | ')}]...`,
  );
  process.exit(2);
}

refuseStaleBinary();
for (const part of parts) {
  const started = Date.now();
  const { script, size, flags = [] } = PARTS[part];
  const file = path.join(__dirname, script);
  const env = { AESNI_BACKEND: 'native', ...process.env };
  const { status, signal } = spawnSync(process.execPath, [...flags, file, `${size}`], {
    stdio: 'inherit',
    env,
  });
  const verdict = status === 0 ? 'passed' : `FAILED with ${signal ?? status}`;
  console.log(
    `${part}: ${verdict} in ${((Date.now() - started) / 1000).toFixed(1)} s on Node ${process.version}`,
  );
  if (status !== 0) process.exitCode = 1;
}
