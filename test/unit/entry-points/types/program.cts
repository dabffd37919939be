// Compiled, never run: the types through `require`.
import aesni = require('aesni');

export const tag: Buffer = aesni
  .createCipheriv('aes-256-gcm', Buffer.alloc(32), Buffer.alloc(12))
  .getAuthTag();
