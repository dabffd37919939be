'use strict';
// How a program seals and opens a text or bytes with each library.

const { createHash } = require('node:crypto');
const { buffer } = require('node:stream/consumers');
const sealers = require('../../contenders/sealers.js');
const { sftpSealer } = require('./sftp.js');

/** @param {Uint8Array} data */
const sha256 = (data) => createHash('sha256').update(data).digest();

/** @type {(stream: any, data: Buffer) => Promise<Buffer>} on a copy, which megajs overwrites */
function through(stream, data) {
  stream.end(Buffer.from(data));
  return buffer(stream);
}

/**
 * As in MTProto, each part is hashed on both sides, and gets a cipher of its own.
 * @type {(ige: (direction: Bench.Direction, iv: Buffer, data: Buffer) => Buffer) => sealers.Sealer}
 */
const telegramSealer = (ige) => ({
  seal(part) {
    const hash = sha256(part);
    return { hash, body: ige('encrypt', hash, part) };
  },
  open({ hash, body }) {
    const part = ige('decrypt', hash, body);
    return hash.equals(sha256(part)) && part;
  },
});

/** @type {(aesni: sealers.Inputs['aesni'] & {}, secret: Buffer) => sealers.Sealer} as in docs/recipes.md */
const recipeSealer = ({ createCipheriv, createDecipheriv }, secret) =>
  telegramSealer((direction, iv, data) => {
    const create = direction === 'encrypt' ? createCipheriv : createDecipheriv;
    const cipher = create('aes-256-ige', secret, iv).setAutoPadding(false);
    return [cipher.update(data), cipher.final()][0];
  });

/** @type {Record<string, sealers.Use>} */
const USES = {
  ...sealers.USES,
  'iron-session': ({ sealData, unsealData }, { password }) => ({
    seal: (text) => sealData({ text }, { password }),
    open: async (token) => (await unsealData(token, { password })).text,
  }),
  authjs: ({ encode, decode }, { password: secret }) => ({
    seal: (text) => encode({ secret, salt: 'authjs.session-token', token: { text } }),
    open: async (token) => (await decode({ secret, salt: 'authjs.session-token', token })).text,
  }),
  ece({ default: ece }, { secret }) {
    const options = { version: 'aes128gcm', key: secret.subarray(0, 16) };
    return {
      seal: (text) => ece.encrypt(Buffer.from(text), options),
      open: (token) => ece.decrypt(token, options).toString(),
    };
  },
  'crypto-js': ({ default: { AES, enc } }, { password }) => ({
    seal: (text) => AES.encrypt(text, password).toString(),
    open: (token) => AES.decrypt(token, password).toString(enc.Utf8),
  }),
  cloak({ default: { parseKeySync, encryptStringSync: seal, decryptStringSync: open } }, inputs) {
    const key = parseKeySync(`k1.aesgcm256.${inputs.secret.toString('base64url')}=`);
    return { seal: (text) => seal(text, key), open: (token) => open(token, key) };
  },
  mega: ({ default: mega }, { secret }) => ({
    async seal(file) {
      const stream = mega.encrypt(secret.subarray(0, 24));
      return { body: await through(stream, file), key: stream.key };
    },
    open: ({ body, key }) => through(mega.decrypt(key), body),
  }),
  srtp({ default: { SrtpSession, RtpHeader, ProtectionProfileAeadAes128Gcm: profile } }, inputs) {
    const [key, salt] = [inputs.secret.subarray(0, 16), inputs.secret.subarray(16, 28)];
    const local = { localMasterKey: key, localMasterSalt: salt };
    const keys = { ...local, remoteMasterKey: key, remoteMasterSalt: salt };
    const session = new SrtpSession({ keys, profile });
    // One sequence number, since the parent sees too few packets to follow a rollover.
    const header = new RtpHeader({ ssrc: 1, payloadType: 96, sequenceNumber: 1 });
    return {
      seal: (payload) => session.encrypt(payload, header),
      open: (packet) => session.decrypt(packet).subarray(header.serializeSize),
    };
  },
  'sftp-gcm': (ssh2, inputs) => sftpSealer(ssh2.default, 'aes128-gcm@openssh.com', inputs),
  'sftp-ctr': (ssh2, inputs) => sftpSealer(ssh2.default, 'aes128-ctr', inputs),
  // A recipe replaces the library's whole cipher, so none of the library's code is left on its path.
  async mtcute({ NodeCryptoProvider }, { secret, aesni }) {
    if (aesni) return recipeSealer(aesni, secret);
    const provider = new NodeCryptoProvider();
    await provider.initialize();
    return telegramSealer((way, iv, data) => provider.createAesIge(secret, iv)[way](data));
  },
  gramjs({ IGE }, { secret, aesni }) {
    if (aesni) return recipeSealer(aesni, secret);
    return telegramSealer((way, iv, data) => new IGE(secret, iv)[`${way}Ige`](data));
  },
};

module.exports = { USES };
