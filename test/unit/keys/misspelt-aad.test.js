'use strict';

const assert = require('node:assert/strict');
const { evaluateInChild } = require('../../support/child');

async function warningsOf(call, names) {
  const aesni = require('aesni');
  const warnings = [];
  process.on('warning', ({ code, message }) => warnings.push(`${code} ${message}`));
  const [secret, iv] = [Buffer.alloc(32), Buffer.alloc(12)];
  const key = aesni.createKey('aes-256-gcm', secret);
  const options = Object.fromEntries(names.map((name) => [name, 'row 1']));
  const use = {
    seal: () => key.seal('text', options),
    open: () => key.open(key.seal('text', { aad: options.aad }), options),
    encrypt: () => key.encrypt(iv, secret, { ...options, output: Buffer.alloc(48) }),
    encryptAsync: () => key.encryptAsync(iv, 'text', options),
    encryptMany: () =>
      aesni.encryptMany([
        { key, iv, data: 'text' },
        { key, iv, data: 'text', ...options },
      ]),
    createEncryptStream: () => aesni.createEncryptStream(secret, options),
    createDecryptStream: () => aesni.createDecryptStream(secret, options),
    createKey: () => aesni.createKey('aes-256-gcm', secret, options),
  }[call];
  await use();
  await use();
  await new Promise(setImmediate);
  return warnings;
}

describe('a misspelt aad', () => {
  for (const [call, name] of Object.entries({
    seal: 'associatedData',
    open: 'additionalData',
    encrypt: 'AAD',
    encryptAsync: 'ad',
    encryptMany: 'associated_data',
    createEncryptStream: 'additionalAuthenticatedData',
    createDecryptStream: 'authData',
    createKey: 'aad',
  })) {
    it(`gives one warning as ${name} in ${call}`, () => {
      const warnings = evaluateInChild(warningsOf, { args: [call, [name]] });
      assert.equal(warnings.length, 1);
      assert.match(warnings[0], new RegExp(`^AESNI_IGNORED_AAD .*"${name}".*\`aad\``));
    });
  }

  it("is not seen in an item's other fields, nor beside a real one", () => {
    assert.deepEqual(
      evaluateInChild(warningsOf, { args: ['encryptMany', ['id', 'address', 'author']] }),
      [],
    );
    assert.deepEqual(
      evaluateInChild(warningsOf, { args: ['open', ['aad', 'associatedData']] }),
      [],
    );
  });
});
