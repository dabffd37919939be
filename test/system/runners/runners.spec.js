'use strict';
// Runs the *.case.js files beside it in real Jest and Vitest.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { testRunners } = require('../../../scripts/downloads.js');

const REGISTER = require.resolve('../../../lib/register.js');
const REGISTER_WEBCRYPTO = require.resolve('../../../lib/register-webcrypto.js');
const LIB = path.dirname(REGISTER);
const TEST_TIMEOUT = 10000;

describe('test runners', () => {
  let tools;
  let project;
  let node;
  before(() => void (tools = testRunners()));
  beforeEach(() => {
    node = process.execPath;
    project = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-')));
  });
  afterEach(() => fs.rmSync(project, { recursive: true }));

  /** Makes each case a test file of the project, and expects all to pass. Gives the report. */
  function run(backend, cases, args) {
    cases.forEach((name, index) => {
      const source = fs
        .readFileSync(path.join(__dirname, `${name}.case.js`), 'utf8')
        .replaceAll("'../../../lib/index.js'", () => JSON.stringify(path.join(LIB, 'index.js')));
      fs.writeFileSync(path.join(project, `${name}-${index}.test.js`), source);
    });
    const file = path.join(project, 'report.json');
    const env = { ...process.env, AESNI_BACKEND: backend };
    const { status, signal, stdout, stderr } = spawnSync(
      node,
      ['--expose-gc', ...args, `--outputFile=${file}`],
      { cwd: project, env, encoding: 'utf8', timeout: 100000 },
    );
    assert.equal(status, 0, `${signal ?? ''}\n${stdout}${stderr}`);
    const report = JSON.parse(fs.readFileSync(file, 'utf8'));
    assert.deepEqual(
      report.testResults.map((result) => result.status),
      cases.map(() => 'passed'),
    );
    return report;
  }

  function jest(backend, cases, settings, flags = []) {
    const config = JSON.stringify({
      rootDir: project,
      cacheDirectory: path.join(project, 'cache'),
      transform: {},
      testTimeout: TEST_TIMEOUT,
      ...settings,
    });
    const program = path.join(tools, 'jest/bin/jest.js');
    return run(backend, cases, [program, '--runInBand', '--json', '--config', config, ...flags]);
  }

  function vitest(backend, cases, settings) {
    const test = { globals: true, testTimeout: TEST_TIMEOUT, ...settings };
    fs.writeFileSync(
      path.join(project, 'vitest.config.mjs'),
      `export default ${JSON.stringify({ test })}`,
    );
    const program = path.join(tools, 'vitest/vitest.mjs');
    return run(backend, cases, [program, 'run', '--reporter=default', '--reporter=json']);
  }

  for (const backend of ['native', 'node']) {
    describe(`on the ${backend} backend`, () => {
      for (const testEnvironment of ['node', 'jsdom']) {
        it(`Jest, ${testEnvironment}: streams and asynchronous calls`, () => {
          jest(backend, ['calls'], { testEnvironment });
        });

        it(`Jest, ${testEnvironment}: aesni/register outlives the first file`, () => {
          jest(backend, ['register', 'register'], {
            testEnvironment,
            setupFiles: [REGISTER],
            testEnvironmentOptions: { globalsCleanup: 'on' },
          });
        });

        it(`Jest, ${testEnvironment}: aesni/register-webcrypto outlives the first file`, () => {
          jest(backend, ['webcrypto', 'webcrypto'], {
            testEnvironment,
            setupFiles: [REGISTER_WEBCRYPTO],
            testEnvironmentOptions: { globalsCleanup: 'on' },
          });
        });
      }

      it('Vitest: streams, asynchronous calls and both register modules', () => {
        vitest(backend, ['calls', 'register', 'webcrypto'], {
          setupFiles: [REGISTER, REGISTER_WEBCRYPTO],
        });
      });

      it('Jest: a job leaves no open handle', () => {
        assert.deepEqual(jest(backend, ['wasm'], {}, ['--detectOpenHandles']).openHandles, []);
      });

      it('Jest: a job pins neither its copy of the package nor its store', () => {
        jest(backend, Array(8).fill('pinning'), {});
      });
    });
  }
});
