// Compiled, never run: a strict program that was written for node:crypto, and one that uses the
// additions.
import type * as crypto from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import aesni, {
  type CipherGCM,
  Cipheriv,
  createCipheriv,
  createDecipheriv,
  createKey,
  decryptMany,
  getCipherInfo,
} from 'aesni';
import 'aesni/register';

declare const bytes: Buffer;
declare const keyObject: crypto.KeyObject;
declare const someName: string;

export const dropIn: Pick<
  typeof crypto,
  'createCipheriv' | 'createDecipheriv' | 'getCiphers' | 'getCipherInfo'
> = aesni;

const gcm: CipherGCM = createCipheriv('aes-256-gcm', keyObject, bytes, { authTagLength: 12 });
export const text: string =
  gcm.setAAD(bytes).update('text', 'utf8', 'hex') +
  gcm.final('hex') +
  gcm.getAuthTag().toString('hex');
createDecipheriv('aes-128-ccm', bytes, bytes, { authTagLength: 8 })
  .setAuthTag(bytes)
  .setAAD(bytes, { plaintextLength: 1 });
createCipheriv('aes-128-ocb', bytes, bytes, { authTagLength: 8 }).getAuthTag();
createCipheriv('chacha20-poly1305', bytes, bytes, { authTagLength: 16 }).getAuthTag();
createCipheriv('aes-256-siv', bytes, null).getAuthTag();
export const isCipher: boolean =
  createCipheriv(someName, 'key', null, { highWaterMark: 1 }) instanceof Cipheriv;
export const blockSize: number | undefined = getCipherInfo('aes-128-cbc')?.blockSize;
await pipeline(
  process.stdin,
  createCipheriv(someName, bytes, bytes, { async: true }),
  process.stdout,
);

const ctr = createDecipheriv('aes-256-ctr', bytes, bytes, { position: 5n });
export const written: number = ctr.updateInto(bytes, bytes);
export const later: Buffer = await ctr.updateAsync(bytes, { signal: AbortSignal.abort() });

const key = createKey('aes-256-gcm', keyObject, { authTagLength: 16 });
export const results: Buffer[] = [
  key.encrypt(bytes, 'text'),
  key.decrypt(bytes, bytes, { aad: 'header', output: bytes }),
  await key.encryptAsync(bytes, bytes, { signal: AbortSignal.abort() }),
  key.encrypt(bytes, bytes, { sectorSize: 512, output: bytes }),
  key.decrypt(bytes, bytes, { sectorSize: 4096 }),
  await key.encryptAsync(bytes, bytes, { sectorSize: 512 }),
  await key.decryptAsync(bytes, bytes, { sectorSize: 512, signal: AbortSignal.abort() }),
  key.open(key.seal('text')),
];
export const opened: (Buffer | Error)[] = decryptMany([{ key, iv: bytes, data: bytes }]);

// @ts-expect-error A sector's size is a number.
key.encrypt(bytes, bytes, { sectorSize: '512' });
// @ts-expect-error CBC has no tag.
createCipheriv('aes-256-cbc', bytes, bytes).getAuthTag();
// @ts-expect-error A string is more likely a password than a key.
createKey('aes-256-gcm', 'secret');
// @ts-expect-error A plain Uint8Array as output comes back as it is.
export const notBuffer: Buffer = key.encrypt(bytes, bytes, { output: new Uint8Array(1) });
