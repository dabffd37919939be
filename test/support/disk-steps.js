'use strict';
// Preloaded into the command. The function in BEFORE_STEP is awaited before each step on the disk:
// "sync NAME", "stage" (into the writer's own folder), "lock" and "place NAME".
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const before = new Function('fs', 'sleep', `return ${process.env.BEFORE_STEP}`)(fs, sleep);
const nameOf = (file) => (/\.tmp$/.test(file) ? 'temporary' : path.normalize(String(file)));

const { open } = fs.promises;
fs.promises.open = async (file, ...rest) => {
  const handle = await open(file, ...rest);
  const sync = handle.sync.bind(handle);
  handle.sync = async () => {
    await before(`sync ${nameOf(file)}`);
    return sync();
  };
  return handle;
};

for (const name of ['link', 'rename']) {
  const move = fs.promises[name];
  fs.promises[name] = async (from, to) => {
    if (/\.lock$/.test(to)) await before('lock');
    else await before(/\.tmp$/.test(to) ? 'stage' : `place ${nameOf(to)}`);
    return move(from, to);
  };
}
