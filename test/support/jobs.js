'use strict';

const aesni = require('aesni');

/**
 * Takes the only thread, so that the jobs started next stay queued until the returned function is
 * called. Unless stopped, its work would last many seconds.
 */
function blockPool() {
  aesni.configure({ threads: 1 });
  const controller = new AbortController();
  const key = aesni.createKey('aes-256-cfb1', Buffer.alloc(32));
  const data = Buffer.alloc(1 << 16);
  require('node:events').setMaxListeners(0, controller.signal);
  const jobs = Promise.allSettled(
    Array.from({ length: 1000 }, () =>
      key.encryptAsync(Buffer.alloc(16), data, { signal: controller.signal }),
    ),
  );
  return () => {
    controller.abort();
    return jobs;
  };
}

const ABORTED = { name: 'AbortError', code: 'ABORT_ERR' };

module.exports = { ABORTED, blockPool };
