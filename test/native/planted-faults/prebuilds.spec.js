'use strict';
// The checks of the two ARM prebuilds, on copies with planted faults.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const armCode = require('../../../scripts/prebuilds/arm-code');
const { machOProblems } = require('../../../scripts/prebuilds/mach-o');
const { ROOT } = require('../../../scripts/sources');

function problemsWith(platform, check, change = () => {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-prebuild-'));
  try {
    const bytes = fs.readFileSync(path.join(ROOT, 'prebuilds', platform, 'aesni.node'));
    change(bytes);
    fs.writeFileSync(path.join(folder, 'aesni.node'), bytes);
    return check(path.join(folder, 'aesni.node')).join('\n');
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/** Overwrites the first occurrence. */
const replacing = (from, to) => (bytes) => {
  assert.ok(bytes.includes(from), 'the fault was not planted');
  Buffer.from(to).copy(bytes, bytes.indexOf(from));
};
const replacingAll = (from, to) => (bytes) => {
  while (bytes.includes(from)) replacing(from, to)(bytes);
};
const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

const [BTI_C, NOP, PACIASP] = [0xd503245f, 0xd503201f, 0xd503233f];
const [SAVE_D8_D9, ZERO_X17, ZERO_X18] = [0x6dbc27e8, 0xd2800011, 0xd2800012];

describe('the check of the binary for macOS', () => {
  const problems = (change) => problemsWith('darwin-arm64', machOProblems, change);
  const signatureAt = (bytes) => bytes.lastIndexOf(Buffer.from('fade0cc0', 'hex'));

  it('passes it as it is', () => assert.equal(problems(), ''));

  for (const [title, place] of [
    ["the header's padding", () => 4000],
    ['the code', (bytes) => bytes.length >> 1],
    ['the last place that is signed', (bytes) => signatureAt(bytes) - 1],
    ['a hash', (bytes) => bytes.length - 32],
  ]) {
    it(`finds a changed bit in ${title}`, () =>
      assert.match(
        problems((bytes) => (bytes[place(bytes)] ^= 1)),
        /^page \d+ does not match its hash in the signature$/,
      ));
  }

  for (const [title, from, to, expected] of [
    ['a broken signature', Buffer.from('fade0c02', 'hex'), 'none', /not one code directory/],
    ['another install name', '@rpath/', '/build/', /its install name is \/build/],
    ['another library', 'libSystem.B', 'libSystem.C', /it needs .*libSystem\.C/],
    ['an unknown import', '_usleep', '_ualarm', /it imports _ualarm from libSystem/],
    ['an import that the host lacks', '_napi_get_cb', '_uvxx_get_cb', /it imports _uvxx/],
    ['another export', 'register_module', 'register_nodule', /it exports .*nodule/],
  ]) {
    it(`finds ${title}`, () => assert.match(problems(replacing(from, to)), expected));
  }
});

describe('the check of branch protection on Linux', () => {
  const problems = (change) =>
    problemsWith('linux-arm64', armCode.branchProtectionProblems, change);

  it('passes the binary as it is', () => assert.equal(problems(), ''));

  for (const [title, change, expected] of [
    ['a note without BTI', replacing(words(0xc0000000, 4, 3), words(0xc0000000, 4, 2)), /no note/],
    ['a kernel without a pad', replacing(words(BTI_C, SAVE_D8_D9), words(NOP)), /no landing pad/],
    ['unsigned returns', replacingAll(words(PACIASP), words(BTI_C)), /signs no return/],
  ]) {
    it(`finds ${title}`, () => assert.match(problems(change), expected));
  }
});

describe('the check of x18', () => {
  for (const platform of ['linux-arm64', 'darwin-arm64']) {
    it(`finds a write to it in ${platform}`, () => {
      const change = replacing(words(ZERO_X17), words(ZERO_X18));
      assert.match(
        problemsWith(platform, armCode.platformRegisterProblems, change),
        /^x18 is used at \w+: mov x18.*$/,
      );
    });
  }
});
