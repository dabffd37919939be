'use strict';

const fs = require('node:fs');
const path = require('node:path');

/** The first example of each section of a page in docs/. */
const recipesOf = (page) =>
  fs
    .readFileSync(path.join(__dirname, '../../../docs', page), 'utf8')
    .split('\n## ')
    .slice(1)
    .map((section) => ({
      title: section.split('\n')[0],
      code: /```js\n([^]*?)```/.exec(section)[1],
    }));

const all = recipesOf('recipes.md');
/** It needs the AWS SDK, so test/system/programs runs and type-checks it. */
const OBJECT_STORE = all.find(({ title }) => title.includes('object store'));
const RECIPES = all.filter((recipe) => recipe !== OBJECT_STORE);

module.exports = { OBJECT_STORE, RECIPES, recipesOf };
