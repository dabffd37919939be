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
  decryptFile,
  decryptMany,
  encryptFile,
  encryptMany,
  encryptedSize,
  getCipherInfo,
  getCiphers,
  info,
  openEncrypted,
  parseKey,
} = aesni;
export default aesni;
