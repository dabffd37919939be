'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const aesni = require('aesni');
const { BUNDLE, bundleText } = require('../scripts/bundle');

describe('the bundle', () => {
  it('is made from the sources as they stand', () => {
    assert.ok(fs.readFileSync(BUNDLE, 'utf8') === bundleText(), 'it is stale: run `npm run bundle`');
  });

  it('keeps the names of the public functions', () => {
    assert.deepEqual(Object.values(aesni).map(({ name }) => name), Object.keys(aesni));
  });
});
