'use strict';

const assert = require('node:assert/strict');
const { evaluateInChild } = require('../../support/child');

function resourcesOfMessages() {
  const { createCipheriv, createDecipheriv, createKey } = require('aesni');
  const [secret, iv] = [Buffer.alloc(32, 1), Buffer.alloc(12, 2)];
  const keyObject = require('node:crypto').createSecretKey(secret);
  const types = [];
  const hook = require('node:async_hooks')
    .createHook({ init: (_, type) => types.push(type) })
    .enable();
  for (const key of [secret, keyObject, keyObject, keyObject]) {
    const cipher = createCipheriv('aes-256-gcm', key, iv);
    const token = cipher.update('text', 'utf8', 'base64') + cipher.final('base64');
    const decipher = createDecipheriv('aes-256-gcm', key, iv).setAuthTag(cipher.getAuthTag());
    decipher.update(token, 'base64');
    decipher.final();
  }
  for (let count = 0; count < 100; count++) createCipheriv('aes-256-gcm', secret, iv).update(iv);
  createKey('aes-256-gcm', secret).encrypt(iv, 'text');
  setTimeout(() => {}).unref();
  hook.disable();
  return types;
}

describe('a message, finished or abandoned', () => {
  for (const backend of [undefined, 'node']) {
    it(`leaves no timer or other async resource, on the ${backend ?? 'default'} backend`, () => {
      // The one timer is the test's own, which shows that the hook works.
      assert.deepEqual(evaluateInChild(resourcesOfMessages, { env: { AESNI_BACKEND: backend } }), [
        'Timeout',
      ]);
    });
  }
});
