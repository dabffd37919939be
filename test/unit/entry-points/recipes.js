'use strict';

const fs = require('node:fs');
const path = require('node:path');

const PAGE = fs.readFileSync(path.join(__dirname, '../../../docs/recipes.md'), 'utf8');

const RECIPES = PAGE.split('\n## ')
  .slice(1)
  .map((section) => ({
    title: section.split('\n')[0],
    code: /```js\n([^]*?)```/.exec(section)[1],
  }));

module.exports = { RECIPES };
