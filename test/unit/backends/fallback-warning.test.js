'use strict';

const assert = require('node:assert/strict');
const { binaryInUse } = require('../../support/binary');
const { IS_APPLE_SILICON, spawnNode } = require('../../support/child');
const { availableTiers } = require('../../support/tiers');

const MISSING = { AESNI_ADDON: 'missing.node' };
const UNNAMED = { AESNI_ADDON: '' };

/** Loads the package in a new process, after the statements of `setup`. */
function load({ setup = '', flags = [], env }) {
  const source = `${setup}; console.log(JSON.stringify(require('aesni').info()))`;
  const { status, stdout, stderr } = spawnNode([...flags, '--eval', source], { env });
  assert.equal(status, 0, stderr);
  return { ...JSON.parse(stdout), warnings: stderr.match(/\[AESNI_FALLBACK\].*/g) ?? [] };
}

const withExports = (changes) => `const { dlopen } = process;
  process.dlopen = (holder, file) => {
    dlopen(holder, file);
    holder.exports = { ...holder.exports, revision: holder.exports.revision, ...${changes} };
  }`;
const OLD_RELEASE = withExports('{ revision: 1 }');
const ON_RISCV = "Object.defineProperty(process, 'arch', { value: 'riscv64' })";

describe('a fallback', () => {
  before(function () {
    if (availableTiers().length === 0) this.skip();
  });
  const named = { AESNI_ADDON: binaryInUse() };
  const other = /is not the binary of this version.*[Ss]et AESNI_ADDON/;

  for (const [cause, options, expected] of [
    ['a missing file', { env: MISSING }, /missing\.node did not load.*Set AESNI_ADDON/],
    ['a file that is no addon', { env: { AESNI_ADDON: 'package.json' } }, /did not load/],
    ['a named file on any platform', { env: MISSING, setup: ON_RISCV }, /did not load/],
    ['a named binary of an old release', { env: named, setup: OLD_RELEASE }, other],
    ['its own binary of an old release', { setup: OLD_RELEASE }, other],
    ['--no-addons', { flags: ['--no-addons'] }, /without --no-addons/],
    [
      'a failed self-test',
      { setup: withExports('{ selectTier: () => null }') },
      /self-test.*Install the package again/,
    ],
  ]) {
    it(`warns once, with the cause and the cure, of ${cause}`, () => {
      const { backend, reason, warnings } = load(options);
      assert.equal(backend, 'node');
      assert.equal(warnings.length, 1);
      assert.ok(warnings[0].includes(reason));
      assert.match(warnings[0], expected);
    });
  }

  for (const [cause, options] of [
    ['AESNI_BACKEND=node', { env: { ...MISSING, AESNI_BACKEND: 'node' } }],
    ['FIPS mode', { env: MISSING, setup: "require('node:crypto').getFips = () => 1" }],
    ['a processor without AES-NI', { setup: withExports("{ selectTier: () => 'no AES-NI' }") }],
    ['a platform without a binary', { env: UNNAMED, setup: ON_RISCV, flags: ['--no-addons'] }],
  ]) {
    it(`is silent with ${cause}`, () => {
      const { backend, warnings } = load(options);
      assert.deepEqual({ backend, warnings }, { backend: 'node', warnings: [] });
    });
  }

  it('does not happen when AESNI_ADDON is empty, or names the binary', () => {
    for (const env of IS_APPLE_SILICON ? [named] : [UNNAMED, named]) {
      const { reason, warnings } = load({ env });
      assert.match(reason, /^the best tier/);
      assert.deepEqual(warnings, []);
    }
  });

  it('is an error, with the cure, under AESNI_BACKEND=native', () => {
    const env = { ...MISSING, AESNI_BACKEND: 'native' };
    const { stderr } = spawnNode(['--eval', "require('aesni')"], { env });
    assert.match(stderr, /is unavailable.*Set AESNI_ADDON[^]*ERR_AESNI_BACKEND_UNAVAILABLE/);
  });
});
