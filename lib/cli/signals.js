'use strict';
// Cleaning up when a signal ends the command.

/**
 * Those that end a process, and that Node can hear. It does not end on SIGPIPE, SIGXFSZ or SIGUSR1.
 * After SIGSEGV, SIGBUS, SIGFPE, SIGILL or SIGTRAP it is not safe to run JavaScript.
 */
const FATAL_SIGNALS = [
  'SIGHUP',
  'SIGINT',
  'SIGQUIT',
  'SIGTERM',
  'SIGABRT',
  'SIGALRM',
  'SIGVTALRM',
  'SIGUSR2',
  'SIGXCPU',
  'SIGSYS',
  'SIGBREAK',
  ...(process.platform === 'linux' ? ['SIGIO', 'SIGPWR', 'SIGSTKFLT'] : []),
  // V8's profiler takes its samples with this one.
  ...(/--(cpu-)?prof/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`) ? [] : ['SIGPROF']),
];

/** @typedef {(signal?: NodeJS.Signals) => unknown} Task On a signal, its promise is awaited. */

/** @type {Set<Task> | undefined} */
let tasks;
/** @type {Promise<unknown> | undefined} */
let ending;

/** @param {NodeJS.Signals} [signal] */
const cleanUp = (signal) => Promise.allSettled([...(tasks ?? [])].map((task) => task(signal)));

/** @param {NodeJS.Signals} signal */
async function endBy(signal) {
  await cleanUp(signal);
  if (process.platform === 'win32') process.exit(130);
  process.kill(process.pid, signal);
}

/**
 * @param {Task} task runs however the process ends, short of a crash
 * @returns {() => void} takes it back
 */
function beforeEnding(task) {
  if (tasks === undefined) {
    process.on('exit', () => cleanUp());
    // One that has a listener, as under --report-on-signal, does not end the process.
    for (const signal of FATAL_SIGNALS.filter((name) => process.listenerCount(name) === 0))
      process.once(signal, (name) => (ending ??= endBy(name)));
  }
  (tasks ??= new Set()).add(task);
  return () => void tasks?.delete(task);
}

/** What fails because a signal is ending the command must not be reported first. */
const untilEnded = () => ending;

module.exports = { beforeEnding, untilEnded };
