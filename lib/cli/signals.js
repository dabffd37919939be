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

/** @type {(() => void)[]} */
const tasks = [];

function cleanUp() {
  for (const task of tasks) task();
}

/** @param {() => void} task runs however the process ends, short of a crash */
function beforeEnding(task) {
  if (tasks.push(task) > 1) return;
  process.on('exit', cleanUp);
  // One that has a listener, as under --report-on-signal, does not end the process.
  for (const signal of FATAL_SIGNALS.filter((name) => process.listenerCount(name) === 0)) {
    process.once(signal, () => {
      cleanUp();
      if (process.platform === 'win32') process.exit(130);
      process.kill(process.pid, signal);
    });
  }
}

module.exports = { beforeEnding };
