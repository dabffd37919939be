'use strict';

const assert = require('node:assert/strict');
const { spawnNode } = require('../../../support/child');
const { availableTiers } = require('../../../support/tiers');

const SPY = require.resolve('./spy');

/**
 * Runs `task(...args)`, which may be async, in a new process that has the global `spy`. Returns its
 * result.
 */
function runWithSpy(task, { flags = [], args = [], env } = {}) {
  const source = `Promise.resolve((${task})(...${JSON.stringify(args)})).then((x) => console.log(JSON.stringify(x)))`;
  return runForJson(['--require', SPY, ...flags, '--eval', source], env);
}

function runForJson(args, env) {
  const { status, stdout, stderr } = spawnNode(args, { env });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

function skipWithoutAddon() {
  if (availableTiers().length === 0) this.skip();
}

module.exports = { SPY, runForJson, runWithSpy, skipWithoutAddon };
