'use strict';
// Wraps createCipheriv, as a monitoring agent does.
const crypto = require('node:crypto');

const { createCipheriv } = crypto;
crypto.createCipheriv = function (name, ...rest) {
  const cipher = createCipheriv.call(this, name, ...rest);
  console.log(`traced ${name} from ${'updateInto' in cipher ? 'aesni' : 'node'}`);
  return cipher;
};
