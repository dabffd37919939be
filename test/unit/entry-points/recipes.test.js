'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const AsyncFunction = (async () => {}).constructor;
const PAGE = fs.readFileSync(path.join(__dirname, '../../../docs/recipes.md'), 'utf8');

describe('the recipes', () => {
  const home = process.cwd();
  let folder;
  before(() => process.chdir((folder = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-recipes-')))));
  after(() => {
    process.chdir(home);
    fs.rmSync(folder, { recursive: true });
  });

  for (const section of PAGE.split('\n## ').slice(1)) {
    it(section.split('\n')[0], async () => {
      const [, code] = /```js\n([^]*?)```/.exec(section);
      assert.match(code, /assert\./);
      await new AsyncFunction('require', code)(require);
    });
  }
});
