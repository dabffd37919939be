'use strict';

const fs = require('node:fs');
const path = require('node:path');

/** The example under each heading that has one. */
const all = fs
  .readFileSync(path.join(__dirname, '../../../docs/recipes.md'), 'utf8')
  .split(/\n##+ /)
  .map((section) => ({
    title: section.split('\n')[0],
    code: /```js\n([^]*?)```/.exec(section)?.[1],
  }))
  .filter(({ code }) => code !== undefined);

/** It needs the AWS SDK, so test/system/programs runs and type-checks it. */
const OBJECT_STORE = all.find(({ title }) => title.includes('object store'));
/** test/system/programs checks these against other packages. */
const PROTOCOLS = all.filter(({ title }) => /mtcute|GramJS|SRTP/.test(title));
const RECIPES = all.filter((recipe) => recipe !== OBJECT_STORE && !PROTOCOLS.includes(recipe));

module.exports = { OBJECT_STORE, PROTOCOLS, RECIPES };
