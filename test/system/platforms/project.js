'use strict';
// Users' projects outside the checkout, and the conformance program run in them.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { NPM } = require('../../../scripts/npm');
const { ROOT } = require('../../../scripts/sources');
const { TIERS } = require('../../support/tiers');
const { execute } = require('./commands');
const { expectations } = require('./expectations');

const WORK = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-platforms-'));
process.on('exit', () => fs.rmSync(WORK, { recursive: true, force: true }));

const NPM_FLAGS = ['--no-audit', '--no-fund'];

function once(make) {
  let value;
  return () => (value ??= make());
}

const packed = once(() => {
  const output = execute([...NPM, 'pack', ROOT, '--json', '--loglevel', 'error'], WORK);
  const [{ filename, size, files }] = Object.values(JSON.parse(output));
  return { tarball: path.join(WORK, filename), size, names: files.map((file) => file.path) };
});

/** A repository of the working tree, so that uncommitted changes are tested too. */
const gitUrl = once(() => {
  const folder = path.join(WORK, 'aesni.git');
  const git = [
    'git',
    '--git-dir',
    folder,
    '--work-tree',
    ROOT,
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
  ];
  execute(['git', 'init', '--bare', folder], WORK);
  execute([...git, 'add', '--all'], WORK);
  execute([...git, 'commit', '--no-gpg-sign', '--message', 'Snapshot'], WORK);
  return `git+${pathToFileURL(folder)}`;
});

const expected = once(() => JSON.stringify(expectations()));
const newFolder = () => fs.mkdtempSync(path.join(WORK, 'project-'));

/** A project that holds the program and has not yet installed anything. */
function newProject() {
  const folder = newFolder();
  fs.cpSync(path.join(__dirname, 'program'), folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'expectations.json'), expected());
  fs.writeFileSync(
    path.join(folder, 'package.json'),
    '{ "name": "project", "private": true, "type": "commonjs" }',
  );
  return folder;
}

const npm = (folder, ...args) => execute([...NPM, ...args, ...NPM_FLAGS], folder);

const installedProject = once(() => {
  const folder = newProject();
  npm(folder, 'install', packed().tarball);
  return folder;
});

const PREBUILDS = ['darwin-arm64', 'linux-arm64', 'linux-x64', 'win32-x64'];
const HOST = `${process.platform}-${process.arch}`;
/** The prebuilds' platforms must not fall back. */
const HOST_BACKEND = PREBUILDS.includes(HOST) ? new RegExp(`^(${TIERS.join('|')})$`) : /^node$/;

const warningsIn = (output) => output.split('[AESNI_FALLBACK]').length - 1;

/** Runs the program, and describes what it found. */
function conform({
  runtime = [process.execPath],
  folder = installedProject(),
  backend = HOST_BACKEND,
  reason = /./,
  workers = 0,
  warns = false,
  output = /^/,
  env,
}) {
  const file = path.join(folder, 'report.json');
  fs.rmSync(file, { force: true });
  // A Mac's addon is off until asked for.
  const request = HOST === 'darwin-arm64' &&
    backend === HOST_BACKEND && { AESNI_BACKEND: 'native' };
  const printed = execute([...runtime, 'main.js', String(workers)], folder, { ...request, ...env });
  assert.equal(warningsIn(printed), warns ? 1 : 0, printed);
  assert.match(printed, output);
  const reports = JSON.parse(fs.readFileSync(file, 'utf8'));
  assert.equal(reports.length, workers + 1);
  for (const report of reports) {
    assert.match(report.backend, backend, `the backend is ${report.backend}: ${report.reason}`);
    assert.match(report.reason, reason);
    assert.ok(report.messages > 0);
  }
  const [{ backend: name, messages, refused }] = reports;
  return `${name}, ${messages} messages${refused.length > 0 ? `; no ${refused.join(' ')}` : ''}`;
}

module.exports = {
  PREBUILDS,
  conform,
  gitUrl,
  installedProject,
  newFolder,
  newProject,
  npm,
  once,
  packed,
  warningsIn,
};
