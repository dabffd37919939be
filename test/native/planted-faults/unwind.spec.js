'use strict';
// The check of Windows' unwind data, on the hand-written routines with and without planted faults.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { unwindProblems } = require('../../../scripts/prebuilds/unwind');
const { read } = require('../support/build');
const { plant } = require('../support/faults');

const KEY_SCHEDULE_KERNELS = 4;

function problemsWith(changes) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-unwind-'));
  try {
    for (const name of ['abi.inc', 'key_schedule.asm', 'scrub.asm'])
      fs.writeFileSync(path.join(cwd, name), changes[`asm/${name}`] ?? read(`asm/${name}`));
    for (const name of ['key_schedule', 'scrub'])
      execFileSync('nasm', ['-f', 'win64', `${name}.asm`], { cwd });
    execFileSync(
      'ld',
      [
        '-m',
        'i386pep',
        '-s',
        '-e',
        'aesni_scrub_sse',
        'key_schedule.obj',
        'scrub.obj',
        '-o',
        'a.exe',
      ],
      { cwd },
    );
    return unwindProblems(path.join(cwd, 'a.exe'), KEY_SCHEDULE_KERNELS).join('\n');
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}

describe("the check of Windows' unwind data", () => {
  it('passes the routines as they are', () => assert.equal(problemsWith({}), ''));

  const FAULTS = [
    ['no rows', 'abi.inc', /%ifidn .*\n%%end:/, '%if 0', /no unwind data[^]*0 kernels/],
    ['a row that ends early', 'abi.inc', '%%end wrt', '(%%end - 3) wrt', /no unwind data/],
    ['a wrong register', 'abi.inc', 'UWOP_PUSH_NONVOL, 6', 'UWOP_PUSH_NONVOL, 7', /has the codes/],
    ['a wrong size', 'abi.inc', 'BYTES / 8', 'BYTES / 8 - 1', /has the codes/],
    ['a wrong slot', 'abi.inc', '%%i, %%i - 6', '%%i, %%i - 5', /has the codes/],
    ['unrecorded vectors', 'abi.inc', /^ +UNWIND_CODE UWOP_SAVE.*\n/m, '', /do not describe/],
    ['an odd epilogue', 'abi.inc', '    ret\n', '    nop\n    ret\n', /do not describe/],
    ['a push in a kernel', 'key_schedule.asm', '.round:', 'push rax\n.round:', /do not describe/],
    ['a scrubber that moves rsp', 'scrub.asm', /CURSOR +r9/, 'CURSOR rsp', /has no codes/],
  ];
  for (const [title, file, from, to, expected] of FAULTS) {
    it(`finds ${title}`, () =>
      assert.match(problemsWith(plant(`asm/${file}`, from, to)), expected));
  }
});
