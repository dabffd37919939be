'use strict';
// Prints what the package in the current folder chose, and a digest of its answers.

const crypto = require('node:crypto');

function encrypt(api, name, ivBytes) {
  const text = Buffer.alloc(20_003).map((_, index) => index % 251);
  const cipher = api.createCipheriv(name, text.subarray(0, 16), text.subarray(0, ivBytes));
  const parts = [cipher.update(text.subarray(0, 2000)), cipher.update(text), cipher.final()];
  return Buffer.concat(name.endsWith('gcm') ? [...parts, cipher.getAuthTag()] : parts).toString(
    'hex',
  );
}

function digest(api) {
  const cases = [
    ['aes-128-ecb', 0],
    ['aes-128-cbc', 16],
    ['aes-128-ctr', 16],
    ['aes-128-gcm', 12],
  ];
  return crypto
    .createHash('sha256')
    .update(cases.map((each) => encrypt(api, ...each)).join())
    .digest('hex');
}

if (require.main === module) {
  try {
    const aesni = require(process.cwd());
    console.log(JSON.stringify({ ...aesni.info(), digest: digest(aesni) }));
  } catch ({ code, message }) {
    console.log(JSON.stringify({ code, message }));
  }
}

module.exports = { digest };
