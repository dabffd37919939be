'use strict';

const assert = require('node:assert/strict');
const { evaluateInChild } = require('../../support/child.js');

const SECRET = Buffer.from(Array.from({ length: 32 }, (_, i) => 7 * i + 1)).toString('hex');
const TEXTS = ['', 'a', 'sixteen bytes ok', 'žluťoučký 🐎 '.repeat(200)];

/** Runs in a process of its own. Gives each item's result, and the messages that it began. */
async function runJose({ patched, header, keyAlgorithm, secret, action, items }) {
  if (patched) require('aesni/register-webcrypto');
  const count = () => (patched ? require('aesni').info().messages : 0);
  const { CompactEncrypt, compactDecrypt } = await import('jose6');
  const bytes = Buffer.from(secret, 'hex');
  const usages = keyAlgorithm === 'AES-KW' ? ['wrapKey', 'unwrapKey'] : ['encrypt', 'decrypt'];
  const key = keyAlgorithm
    ? await globalThis.crypto.subtle.importKey('raw', bytes, keyAlgorithm, false, usages)
    : bytes;
  const actions = {
    seal: (text) => new CompactEncrypt(Buffer.from(text)).setProtectedHeader(header).encrypt(key),
    open: (token) =>
      compactDecrypt(token, key).then(
        ({ plaintext }) => Buffer.from(plaintext).toString(),
        ({ code }) => ({ code }),
      ),
  };
  const results = [];
  const messages = [];
  for (const item of items) {
    const before = count();
    results.push(await actions[action](item));
    messages.push(count() - before);
  }
  return { results, messages, backend: patched && require('aesni').info().backend };
}

function withWrongTag(token) {
  const parts = token.split('.');
  const tag = Buffer.from(parts.pop(), 'base64url');
  tag[0] ^= 1;
  return [...parts, tag.toString('base64url')].join('.');
}

/** Only the addon counts its messages. */
function assertCounted({ messages, backend }, least) {
  for (const count of messages.slice(0, TEXTS.length))
    assert.ok(backend === 'node' ? count === 0 : count >= least, `${messages} on ${backend}`);
}

describe('jose 6 under aesni/register-webcrypto', () => {
  for (const { alg, enc, name, aesCalls } of [
    { alg: 'dir', enc: 'A256GCM', name: 'AES-GCM', aesCalls: 1 },
    { alg: 'A256KW', enc: 'A128CBC-HS256', name: 'AES-KW', aesCalls: 2 },
  ]) {
    for (const [form, keyAlgorithm] of Object.entries({ 'a CryptoKey': name, 'raw bytes': null })) {
      it(`exchanges ${alg} ${enc} tokens with a stock process, under ${form}`, () => {
        const shared = { header: { alg, enc }, keyAlgorithm, secret: SECRET };
        const run = (patched, action, items) =>
          evaluateInChild(runJose, { args: [{ ...shared, patched, action, items }] });

        const sealed = run(true, 'seal', TEXTS);
        assert.deepEqual(run(false, 'open', sealed.results).results, TEXTS);
        assertCounted(sealed, aesCalls);

        const tokens = run(false, 'seal', TEXTS).results;
        const opened = run(true, 'open', [...tokens, withWrongTag(tokens[1])]);
        assert.deepEqual(opened.results, [...TEXTS, { code: 'ERR_JWE_DECRYPTION_FAILED' }]);
        assertCounted(opened, aesCalls);
      });
    }
  }
});
