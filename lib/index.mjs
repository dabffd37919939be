import aesni from './index.js';

export const {
  Cipheriv,
  Decipheriv,
  cmac,
  configure,
  createCipheriv,
  createDecipheriv,
  createDecryptStream,
  createEncryptStream,
  createKey,
  decryptMany,
  encryptMany,
  getCipherInfo,
  getCiphers,
  info,
} = aesni;
export default aesni;
