'use strict';
// Uses the manual as a new user would: in a project that has installed the tarball, it follows every
// link and runs every example that looks like a program.
//
// A `js` block is a program if it imports something. What a comment after `console.log(…);` says
// must be printed. An `sh` block is run if it calls the installed command. A page's blocks run in
// order, in one folder. Other blocks, such as synopses in `text`, are not run.
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ROOT, childEnv } = require('../../support/child');

const PAGES = [
  ...['README.md', 'SECURITY.md', 'CHANGELOG.md'],
  ...fs.readdirSync(path.join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));
const BLOCK = /^( *)```(\w*)\n([^]*?)^\1```$/gm;
const IMPORT = /(?:\brequire\(|\bfrom |^import )'([^']+)'/gm;

const read = (root, page) => fs.readFileSync(path.join(root, page), 'utf8');
const proseOf = (text) => text.replace(BLOCK, '');

/** As GitHub makes them. */
const anchorsOf = (text) =>
  [...proseOf(text).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function examplesOf(page) {
  return [...read(ROOT, page).matchAll(BLOCK)].flatMap(([, , language, code]) => {
    if (language === 'sh')
      return code.includes('npx --no -- aesni ') && !/aesni bench/.test(code)
        ? [{ code, type: 'sh' }]
        : [];
    const imports = [...code.matchAll(IMPORT)].map(([, name]) => name);
    // A recipe for another package has a test of its own, which installs that.
    const isOwn = imports.every((name) => /^(aesni|node:|\.\/)/.test(name));
    if (language !== 'js' || imports.length === 0 || !isOwn) return [];
    return [{ code, type: /^import /m.test(code) ? 'mjs' : 'cjs' }];
  });
}

describe('the manual, as it is installed', () => {
  let project, installed;

  before(() => {
    project = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-manual-'));
    installed = path.join(project, 'node_modules', 'aesni');
    const npm = (...args) =>
      execFileSync('npm', [...args, '--silent'], { cwd: project, encoding: 'utf8' });
    fs.writeFileSync(path.join(project, 'package.json'), '{}');
    npm('install', '--omit=optional', '--no-audit', '--no-fund', `./${npm('pack', ROOT).trim()}`);
  });

  after(() => fs.rmSync(project, { recursive: true, force: true }));

  it('has examples that run', () => {
    assert.ok(examplesOf('README.md').length >= 4);
  });

  for (const page of PAGES) {
    describe(page, () => {
      it('has no broken link', () => {
        const links = [
          ...proseOf(read(installed, page)).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
        ];
        const broken = links.filter(([, file, anchor]) => {
          const target = file ? path.join(path.dirname(page), file) : page;
          if (!fs.existsSync(path.join(installed, target))) return true;
          return anchor !== '' && !anchorsOf(read(installed, target)).includes(anchor);
        });
        assert.deepEqual(
          broken.map(([link]) => link),
          [],
        );
      });

      examplesOf(page).forEach(({ code, type }, index) => {
        it(`runs example ${index + 1}: ${code.trim().split('\n')[0].slice(0, 70)}`, () => {
          const cwd = path.join(project, path.basename(page, '.md'));
          fs.mkdirSync(cwd, { recursive: true });
          // A block whose first line names a file is saved under that name, for later ones to use.
          const file = /^\/\/ (\S+\.[cm]?js)\n/.exec(code)?.[1] ?? `example-${index + 1}.${type}`;
          fs.writeFileSync(path.join(cwd, file), code);
          // Outside the README, a page may tell its reader to put keys in the environment.
          const keys =
            page === 'README.md'
              ? []
              : [...read(ROOT, page).matchAll(/process\.env\.(\w*KEY\w*)(?:, \{ bytes: (\d+))?/g)];
          const env = childEnv(
            Object.fromEntries(
              keys.map(([, name, bytes = 32]) => [
                name,
                randomBytes(Number(bytes)).toString('hex'),
              ]),
            ),
          );
          const [program, ...args] =
            type === 'sh' ? ['bash', '-eo', 'pipefail'] : [process.execPath];
          const options = { cwd, env, encoding: 'utf8', timeout: 60_000 };
          const { status, stdout, stderr } = spawnSync(program, [...args, file], options);
          assert.equal(status, 0, stderr);
          for (const [, expected] of code.matchAll(/^ *console\.log\(.*\); +\/\/ (.*)$/gm))
            assert.ok(stdout.split('\n').includes(expected), `"${expected}" is not in:\n${stdout}`);
        });
      });
    });
  }
});
