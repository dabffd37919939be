'use strict';

const assert = require('node:assert/strict');
const { evaluateInChild } = require('../../support/child');

/** For each call, its outcome and the kinds of object that a `then` getter was shown. */
async function watch(isRegistered) {
  if (isRegistered) require('aesni/register-webcrypto');
  const { subtle } = require('node:crypto');
  const uses = ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'];
  const gcm = { name: 'AES-GCM', iv: new Uint8Array(12) };
  const cbc = { name: 'AES-CBC', iv: new Uint8Array(16) };
  const describe = (value) =>
    `${value.constructor?.name} ${value.byteLength ?? value.algorithm?.length ?? Object.keys(value)}`;
  const calls = {};
  let seen;
  let last;
  async function run(name, call) {
    seen = [];
    try {
      last = await call();
      calls[name] = { seen, outcome: `${describe(last)} ${Object.hasOwn(last, 'then')}` };
    } catch (error) {
      calls[name] = { seen, outcome: error.name };
    }
  }
  Object.defineProperty(Object.prototype, 'then', {
    configurable: true,
    get() {
      seen.push(describe(this));
      return undefined;
    },
  });
  const jwk = { kty: 'oct', k: 'A'.repeat(43) };
  await run('import a JWK', () => subtle.importKey('jwk', jwk, 'AES-GCM', true, uses));
  for (const algorithm of [gcm, cbc]) {
    const step = (name, call) => run(`${algorithm.name}: ${name}`, call);
    await step('import', () =>
      subtle.importKey('raw', new Uint8Array(32), algorithm.name, true, uses),
    );
    const key = last;
    for (const size of [5, 5000, 1 << 20]) {
      await step(`encrypt ${size}`, () => subtle.encrypt(algorithm, key, new Uint8Array(size)));
      await step(`decrypt ${size}`, () => subtle.decrypt(algorithm, key, last));
      await step(`fail ${size}`, () => subtle.decrypt(algorithm, key, new Uint8Array(size + 17)));
    }
    await step('wrap', () => subtle.wrapKey('raw', key, key, algorithm));
    const wrapped = last;
    const unwrap = (kind, use) => () =>
      subtle.unwrapKey('raw', wrapped, key, algorithm, kind, false, [use]);
    await step('unwrap', unwrap('AES-GCM', 'encrypt'));
    await step('unwrap for HMAC', unwrap({ name: 'HMAC', hash: 'SHA-256' }, 'sign'));
    await step('unwrap for a wrong use', unwrap('AES-GCM', 'sign'));
  }
  delete Object.prototype.then;
  return calls;
}

describe('a `then` getter on Object.prototype', () => {
  for (const backend of ['native', 'node']) {
    it(`sees no more than with stock crypto.subtle, on the ${backend} backend`, () => {
      const stock = evaluateInChild(watch, { args: [false] });
      const ours = evaluateInChild(watch, { args: [true], env: { AESNI_BACKEND: backend } });
      for (const [name, { seen, outcome }] of Object.entries(stock)) {
        assert.equal(ours[name].outcome, outcome, name);
        // Node 20 and 22 show the key of zeros with which they are asked for a long message's error.
        const allowed = parseInt(process.versions.node) < 24 ? [...seen, 'CryptoKey 128'] : seen;
        assert.deepEqual(
          ours[name].seen.filter((kind) => !allowed.includes(kind)),
          [],
          name,
        );
      }
    });
  }
});
