'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { RECIPES } = require('./recipes');

const AsyncFunction = (async () => {}).constructor;

describe('the recipes', () => {
  const home = process.cwd();
  let folder;
  before(() => process.chdir((folder = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-recipes-')))));
  after(() => {
    process.chdir(home);
    fs.rmSync(folder, { recursive: true });
  });

  for (const { title, code } of RECIPES) {
    it(title, async () => {
      assert.match(code, /assert\./);
      await new AsyncFunction('require', code)(require);
    });
  }
});
