'use strict';
// The table of workers in docs/drop-in.md.

const assert = require('node:assert/strict');
const { runForJson, skipWithoutAddon } = require('./run');

const EVERY_KIND = [
  'file',
  'module',
  'eval',
  'nested',
  'ownExecArgv',
  'ownEnv',
  'asksByFlag',
  'asksInCode',
];
const except = (...kinds) => EVERY_KIND.filter((kind) => !kinds.includes(kind));

const patchedWorkers = (flags, { env, args = [] } = {}) =>
  runForJson([...flags, require.resolve('./start-workers'), ...args], env);

describe('aesni/register in workers', () => {
  before(skipWithoutAddon);

  it('with --require, reaches all that inherit execArgv', () => {
    assert.deepEqual(patchedWorkers(['--require', 'aesni/register']), except('ownExecArgv'));
  });

  it('with --import, reaches the same but for CommonJS given as a string', () => {
    assert.deepEqual(patchedWorkers(['--import', 'aesni/register']), except('ownExecArgv', 'eval'));
  });

  it('with NODE_OPTIONS, reaches all that inherit the environment', () => {
    assert.deepEqual(
      patchedWorkers([], { env: { NODE_OPTIONS: '--require aesni/register' } }),
      except('ownEnv'),
    );
  });

  it('loaded by the program, reaches those that ask for it', () => {
    assert.deepEqual(patchedWorkers([], { args: ['register'] }), ['asksByFlag', 'asksInCode']);
  });
});
