'use strict';
// Runs the protocols of docs/recipes.md in a project that has the real packages. Each has a check in
// protocols/, which is given what the recipe declares.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const downloads = require('../../../scripts/downloads');
const { ROOT } = require('../../support/child');
const { succeeded, useWorkspace } = require('../../support/command');
const { PROTOCOLS } = require('../../unit/entry-points/recipes');

const CHECKS = {
  mtcute: { peer: 'mtcute', declared: 'client, crypto' },
  GramJS: { peer: 'gramjs', declared: '' },
  'Packets, as in SRTP': { peer: 'werift', declared: 'createSrtp' },
};
const inProtocols = (name) => path.join(__dirname, 'protocols', name);

describe('the recipes for protocols', () => {
  const { at, run, write } = useWorkspace();

  function runRecipe(code, peer) {
    const installed = downloads[peer]();
    fs.mkdirSync(at('node_modules'));
    fs.symlinkSync(ROOT, at('node_modules/aesni'), 'junction');
    for (const name of fs.readdirSync(installed).filter((name) => !name.startsWith('.')))
      fs.symlinkSync(path.join(installed, name), at(`node_modules/${name}`), 'junction');
    write('recipe.mjs', code);
    // GramJS looks for localStorage as it loads, of which Node 26 warns.
    const quiet = '--disable-warning=ExperimentalWarning';
    const args = [quiet, '--require', inProtocols('offline.js'), 'recipe.mjs'];
    return String(succeeded(run(process.execPath, args, { timeout: 60_000 })));
  }

  for (const { title, code } of PROTOCOLS) {
    const { peer, declared } = CHECKS[title];

    it(`${title}: runs as it stands`, () => {
      assert.match(code, /assert\./);
      runRecipe(code, peer);
    });

    it(`${title}: agrees with ${peer}'s own code`, () => {
      const check = JSON.stringify(pathToFileURL(inProtocols(`${peer}.js`)));
      const checking = `await (await import(${check})).default({ ${declared} });`;
      assert.equal(runRecipe(`${code}${checking}\nconsole.log('checked');`, peer), 'checked\n');
    });
  }
});
