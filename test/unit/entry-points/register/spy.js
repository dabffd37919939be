'use strict';
// Preloaded before the package, to count the updates that reach the addon and those that reach
// OpenSSL.

const { Cipheriv, Decipheriv } = require('node:crypto');

const updates = { addon: 0, openssl: 0 };

const counting = (name, update) =>
  function (...args) {
    updates[name]++;
    return update.apply(this, args);
  };

const { dlopen } = process;
process.dlopen = (holder, file, ...flags) => {
  dlopen(holder, file, ...flags);
  if (!file.endsWith('aesni.node')) return;
  const addon = holder.exports;
  holder.exports = Object.create(addon, { update: { value: counting('addon', addon.update) } });
};
for (const { prototype } of [Cipheriv, Decipheriv])
  prototype.update = counting('openssl', prototype.update);

/** Says who served an update: 'addon' or 'openssl'. */
function servedBy(create, name = 'aes-128-ctr', keyBytes = 16) {
  const cipher = create(name, Buffer.alloc(keyBytes), Buffer.alloc(16));
  const before = { ...updates };
  cipher.update('text');
  return Object.keys(updates)
    .filter((server) => updates[server] > before[server])
    .join();
}

globalThis.spy = { servedBy, updates };
