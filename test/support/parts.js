'use strict';
// The command line of `npm run test:native` and `npm run test:system`.

const { spawnSync } = require('node:child_process');
const { ROOT } = require('./child');
const { MOCHA } = require('./tiers');

/** Node's arguments for running spec files. */
const mocha = (...args) => [MOCHA, '--fail-zero', '--forbid-only', ...args];

/**
 * A part is `{ commands, takesWords?, onlyWhenNamed? }`. `commands(args)` lists the arguments of
 * each Node process to run. Any part takes options; `takesWords` admits other arguments too.
 * @returns {{ names: string[], args: string[] } | undefined} nothing if `words` make no sense
 */
function chooseParts(parts, words) {
  const isPart = (word) => Object.hasOwn(parts, word);
  if (words.length === 0)
    return { names: Object.keys(parts).filter((name) => !parts[name].onlyWhenNamed), args: [] };
  if (words.every(isPart)) return { names: words, args: [] };
  const [name, ...args] = words;
  if (!isPart(name) || isPart(args[0])) return undefined;
  return parts[name].takesWords || args[0].startsWith('-') ? { names: [name], args } : undefined;
}

function passes(command) {
  const { status, error } = spawnSync(process.execPath, command, { cwd: ROOT, stdio: 'inherit' });
  if (error) throw error;
  return status === 0;
}

/** Runs every chosen part, even after one has failed, and sets the exit code. */
function runParts(script, parts) {
  const chosen = chooseParts(parts, process.argv.slice(2));
  if (!chosen) {
    console.error(`Usage: npm run ${script} -- [PART...]`);
    console.error(`       npm run ${script} -- PART [its arguments]`);
    console.error(`The parts are: ${Object.keys(parts).join(' ')}`);
    process.exitCode = 2;
    return;
  }
  const failed = chosen.names.filter((name) => {
    const started = performance.now();
    const passed = parts[name].commands(chosen.args).map(passes).every(Boolean);
    const seconds = Math.round((performance.now() - started) / 1000);
    console.log(`${name}: ${passed ? 'passed' : 'FAILED'} in ${seconds} s`);
    return !passed;
  });
  if (failed.length > 0) {
    console.error(`Failed: ${failed.join(' ')}`);
    process.exitCode = 1;
  }
}

module.exports = { mocha, runParts };
