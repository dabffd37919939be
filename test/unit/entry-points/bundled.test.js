'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const esbuild = require('esbuild');
const { binaryInUse } = require('../../support/binary');
const { IS_APPLE_SILICON, ROOT, evaluateInChild, spawnNode } = require('../../support/child');

let folder;

function bundle(program, name) {
  const outfile = path.join(folder, name);
  esbuild.buildSync({
    stdin: { contents: `(${program})()`, resolveDir: ROOT },
    bundle: true,
    platform: 'node',
    outfile,
  });
  return outfile;
}

function run(args, env) {
  const { status, stdout, stderr } = spawnNode(args, { env });
  assert.equal(status, 0, stderr);
  return stdout;
}

describe('a bundle', () => {
  beforeEach(() => (folder = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-bundle-'))));
  afterEach(() => fs.rmSync(folder, { recursive: true }));

  for (const name of ['a/b/main.js', 'a/b/c/main.js', 'lib/backends/native/load.js']) {
    it(`at ${name} loads no native code from the folders above it`, () => {
      fs.writeFileSync(path.join(folder, 'package.json'), '{ "name": "other" }');
      for (const place of [
        'src/build/Release',
        'build/Release',
        `prebuilds/${process.platform}-${process.arch}`,
      ]) {
        fs.mkdirSync(path.join(folder, place), { recursive: true });
        fs.writeFileSync(path.join(folder, place, 'aesni.node'), '');
      }
      const program = () => {
        process.dlopen = () => console.log('loaded');
        console.log(require('aesni').info().reason);
      };
      assert.match(
        run([bundle(program, name)], { AESNI_ADDON: undefined }),
        IS_APPLE_SILICON ? /^the addon is untried.*\n$/ : /^no binary.*bundled.*\n$/,
      );
    });
  }

  it('loads no addon while a startup snapshot is built, and can afterwards', function () {
    if (!binaryInUse()) this.skip();
    const env = { AESNI_ADDON: path.join(ROOT, binaryInUse()) };
    const blob = ['--snapshot-blob', path.join(folder, 'blob')];
    const build = (program) =>
      spawnNode([...blob, '--build-snapshot', bundle(program, 'main.js')], { env });

    const early = build(() => {
      process.dlopen = () => console.log('loaded');
      console.log(require('aesni').info().reason);
    });
    assert.match(early.stdout, /^the package was loaded while a startup snapshot.*\n$/);
    assert.match(early.stderr, /AESNI_FALLBACK.*main function/);

    const late = build(() =>
      require('node:v8').startupSnapshot.setDeserializeMainFunction(() =>
        console.log(require('aesni').info().reason),
      ),
    );
    assert.equal(late.status, 0, late.stderr);
    assert.match(run(blob, env), /^the best tier/);
  });

  it('leaves no nonce in a startup snapshot', () => {
    const program = () => {
      const { startupSnapshot } = require('node:v8');
      const aesni = require('aesni');
      const nonce = () =>
        aesni.createKey('aes-256-gcm', Buffer.alloc(32)).seal('').toString('hex', 0, 12);
      // A stopped clock, so that the pool's age cannot save it.
      Date.now = () => 1;
      nonce();
      aesni.createEncryptStream(Buffer.alloc(32)).destroy();
      startupSnapshot.addSerializeCallback(nonce);
      startupSnapshot.setDeserializeMainFunction(() => console.log(nonce(), nonce()));
    };
    const blob = ['--snapshot-blob', path.join(folder, 'blob')];
    run([...blob, '--build-snapshot', bundle(program, 'main.js')]);
    assert.equal(new Set([1, 2, 3].flatMap(() => run(blob).trim().split(' '))).size, 6);
  });
});

describe('the pool of nonces', () => {
  it('is dropped once the clock has moved, either way', () => {
    const draws = evaluateInChild(() => {
      const crypto = require('node:crypto');
      const { randomFillSync } = crypto;
      let count = 0;
      crypto.randomFillSync = (...args) => ++count && randomFillSync(...args);
      const key = require('aesni').createKey('aes-256-gcm', Buffer.alloc(32));
      return [1000, 1009, 1010, 1010, 500].map((now) => {
        Date.now = () => now;
        key.seal('');
        return count;
      });
    });
    assert.deepEqual(draws, [1, 1, 2, 2, 3]);
  });
});
