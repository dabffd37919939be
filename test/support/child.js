'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { binaryInUse } = require('./binary');

const ROOT = path.join(__dirname, '..', '..');

/**
 * The environment for a child that stays off the network. Reading extra certificates can more than
 * double the time that Node takes to start, and the tests start hundreds.
 */
const childEnv = (env) => ({ ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env });

const IS_APPLE_SILICON = process.platform === 'darwin' && process.arch === 'arm64';
/** There the addon is off until asked for. Unlike AESNI_BACKEND, this forces nothing. */
const ADDON_ON = IS_APPLE_SILICON && { AESNI_ADDON: path.join(ROOT, binaryInUse()) };

/** Runs this Node in the package's folder. A backend forced on this process is not passed on. */
function spawnNode(args, { env, stdio } = {}) {
  const result = spawnSync(process.execPath, args, {
    cwd: ROOT,
    env: childEnv({ AESNI_BACKEND: undefined, ...ADDON_ON, ...env }),
    stdio,
    encoding: 'utf8',
    maxBuffer: 64 << 20,
    timeout: 10 * 60_000,
  });
  if (result.error) throw result.error;
  return result;
}

/**
 * Calls `task(...args)` in a new process and returns its result. Only source text and JSON cross
 * over.
 */
function evaluateInChild(task, { args = [], env } = {}) {
  const source = `Promise.resolve((${task})(...${JSON.stringify(args)})).then((result) => console.log(JSON.stringify(result)))`;
  const { status, signal, stdout, stderr } = spawnNode(['--eval', source], { env });
  assert.equal(status, 0, `the child process ended with ${signal ?? status}\n${stderr}`);
  return JSON.parse(stdout);
}

module.exports = { IS_APPLE_SILICON, ROOT, childEnv, evaluateInChild, spawnNode };
