'use strict';

// How a program seals and opens a short text with each library, as a job for harness/preloaded.

const { randomBytes } = require('node:crypto');
const { pathToFileURL } = require('node:url');

/**
 * @typedef {{ seal: (text: string) => any, open: (token: any) => any }} Sealer
 * @typedef {(library: any, secret: Buffer) => Sealer | Promise<Sealer>} Use
 * @typedef {{ use: string, entry: string, secret: Buffer, text: string }} Inputs
 */

const TEXT_BYTES = 200;

/** @type {(jose: any, key: unknown) => Sealer} */
const joseSealer = ({ EncryptJWT, jwtDecrypt }, key) => ({
  seal: (text) =>
    new EncryptJWT({ text }).setProtectedHeader({ alg: 'dir', enc: 'A256GCM' }).encrypt(key),
  open: async (token) => (await jwtDecrypt(token, key)).payload.text,
});

/** @type {Record<string, Use>} */
const USES = {
  'jose-bytes': joseSealer,
  async 'jose-key'(jose, secret) {
    const { subtle } = globalThis.crypto;
    const key = await subtle.importKey('raw', secret, 'AES-GCM', false, ['encrypt', 'decrypt']);
    return joseSealer(jose, key);
  },
  iron({ default: Iron }, secret) {
    const password = secret.toString('hex');
    return {
      seal: (text) => Iron.seal({ text }, password, Iron.defaults),
      open: async (token) => (await Iron.unseal(token, password, Iron.defaults)).text,
    };
  },
  'iron-session'({ sealData, unsealData }, secret) {
    const options = { password: secret.toString('hex') };
    return {
      seal: (text) => sealData({ text }, options),
      open: async (token) => (await unsealData(token, options)).text,
    };
  },
  authjs({ encode, decode }, secret) {
    const options = { secret: secret.toString('hex'), salt: 'authjs.session-token' };
    return {
      seal: (text) => encode({ ...options, token: { text } }),
      open: async (token) => (await decode({ ...options, token })).text,
    };
  },
  ece({ default: ece }, secret) {
    const options = { version: 'aes128gcm', key: secret.subarray(0, 16) };
    return {
      seal: (text) => ece.encrypt(Buffer.from(text), options),
      open: (token) => ece.decrypt(token, options).toString(),
    };
  },
  'crypto-js'({ default: { AES, enc } }, secret) {
    const passphrase = secret.toString('hex');
    return {
      seal: (text) => AES.encrypt(text, passphrase).toString(),
      open: (token) => AES.decrypt(token, passphrase).toString(enc.Utf8),
    };
  },
};

/** @param {Inputs} inputs */
const loadSealer = async ({ use, entry, secret }) =>
  USES[use](await import(pathToFileURL(entry).href), secret);

/**
 * @param {Inputs} inputs
 * @returns {Promise<import('../../harness/preloaded/program.js').Work>}
 */
async function prepare(inputs) {
  const { seal, open } = await loadSealer(inputs);
  return {
    async call() {
      const token = await seal(inputs.text);
      return { token, opened: await open(token) };
    },
    evidence: (output) => output,
  };
}

/**
 * @param {string} use a name in USES
 * @param {string} entry the library's file
 * @returns {Promise<import('../../harness/preloaded/index.js').Job>}
 */
async function libraryJob(use, entry) {
  const text = randomBytes(TEXT_BYTES / 2).toString('hex');
  const inputs = { use, entry, secret: randomBytes(32), text };
  const { open } = await loadSealer(inputs);
  return {
    title: use,
    file: __filename,
    inputs,
    async isCorrect({ token, opened }) {
      try {
        return opened === text && (await open(token)) === text;
      } catch {
        return false;
      }
    },
  };
}

module.exports = { TEXT_BYTES, libraryJob, prepare };
