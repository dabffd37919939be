'use strict';
// The declarations with other versions of TypeScript and of Node's types than the project's own.

const { npmPackage } = require('../../../scripts/downloads');
const { PROGRAMS, RECIPE_FILES, assertCompiles } = require('../../unit/entry-points/types/project');

describe('TypeScript', function () {
  this.timeout(120_000);

  it('accepts the programs and the recipes with a current @types/node', () => {
    assertCompiles([...PROGRAMS, ...RECIPE_FILES], {
      nodeTypes: npmPackage('@types/node', '26.6.12'),
    });
  });

  it('accepts the programs in 5.6, where Buffer is not generic', () => {
    assertCompiles(PROGRAMS, { typescript: npmPackage('typescript', '5.6.3') });
  });

  it('resolves both entry points under node10', () => {
    assertCompiles(['node10.ts'], {
      typescript: npmPackage('typescript', '5.6.3'),
      module: 'commonjs',
      moduleResolution: 'node10',
      skipLibCheck: true,
    });
  });
});
