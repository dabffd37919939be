'use strict';
// Runs the object-store recipe of docs/recipes.md on the real AWS SDK, against a mock of S3.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { awsSdk } = require('../../../scripts/downloads');
const { ROOT } = require('../../support/child');
const { succeeded, useWorkspace } = require('../../support/command');
const { OBJECT_STORE } = require('../../unit/entry-points/recipes');
const TRIALS = require('./object-store/trials');

const DECLARED = 'store, s3, PutObjectCommand, oldSecret, upload, download, openObject, changeKey';
const importOf = (name) =>
  `(await import(${JSON.stringify(pathToFileURL(path.join(__dirname, 'object-store', name)))})).default`;

describe('the recipe for an object store', () => {
  const { at, run, write } = useWorkspace();

  beforeEach(() => {
    fs.mkdirSync(at('node_modules'));
    fs.symlinkSync(ROOT, at('node_modules/aesni'), 'junction');
    fs.symlinkSync(path.join(awsSdk(), '@aws-sdk'), at('node_modules/@aws-sdk'), 'junction');
  });

  /** Nothing is inherited, so the SDK finds no real account, proxy or endpoint. */
  const environment = () => ({
    AESNI_BACKEND: process.env.AESNI_BACKEND,
    HOME: at('.'),
    USERPROFILE: at('.'),
    AWS_ACCESS_KEY_ID: 'dummy',
    AWS_SECRET_ACCESS_KEY: 'dummy',
    AWS_REGION: 'us-east-1',
    AWS_EC2_METADATA_DISABLED: 'true',
    BUCKET: 'bucket',
    FILE_KEY: 'e1'.repeat(32),
    OLD_FILE_KEY: 'd0'.repeat(32),
  });

  for (const title of Object.keys(TRIALS)) {
    it(title, () => {
      assert.match(OBJECT_STORE.code, /new S3Client\(\{ endpoint: process\.env\.S3_ENDPOINT \}\)/);
      write(
        'recipe.mjs',
        `const store = await ${importOf('mock.js')}.startStore();
        process.env.S3_ENDPOINT = store.endpoint;
        ${OBJECT_STORE.code}
        await ${importOf('trials.js')}[${JSON.stringify(title)}]({ ${DECLARED} });
        store.close();
        console.log('checked');`,
      );
      // The SDK warns of Node 20's age, and of each streamed request that it cannot retry.
      const options = { env: environment(), timeout: 20_000 };
      const result = run(process.execPath, ['--no-warnings', 'recipe.mjs'], options);
      const stderr = result.stderr.replace(/^.* non-retryable streaming request\.\n/gm, '');
      assert.equal(String(succeeded({ ...result, stderr })), 'checked\n');
    });
  }

  it('passes a strict type check', () => {
    write('recipe.mjs', OBJECT_STORE.code);
    const flags =
      '--noEmit --strict --allowJs --checkJs --skipLibCheck --module nodenext --types node';
    const tsc = path.join(ROOT, 'node_modules/typescript/bin/tsc');
    const typeRoots = ['--typeRoots', path.join(ROOT, 'node_modules/@types')];
    const { status, stdout } = run(process.execPath, [
      tsc,
      ...flags.split(' '),
      ...typeRoots,
      'recipe.mjs',
    ]);
    assert.deepEqual([status, String(stdout)], [0, '']);
  });
});
