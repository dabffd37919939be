'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const TIMEOUT_MS = 300_000;

/** `npm run` exports this checkout's settings, which must not reach a user's project. */
const CLEAN_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(AESNI_|NODE_PATH$|NODE_OPTIONS$|npm_(package|lifecycle)_|npm_config_local_prefix$)/.test(
        name,
      ),
  ),
);

/** Returns the output, or throws with it. It goes through a file, which Node under Wine needs. */
function execute([command, ...args], cwd, env, timeout = TIMEOUT_MS) {
  const log = path.join(cwd, 'command.log');
  const file = fs.openSync(log, 'w');
  const options = {
    cwd,
    env: { ...CLEAN_ENV, ...env },
    stdio: ['ignore', file, file],
    timeout,
  };
  const { status, signal, error } = spawnSync(command, args, options);
  fs.closeSync(file);
  const output = fs.readFileSync(log, 'utf8');
  fs.rmSync(log);
  if (error?.code === 'ENOENT')
    throw new Error(
      `${command} is not installed; docs/contributing/testing.md lists what is needed`,
    );
  if (status !== 0)
    throw new Error(
      `${path.basename(command)} ${args.join(' ')}: ${error?.message ?? signal ?? `exit ${status}`}\n${output}`,
    );
  return output;
}

module.exports = { execute };
