'use strict';
// Starts a worker of every kind, and prints the kinds in which node:crypto gave one of our ciphers.

const crypto = require('node:crypto');
const { once } = require('node:events');
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');

function isPatched({ Cipheriv, createCipheriv }) {
  return (
    Object.getPrototypeOf(createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16))) !==
    Cipheriv.prototype
  );
}

const SCRIPT = `require('node:worker_threads').parentPort.postMessage((${isPatched})(require('node:crypto')))`;
const MODULE = `import * as crypto from 'node:crypto'; import { parentPort } from 'node:worker_threads';
  parentPort.postMessage((${isPatched})(crypto))`;
const KINDS = {
  file: [__filename],
  module: [new URL(`data:text/javascript,${encodeURIComponent(MODULE)}`)],
  eval: [SCRIPT, { eval: true }],
  nested: [__filename, { workerData: 'nest' }],
  ownExecArgv: [__filename, { execArgv: [] }],
  ownEnv: [__filename, { env: {} }],
  asksByFlag: [__filename, { execArgv: ['--require', 'aesni/register'] }],
  asksInCode: [__filename, { workerData: 'register' }],
};

const ask = async (...args) => (await once(new Worker(...args), 'message'))[0];

async function main() {
  if ((isMainThread ? process.argv[2] : workerData) === 'register') require('aesni/register');
  if (!isMainThread)
    return parentPort.postMessage(
      workerData === 'nest' ? await ask(__filename) : isPatched(crypto),
    );
  const patched = [];
  for (const [kind, args] of Object.entries(KINDS)) if (await ask(...args)) patched.push(kind);
  console.log(JSON.stringify(patched));
}

main();
