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
  createKeyring,
  decryptMany,
  encryptMany,
  getCipherInfo,
  getCiphers,
  info,
} = aesni;
export default aesni;
