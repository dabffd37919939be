'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ROOT, spawnNode } = require('../../support/child');

const PREBUILD = path.join('prebuilds', 'darwin-arm64', 'aesni.node');
const LOCAL_BUILD = path.join('build', 'Release', 'aesni.node');
const HOW = /set AESNI_BACKEND=native to turn it on/;

/** Runs first in the child. Its addon takes any tier, and says when it is opened. */
function pretend(platform, arch) {
  Object.defineProperty(process, 'platform', { value: platform });
  Object.defineProperty(process, 'arch', { value: arch });
  process.dlopen = (holder, file) => {
    console.log(`opened ${file}`);
    holder.exports = { revision: require('./lib/backends/native/revision.js'), selectTier() {} };
  };
}

describe('on a faked Mac with Apple silicon', () => {
  let root;
  const at = (name) => path.join(root, name);
  function addBinary(name) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), '');
  }
  function run(args, { env, host = ['darwin', 'arm64'], flags = [] } = {}) {
    fs.writeFileSync(at('pretend.js'), `(${pretend})(...${JSON.stringify(host)})`);
    return spawnNode([...flags, '--require', at('pretend.js'), ...args], {
      env: { AESNI_ADDON: undefined, ...env },
    });
  }
  const print = (file, rest, options) =>
    run(['--print', `require(${JSON.stringify(at(file))})${rest}`], options);
  const choose = (options) => print('lib/backends/native/tier.js', '.name', options);
  function assertChoice({ stdout, stderr }, name, opened) {
    const lines = [...(opened ? [`opened ${path.toNamespacedPath(at(opened))}`] : []), name, ''];
    assert.deepEqual({ stdout, stderr }, { stdout: lines.join('\n'), stderr: '' });
  }

  // A copy, since a build in the checkout would count as a request.
  before(() => {
    root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-mac-')));
    for (const part of ['bench', 'lib', 'package.json', 'node_modules/tinybench'])
      fs.cpSync(path.join(ROOT, part), at(part), { recursive: true, dereference: true });
    addBinary(PREBUILD);
  });
  afterEach(() => fs.rmSync(at(LOCAL_BUILD), { force: true }));
  after(() => fs.rmSync(root, { recursive: true }));

  describe('until it is asked for, the addon', () => {
    it('is not opened, and there is no warning', () => {
      assertChoice(choose(), 'node');
      assertChoice(choose({ env: { AESNI_BACKEND: '', AESNI_ADDON: '' } }), 'node');
      assertChoice(choose({ flags: ['--no-addons'] }), 'node');
    });

    it('is not opened for a tier of x86', () => {
      const { stdout, stderr } = choose({ env: { AESNI_BACKEND: 'avx' } });
      assert.equal(stdout, '');
      assert.match(stderr, /ERR_AESNI_BACKEND_UNAVAILABLE/);
    });

    it('is offered by info()', () => assert.match(print('lib', '.info().reason').stdout, HOW));

    it('is offered by the benchmark', () => {
      const args = ['--time', '1', '--mode', 'ctr', '--bits', '128', '--size', '64'];
      assert.match(run([at('bench/index.js'), ...args]).stdout, HOW);
    });

    it('is offered for a mode that the fallback lacks', function () {
      if (require('node:crypto').getCiphers().includes('aes-256-gcm-siv')) this.skip();
      const named = "'aes-256-gcm-siv', Buffer.alloc(32)";
      for (const call of [`.createKey(${named})`, `.createCipheriv(${named}, Buffer.alloc(12))`])
        assert.match(print('lib', call).stderr, HOW);
    });
  });

  for (const [backend, tier] of Object.entries({ native: 'eor3', eor3: 'eor3', armv8: 'armv8' })) {
    it(`AESNI_BACKEND=${backend} opens the prebuild`, () => {
      assertChoice(choose({ env: { AESNI_BACKEND: backend } }), tier, PREBUILD);
    });
  }

  it('AESNI_ADDON opens its file', () => {
    assertChoice(choose({ env: { AESNI_ADDON: at('copy.node') } }), 'eor3', 'copy.node');
  });

  it('a local build is opened, unless AESNI_BACKEND=node', () => {
    addBinary(LOCAL_BUILD);
    assertChoice(choose(), 'eor3', LOCAL_BUILD);
    assertChoice(choose({ env: { AESNI_BACKEND: 'node' } }), 'node');
  });

  for (const host of [
    ['darwin', 'x64'],
    ['win32', 'arm64'],
  ]) {
    it(`unlike ${host.join('-')}, which has no addon to offer`, () => {
      const { stdout, stderr } = print('lib', '.info().reason', { host });
      assert.deepEqual([stdout, stderr], [`no binary for ${host.join('-')} was found\n`, '']);
    });
  }
});
