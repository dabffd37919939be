'use strict';
// The ways in which the package reaches a user.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { npmPackage } = require('../../../scripts/downloads');
const { NPM } = require('../../../scripts/npm');
const { execute } = require('./commands');
const {
  PREBUILDS,
  conform,
  gitUrl,
  installedProject,
  newFolder,
  newProject,
  npm,
  packed,
} = require('./project');

const MAX_BYTES = 3e6;
const SHIPPED =
  /^(lib\/|bin\/|bench\/|docs\/|prebuilds\/[\w-]+\/aesni\.node$|(LICENSE|(CHANGELOG|README|SECURITY)\.md|package\.json)$)/;
/** npm runs these on install, or for their sake fetches every devDependency of a git URL. */
const INSTALL_SCRIPTS = /^((pre|post)?install|prepare|prepack|build)$/;

function checkTarball() {
  const { size, names } = packed();
  assert.ok(size < MAX_BYTES, `the tarball has ${size} bytes`);
  assert.deepEqual(
    names.filter((name) => !SHIPPED.test(name)),
    [],
  );
  for (const name of ['LICENSE', ...PREBUILDS.map((host) => `prebuilds/${host}/aesni.node`)])
    assert.ok(names.includes(name), name);
  assert.deepEqual(
    Object.keys(require('../../../package.json').scripts).filter((name) =>
      INSTALL_SCRIPTS.test(name),
    ),
    [],
  );
  return `${Math.round(size / 1000)} kB, ${names.length} files`;
}

function withNpm(source, ...flags) {
  const folder = newProject();
  npm(folder, 'install', source, ...flags);
  conform({ folder });
  const { packages } = JSON.parse(fs.readFileSync(path.join(folder, 'package-lock.json'), 'utf8'));
  assert.deepEqual(
    Object.keys(packages).filter((name) => packages[name].hasInstallScript),
    [],
  );
  npm(folder, 'ci', ...flags);
  return conform({ folder });
}

function withPnpm(source) {
  const folder = newProject();
  const pnpm = path.join(npmPackage('@pnpm/exe.linux-x64', '12.30.1'), 'pnpm');
  execute([pnpm, 'add', source, '--store-dir', newFolder()], folder);
  return conform({ folder });
}

function benchFromPackage() {
  const output = execute(
    [...NPM, 'exec', '--no', '--', 'aesni', 'bench', '--size', '64', '--time', '5'],
    installedProject(),
  );
  assert.match(output, /^aes-256-gcm encrypt +64 B/m);
  assert.match(output, /not installed.*@noble\/ciphers/);
  return 'runs without devDependencies';
}

/** The README's commands, each cut short. */
function freshClone() {
  const folder = newFolder();
  execute(['git', 'clone', gitUrl().slice('git+'.length), 'aesni'], folder);
  const clone = path.join(folder, 'aesni');
  npm(clone, 'ci');
  assert.match(
    execute([...NPM, 'run', 'bench', '--', '--size', '64', '--time', '5'], clone),
    /^aes-256-gcm encrypt +64 B/m,
  );
  // In parallel, mocha's --fail-zero fails for each file that has no match.
  const output = execute(
    [...NPM, 'test', '--', '--reporter', 'dot', '--fgrep', 'createKey'],
    clone,
  );
  const [passing] = /[1-9]\d* passing/.exec(output) ?? assert.fail(output);
  return passing;
}

const INSTALLS = [
  { name: 'tarball', quick: true, portable: true, run: checkTarball },
  { name: 'npm-tarball', quick: true, portable: true, run: () => withNpm(packed().tarball) },
  { name: 'npm-git', quick: true, run: () => withNpm(gitUrl(), '--allow-git=root') },
  {
    name: 'npm-ignore-scripts',
    portable: true,
    run: () => withNpm(packed().tarball, '--ignore-scripts', '--omit=optional'),
  },
  { name: 'pnpm-tarball', run: () => withPnpm(packed().tarball) },
  { name: 'pnpm-git', run: () => withPnpm(gitUrl()) },
  { name: 'bench', quick: true, portable: true, run: benchFromPackage },
  { name: 'clone', run: freshClone },
];

module.exports = { INSTALLS };
