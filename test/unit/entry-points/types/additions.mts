// Compiled, never run: results in the DOM's calls, errors, names, tokens and keyrings.
import {
  type AesniError,
  type AesniErrorCode,
  type Keyring,
  type KeyringEntry,
  type TextOptions,
  cmac,
  createCipheriv,
  createKey,
  createKeyring,
  decryptMany,
  encryptMany,
} from 'aesni';

declare const bytes: Buffer;
declare const someName: string;

const key = createKey(someName, bytes);
const entries: readonly KeyringEntry[] = [{ id: 1, key }, { key }];
const ring: Keyring = createKeyring(entries);
const item = { key, iv: bytes, data: bytes };

new Response(key.seal('text'));
new Response(key.open(bytes).subarray(1));
new Blob([
  key.encrypt(bytes, bytes),
  key.decrypt(bytes, bytes, { aad: 'header' }),
  await key.encryptAsync(bytes, bytes),
  await key.decryptAsync(bytes, bytes),
  ring.seal('text'),
  ring.open(bytes),
  cmac(bytes, bytes),
  ...encryptMany([item]),
  createCipheriv('aes-256-gcm', bytes, bytes).update(bytes),
  await createCipheriv('aes-256-ctr', bytes, bytes).updateAsync(bytes),
]);

export let reassigned = key.open(bytes);
reassigned = bytes;
// @ts-expect-error A result is a Buffer, not `any`.
key.open(bytes).missing();

for (const result of decryptMany([item])) {
  if (result instanceof Error) result.code satisfies AesniErrorCode;
  else new Response(result);
}
// @ts-expect-error There is no such code.
export const misspelt: AesniError['code'] = 'ERR_AESNI_AUTH_FAILURE';

// Editors suggest the literal members of the union, which a plain `string` would absorb.
type Suggested = Extract<Parameters<typeof createKey>[0], `aes-${string}`>;
export const suggested: Suggested[] = ['aes-256-gcm', 'aes-128-cbc-cts', 'aes-256-xts'];
// @ts-expect-error XTS has no such size.
export const notSuggested: Suggested = 'aes-192-xts';

const options: TextOptions = { aad: 'session', encoding: 'hex' };
export const texts: string[] = [
  key.openText(key.sealText('text', options), options),
  ring.openText(ring.sealText('text')),
];
export const ids: (number | undefined)[] = [ring.idOf(bytes), ring.idOf('01', { encoding: 'hex' })];
// @ts-expect-error The ring may lack the id.
export const id: number = ring.idOf(bytes);
// @ts-expect-error A token is not in this encoding.
key.sealText('text', { encoding: 'utf8' });
// @ts-expect-error Bytes go to `seal`.
ring.sealText(bytes);
// @ts-expect-error An entry holds a prepared key.
createKeyring([{ id: 1, key: bytes }]);
