'use strict';
// The outside programs that builds and platform tests use, pinned, and installed under .cache/ on
// first use.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { NPM } = require('./npm.js');
const { ROOT } = require('./sources.js');

const CACHE = path.join(ROOT, '.cache');
const NPM_FLAGS = ['--no-save', '--no-audit', '--no-fund', '--ignore-scripts'];

/**
 * @param {string} command
 * @param {string[]} args
 * @param {string} [cwd]
 */
function quietly(command, args, cwd) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8' });
  if (status !== 0)
    throw new Error(`${command} ${args.join(' ')} failed: ${error?.message ?? stdout + stderr}`);
}

/**
 * @param {string} name
 * @param {(folder: string) => void} install
 */
function cached(name, install) {
  const folder = path.join(CACHE, 'tools', name.replace(/[^\w.]+/g, '-').replace(/^-/, ''));
  const done = `${folder}.done`;
  if (!fs.existsSync(done)) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(path.dirname(folder), { recursive: true });
    install(folder);
    fs.writeFileSync(done, '');
  }
  return folder;
}

/**
 * One node_modules folder that holds them all.
 * @param {string[]} specs
 * @param {string[]} [flags]
 */
function npmPackages(specs, flags = []) {
  const [command, ...args] = [...NPM, 'install', ...NPM_FLAGS, ...flags, ...specs];
  const install = (/** @type {string} */ folder) => quietly(command, [...args, '--prefix', folder]);
  return path.join(cached(specs.join('-'), install), 'node_modules');
}

/**
 * The package's folder. --force admits packages for other platforms.
 * @param {string} name
 * @param {string} version
 */
const npmPackage = (name, version) =>
  path.join(npmPackages([`${name}@${version}`], ['--force']), name);

/**
 * A folder for PYTHONPATH.
 * @param {string} name
 * @param {string} version
 * @param {string} [platform] a wheel's tag, if not this machine's
 */
function pythonWheel(name, version, platform) {
  const flags = ['--only-binary', ':all:', ...(platform ? ['--platform', platform] : [])];
  return cached([name, version, platform].filter(Boolean).join('-'), (folder) =>
    quietly('python3', [
      '-m',
      'pip',
      'install',
      '--target',
      folder,
      ...flags,
      `${name}==${version}`,
    ]),
  );
}

/** @param {string[]} specs */
const condaPackages = (...specs) =>
  cached(specs.join('-'), (folder) =>
    quietly('micromamba', [
      'create',
      '--yes',
      '--prefix',
      folder,
      '--channel',
      'conda-forge',
      ...specs,
    ]),
  );

/**
 * A folder with the files of a package for another architecture, in the version that the system's
 * release has. apt keeps that architecture's lists apart, so the system is not changed.
 * @param {string} name
 * @param {string} architecture
 */
const debianPackage = (name, architecture) =>
  cached(`${name}-${architecture}`, (folder) => {
    const state = path.join(folder, 'apt');
    fs.mkdirSync(path.join(state, 'partial'), { recursive: true });
    const options = [
      `APT::Architecture=${architecture}`,
      `APT::Architectures=${architecture}`,
      `Dir::State::Lists=${state}`,
      `Dir::Cache=${state}`,
    ].flatMap((option) => ['--option', option]);
    quietly('apt-get', [...options, 'update']);
    quietly('apt-get', [...options, 'download', name], state);
    const archives = fs.readdirSync(state).filter((file) => file.endsWith('.deb'));
    quietly('dpkg-deb', ['--extract', ...archives, folder], state);
    fs.rmSync(state, { recursive: true });
  });

const NODE_VERSIONS = { 20: '20.20.2', 22: '22.24.0', 24: '24.24.0', 26: '26.15.1' };

/**
 * A folder with bin/node and its headers.
 * @param {keyof typeof NODE_VERSIONS} major
 * @param {string} [platform]
 */
const nodeRelease = (major, platform = 'linux-x64') =>
  npmPackage(`node-${platform}`, NODE_VERSIONS[major]);

/** node_modules folders. The test runners look for jsdom beside themselves, as Next.js does for React. */
const testRunners = () =>
  npmPackages(['jest@30.5.2', 'jest-environment-jsdom@30.5.2', 'vitest@3.2.4', 'vite@6.4.1']);
const next = () => npmPackages(['next@16.5.3', 'react@19.3.1', 'react-dom@19.3.1']);
const nitro = () => npmPackages(['nitropack@2.14.0']);

/** node_modules folders, for the protocols of docs/recipes.md and the benchmark. */
const mtcute = () => npmPackages(['@mtcute/node@0.30.3', '@mtcute/core@0.30.3']);
const gramjs = () => npmPackages(['telegram@2.26.22']);
const werift = () => npmPackages(['werift-rtp@0.8.9']);

/** A node_modules folder, for the object store of docs/recipes.md. */
const awsSdk = () => npmPackages(['@aws-sdk/client-s3@3.1193.0']);

const bun = () => path.join(npmPackage('@oven/bun-linux-x64', '1.5.0'), 'bin', 'bun');

/** The script of @arethetypeswrong/cli. */
const typesLinter = () =>
  path.join(npmPackage('@arethetypeswrong/cli', '0.18.5'), 'dist', 'index.js');

/** The packages' folders. */
const webpack = () => npmPackage('webpack', '5.114.2');
const fileTracer = () => npmPackage('@vercel/nft', '1.11.23');

module.exports = {
  CACHE,
  awsSdk,
  bun,
  condaPackages,
  debianPackage,
  fileTracer,
  gramjs,
  mtcute,
  next,
  nitro,
  nodeRelease,
  npmPackage,
  pythonWheel,
  testRunners,
  typesLinter,
  webpack,
  werift,
};
