'use strict';
// Seals or opens messages with a published package. Usage: tokens.js <format> <seal|open> <file
// with a JSON array>

const fs = require('node:fs');

const secret = (length) => Buffer.from(Array.from({ length }, (_, index) => index));

function jwe(alg, enc, keyBytes) {
  const { CompactEncrypt, compactDecrypt } = require('jose');
  return {
    seal: (text) =>
      new CompactEncrypt(Buffer.from(text))
        .setProtectedHeader({ alg, enc })
        .encrypt(secret(keyBytes)),
    open: async (token) =>
      Buffer.from((await compactDecrypt(token, secret(keyBytes))).plaintext).toString(),
  };
}

function iron(algorithm) {
  const { defaults, seal, unseal } = require('@hapi/iron');
  const password = secret(32).toString('hex');
  const options = { ...defaults, encryption: { ...defaults.encryption, algorithm } };
  return {
    seal: (text) => seal(text, password, options),
    open: (token) => unseal(token, password, options),
  };
}

function contentEncoding() {
  const { decrypt, encrypt } = require('http_ece');
  const options = () => ({ version: 'aes128gcm', key: secret(16), rs: 1000 });
  return {
    seal: (text) => encrypt(Buffer.from(text), options()).toString('base64'),
    open: (token) => decrypt(Buffer.from(token, 'base64'), options()).toString(),
  };
}

const FORMATS = {
  'jose, A256KW and A256GCM': () => jwe('A256KW', 'A256GCM', 32),
  'jose, A192GCMKW and A128CBC-HS256': () => jwe('A192GCMKW', 'A128CBC-HS256', 24),
  '@hapi/iron, aes-256-cbc': () => iron('aes-256-cbc'),
  '@hapi/iron, aes-128-ctr': () => iron('aes-128-ctr'),
  'http_ece, aes128gcm': contentEncoding,
};

async function main(format, action, file) {
  const results = await Promise.all(
    JSON.parse(fs.readFileSync(file, 'utf8')).map((item) => FORMATS[format]()[action](item)),
  );
  console.log(JSON.stringify({ results, updates: spy.updates }));
}

if (require.main === module) main(...process.argv.slice(2));

module.exports = { FORMATS };
