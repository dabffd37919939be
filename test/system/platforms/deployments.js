'use strict';
// Each setting of docs/deploying.md but for the frameworks', and what happens without it.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { bun, fileTracer, nodeRelease, webpack } = require('../../../scripts/downloads');
const { execute } = require('./commands');
const { BINARY, BUNDLED, NATIVE, copyBinaryTo, probe, probeBundle } = require('./probes');
const { PREBUILDS, conform, installedProject, newFolder } = require('./project');

const BANNER =
  "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);";

const node = (major) => path.join(nodeRelease(major), 'bin', 'node');
const esbuild = (...args) =>
  execute(
    [require.resolve('esbuild/bin/esbuild'), '--bundle', '--platform=node', ...args],
    installedProject(),
  );
const evaluate = (task, ...args) =>
  execute(
    [process.execPath, '--eval', `(${task})(...${JSON.stringify(args)})`],
    installedProject(),
  );

/** `build(file, external)` bundles the probe. */
function probeBundler(name, build) {
  const folder = newFolder();
  build(path.join(folder, name), false);
  probeBundle([process.execPath, name], folder);
  build(path.join(installedProject(), 'dist', name), true);
  probe([process.execPath, path.join('dist', name)], installedProject(), NATIVE);
  return 'native if external or with AESNI_ADDON, else one warning';
}

function withEsbuild() {
  const folder = newFolder();
  esbuild('main.js', '--minify', `--outdir=${folder}`);
  conform({ folder, backend: /^node$/, reason: BUNDLED, workers: 1, warns: true });
  conform({ folder, workers: 1, env: copyBinaryTo(folder) });
  return probeBundler('esbuild.js', (file, external) =>
    esbuild('probe.js', `--outfile=${file}`, ...(external ? ['--external:aesni'] : [])),
  );
}

function withEsbuildAsModule() {
  const build = (file, ...flags) =>
    esbuild('probe.mjs', '--format=esm', `--outfile=${file}`, ...flags);
  const bare = path.join(newFolder(), 'bare.mjs');
  build(bare);
  assert.throws(() => execute([process.execPath, bare], newFolder()), /Dynamic require of "node:/);
  return probeBundler('esbuild.mjs', (file, external) =>
    build(file, external ? '--external:aesni' : `--banner:js=${BANNER}`),
  );
}

function withWebpack() {
  function compile(tool, output, external) {
    const config = { mode: 'production', target: 'node', entry: './probe.js', output };
    if (external) Object.assign(config, { externalsType: 'commonjs', externals: /^aesni(\/|$)/ });
    require(tool)(config, (error, stats) => {
      if (error || stats.hasErrors() || stats.hasWarnings()) throw error ?? new Error(`${stats}`);
    });
  }
  return probeBundler('webpack.js', (file, external) =>
    evaluate(
      compile,
      webpack(),
      { path: path.dirname(file), filename: path.basename(file) },
      external,
    ),
  );
}

/** Bun writes each module's path into the bundle, which so finds the package where it was built. */
function withBunBuild() {
  const project = newFolder();
  fs.cpSync(installedProject(), project, { recursive: true });
  const build = (folder, ...flags) =>
    execute(
      [
        bun(),
        'build',
        'probe.js',
        '--target=node',
        `--outfile=${path.join(folder, 'bundle.mjs')}`,
        ...flags,
      ],
      project,
      { DO_NOT_TRACK: '1' },
    );
  const command = [process.execPath, 'bundle.mjs'];
  build(project, '--external=aesni');
  assert.doesNotMatch(fs.readFileSync(path.join(project, 'bundle.mjs'), 'utf8'), /dlopen/);
  probe(command, project, NATIVE);

  const folder = newFolder();
  build(folder);
  probe(command, folder, NATIVE);

  // As after an upgrade, the binary at the old path becomes one of another revision.
  const revision = require(
    path.join(project, 'node_modules/aesni/lib/backends/native/revision.js'),
  );
  const binary = fs.readFileSync(path.join(project, BINARY));
  assert.ok(binary.includes(revision));
  binary[binary.indexOf(revision)] ^= 1;
  fs.writeFileSync(path.join(project, BINARY), binary);
  probe(command, folder, /is not the binary of this version/);

  fs.rmSync(project, { recursive: true });
  probeBundle(command, folder);
  return 'native if external or with AESNI_ADDON; never a binary of another revision';
}

function withFileTracer() {
  async function trace(tool, entry) {
    const { fileList } = await require(tool).nodeFileTrace([entry]);
    console.log(JSON.stringify([...fileList]));
  }
  for (const entry of ['probe.js', 'probe.mjs']) {
    const files = JSON.parse(evaluate(trace, fileTracer(), entry));
    assert.deepEqual(
      files.filter((file) => !/\.(m?js|json)$/.test(file) || file.includes('/bench/')).sort(),
      PREBUILDS.map((name) => BINARY.replace('linux-x64', name)),
    );
    const folder = newFolder();
    for (const file of files)
      fs.cpSync(path.join(installedProject(), file), path.join(folder, file));
    probe([process.execPath, entry], folder, NATIVE);
  }
  return 'native, from the traced files alone';
}

function asSingleExecutable() {
  const folder = newFolder();
  esbuild('probe.js', `--outfile=${path.join(folder, 'bundle.js')}`);
  fs.writeFileSync(path.join(folder, 'sea.json'), '{ "main": "bundle.js", "output": "app" }');
  execute([node(26), '--build-sea', 'sea.json'], folder);
  probeBundle([path.join(folder, 'app')], folder);
  return 'native with AESNI_ADDON, else one warning';
}

function withPermissions() {
  const folder = installedProject();
  for (const [major, flag] of [
    [20, '--experimental-permission'],
    [26, '--permission'],
  ]) {
    const command = [node(major), flag, `--allow-fs-read=${folder}`];
    probe([...command, 'probe.js'], folder, /without --allow-addons/);
    probe([...command, '--allow-addons', 'probe.js'], folder, NATIVE);
  }
  return 'native with --allow-addons, else one warning';
}

function withTracer() {
  const inOrder = (...modules) =>
    probe(
      [process.execPath, ...modules.flatMap((name) => ['--require', name]), 'probe.js'],
      installedProject(),
      NATIVE,
    );
  assert.match(inOrder('aesni/register', './tracer.js'), /^traced aes-128-ecb from aesni$/m);
  assert.doesNotMatch(inOrder('./tracer.js', 'aesni/register'), /traced aes-128-ecb/);
  return 'sees the calls only if it loads second';
}

const DEPLOYMENTS = [
  { name: 'esbuild', quick: true, run: withEsbuild },
  { name: 'esbuild-esm', quick: true, run: withEsbuildAsModule },
  { name: 'webpack', run: withWebpack },
  { name: 'bun-build', run: withBunBuild },
  { name: 'nft', quick: true, run: withFileTracer },
  { name: 'single-executable', run: asSingleExecutable },
  { name: 'permissions', quick: true, run: withPermissions },
  { name: 'tracer', quick: true, run: withTracer },
];

module.exports = { DEPLOYMENTS };
