// Compiled, never run: keys from text, lists of secrets, sources and whole files.
import { createSecretKey } from 'node:crypto';
import { open, readFile } from 'node:fs/promises';
import { get } from 'node:http';
import {
  type EncryptedSource,
  type FileOptions,
  type FileSecret,
  type ParseKeyOptions,
  type ReadOptions,
  type Secrets,
  createDecryptStream,
  createEncryptStream,
  createKey,
  decryptFile,
  encryptFile,
  openEncrypted,
  parseKey,
} from 'aesni';

const secret: Buffer = parseKey(process.env.KEY);
const options: ParseKeyOptions = { bytes: 64 };
createKey('aes-256-xts', parseKey(await readFile('key'), options));
// @ts-expect-error A key is text or bytes.
parseKey(7);
// @ts-expect-error The length is an option.
parseKey('00', 16);

const secrets: Secrets = [secret, createSecretKey(secret)] as const;
createEncryptStream(secrets);
createDecryptStream([secret].concat(secret), { segmentSize: 65536 });
// @ts-expect-error Text goes through parseKey.
createDecryptStream([secret, 'text']);
// @ts-expect-error A prepared key has one secret.
createKey('aes-256-gcm', [secret]);

const source: EncryptedSource = {
  size: 100,
  async read(_position, _length, { signal }) {
    get('url', { signal });
    return (await fetch('url', { signal })).arrayBuffer();
  },
};
const file = await openEncrypted(source, secrets);
export const index: number = file.secretIndex;
// @ts-expect-error It cannot be set.
file.secretIndex = 0;

await openEncrypted(await open('file'), secrets);
await openEncrypted(
  { size: 100, read: (at, length, { signal }) => source.read(at, length, { signal }) },
  secret,
);
// @ts-expect-error A source has a size.
await openEncrypted({ read: () => secret }, secret);

// A source need not take the signal, and one that wraps another need not pass it on.
await openEncrypted({ size: 100, read: (at, length) => secret.subarray(at, length) }, secret);
await openEncrypted({ size: 100, read: (at, length) => source.read(at, length) }, secret);
export const signalOf = (given: ReadOptions): AbortSignal => given.signal;

const fileOptions: FileOptions = { aad: 'a', overwrite: true, signal: AbortSignal.timeout(1) };
const passphrase: FileSecret = { passphrase: 'words' };
await encryptFile('in', new URL('file:///out'), secrets, fileOptions);
await decryptFile(file.createReadStream(), 'out', passphrase);
// @ts-expect-error The output is a file.
await encryptFile('in', process.stdout, secret);
// @ts-expect-error A passphrase is named as one.
await decryptFile('in', 'out', 'words');
// @ts-expect-error Only the file calls take a passphrase.
createEncryptStream({ passphrase: 'words' });
