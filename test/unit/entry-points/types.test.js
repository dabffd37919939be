'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT } = require('../../support/child');
const { PROGRAMS, RECIPE_FILES, assertCompiles } = require('./types/project');

describe('the type declarations', () => {
  it('accept strict programs and the recipes, and refuse misuse', () => {
    assertCompiles([...PROGRAMS, ...RECIPE_FILES]);
  });

  it("load Node's types themselves, and need no DOM", () => {
    assertCompiles(['program.cts'], { lib: ['es2022'] });
  });

  it('list the error codes that the manual does', () => {
    const codesIn = (file) =>
      new Set(fs.readFileSync(path.join(ROOT, file), 'utf8').match(/ERR_AESNI_\w+/g));
    assert.deepEqual(codesIn('lib/index.d.ts'), codesIn('docs/api.md'));
  });
});
