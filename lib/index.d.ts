/// <reference types="node" />
import type * as crypto from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import type { Readable, Transform, TransformOptions } from 'node:stream';

export type {
  BinaryLike,
  CipherCCM,
  CipherCCMOptions,
  CipherCCMTypes,
  CipherGCM,
  CipherGCMOptions,
  CipherGCMTypes,
  CipherInfo,
  CipherInfoOptions,
  CipherKey,
  CipherOCB,
  CipherOCBOptions,
  CipherOCBTypes,
  DecipherCCM,
  DecipherGCM,
  DecipherOCB,
} from 'node:crypto';

export type Cipheriv = ReturnType<typeof crypto.createCipheriv>;
export type Decipheriv = ReturnType<typeof crypto.createDecipheriv>;

// With `any`, a result goes where the DOM wants a view of an ArrayBuffer, and a variable that
// starts as a result still takes any Buffer.
// @ts-ignore Buffer is not generic before TypeScript 5.7, where the next line picks the plain one.
type GenericBuffer = Buffer<any>;
type ResultBuffer = [unknown] extends [GenericBuffer] ? Buffer : GenericBuffer;

export type AesniErrorCode =
  | 'ERR_AESNI_AUTH_FAILED'
  | 'ERR_AESNI_BACKEND_UNAVAILABLE'
  | 'ERR_AESNI_BAD_PADDING'
  | 'ERR_AESNI_BAD_READ'
  | 'ERR_AESNI_FILE_CHANGED'
  | 'ERR_AESNI_FILE_CLOSED'
  | 'ERR_AESNI_FILE_LINKED'
  | 'ERR_AESNI_INVALID_ARGUMENT'
  | 'ERR_AESNI_INVALID_IV'
  | 'ERR_AESNI_INVALID_KEY'
  | 'ERR_AESNI_INVALID_LENGTH'
  | 'ERR_AESNI_INVALID_RANGE'
  | 'ERR_AESNI_INVALID_STATE'
  | 'ERR_AESNI_KEY_DESTROYED'
  | 'ERR_AESNI_OUT_OF_MEMORY'
  | 'ERR_AESNI_OUTPUT_TOO_SMALL'
  | 'ERR_AESNI_OVERLAP'
  | 'ERR_AESNI_UNKNOWN_CIPHER'
  | 'ERR_AESNI_UNSUPPORTED';

/** The package's own errors. A type only: tell them apart by `code`. */
export interface AesniError extends Error {
  code: AesniErrorCode;
  /** The id that a box names, if the ring lacks it. It is not verified. */
  keyId?: number;
}

/** What AES ciphers have beyond node:crypto's. */
export interface CipherExtras {
  /** Returns the bytes written. */
  updateInto(data: NodeJS.ArrayBufferView, output: Uint8Array): number;
  /** Any other call on the cipher throws until this has settled. */
  updateAsync(data: NodeJS.ArrayBufferView | string, options?: AsyncOptions): Promise<ResultBuffer>;
}

export interface CipherOptions extends TransformOptions {
  authTagLength?: number | undefined;
  ctsMode?: 'CS1' | 'CS2' | 'CS3' | undefined;
  /** As a stream, large chunks leave the event loop. */
  async?: boolean | undefined;
  /** CTR only: the byte of the key stream at which to start. */
  position?: number | bigint | undefined;
}

type Named<Mode extends string> = `aes-${128 | 192 | 256}-${Mode}`;
type UntaggedMode =
  | 'ecb'
  | 'cbc'
  | 'cbc-cts'
  | 'pcbc'
  | 'ige'
  | 'ctr'
  | 'cfb'
  | 'cfb1'
  | 'cfb8'
  | 'ofb'
  | 'xts'
  | `wrap${'' | '-pad'}${'' | '-inv'}`;
type TaggedMode = 'gcm' | 'gcm-siv' | 'siv' | 'ocb' | 'ccm';
/** Any string, spelt so that editors still suggest the usual names. */
type CipherName = Exclude<Named<TaggedMode | UntaggedMode>, 'aes-192-xts'> | (string & {});
type Key = Parameters<typeof crypto.createCipheriv>[1];
type Iv = Parameters<typeof crypto.createCipheriv>[2];
type WithTagLength = CipherOptions & { authTagLength: number };

interface AesOverloads<Plain, Gcm, Ccm, Ocb> {
  (
    algorithm: Named<'ccm'>,
    key: Key,
    iv: NonNullable<Iv>,
    options: WithTagLength,
  ): Ccm & CipherExtras;
  (
    algorithm: Named<'ocb'>,
    key: Key,
    iv: NonNullable<Iv>,
    options: WithTagLength,
  ): Ocb & CipherExtras;
  (
    algorithm: Named<'gcm' | 'gcm-siv'>,
    key: Key,
    iv: NonNullable<Iv>,
    options?: CipherOptions,
  ): Gcm & CipherExtras;
  (algorithm: Named<'siv'>, key: Key, iv: Iv, options?: CipherOptions): Gcm & CipherExtras;
  (algorithm: Named<UntaggedMode>, key: Key, iv: Iv, options?: CipherOptions): Plain & CipherExtras;
}
type AnyName<Plain> = (algorithm: string, key: Key, iv: Iv, options?: CipherOptions) => Plain;

// node:crypto's own overloads stand in the middle, so whatever it accepts is accepted, in any
// version of its types.
export const createCipheriv: AesOverloads<
  Cipheriv,
  crypto.CipherGCM,
  crypto.CipherCCM,
  crypto.CipherOCB
> &
  typeof crypto.createCipheriv &
  AnyName<Cipheriv>;
export const createDecipheriv: AesOverloads<
  Decipheriv,
  crypto.DecipherGCM,
  crypto.DecipherCCM,
  crypto.DecipherOCB
> &
  typeof crypto.createDecipheriv &
  AnyName<Decipheriv>;
export const Cipheriv: new (...args: Parameters<AnyName<unknown>>) => Cipheriv;
export const Decipheriv: new (...args: Parameters<AnyName<unknown>>) => Decipheriv;
export const getCiphers: typeof crypto.getCiphers;
export const getCipherInfo: typeof crypto.getCipherInfo;

export interface Info {
  backend: 'vaes512' | 'armv8' | 'eor3' | 'vaes256' | 'avx' | 'aesni' | 'node';
  /** The most threads that work on one message, the caller's included. */
  threads: number;
  /** Why this backend was chosen. */
  reason: string;
  /** Whether `aesni/register` and `aesni/register-webcrypto` are loaded in this thread. */
  registered: { crypto: boolean; webcrypto: boolean };
  /** How many the addon has begun in this thread. */
  messages: number;
  /** Of input that the addon has taken in this thread. It grows during one long message too. */
  bytes: number;
}
export function info(): Info;

/** `threads`, from 1 to 64, is the most that work on one message, the caller's included. */
export function configure(options: { threads?: number }): void;

export type Bytes = NodeJS.ArrayBufferView | ArrayBufferLike;
export type Secret = Bytes | crypto.KeyObject | crypto.webcrypto.CryptoKey;

export interface ParseKeyOptions {
  /** The key's length, from 16 to 1024. Default: 32. */
  bytes?: number | undefined;
}
/**
 * A key from hex, base64 or raw bytes, as a key file or an environment variable holds it. It takes
 * `undefined` only to throw an error that says that the variable is not set.
 */
export function parseKey(
  textOrBytes: string | Bytes | undefined,
  options?: ParseKeyOptions,
): ResultBuffer;

export interface KeyOptions {
  /** For authenticated modes. Default: 16. */
  authTagLength?: number;
  /** For ECB, CBC, PCBC and IGE. Default: true. */
  padding?: boolean;
  /** For CBC-CTS. Default: 'CS1'. */
  ctsMode?: 'CS1' | 'CS2' | 'CS3';
}

export interface MessageOptions {
  aad?: Bytes | string;
  /**
   * Receives the result. It may start at the same byte as the data, and must not overlap it
   * otherwise.
   */
  output?: Uint8Array;
  /** CTR only: the byte of the key stream at which the data starts. */
  position?: number | bigint;
}

export interface SectorOptions {
  /** XTS only: the data is whole sectors of this many bytes, and sector i has the tweak iv + i. */
  sectorSize?: number | undefined;
}

export interface AsyncOptions {
  signal?: AbortSignal;
}

/** A Buffer, unless the caller's `output` is a plain Uint8Array. */
export type Result<Options> = Options extends { output: infer Output }
  ? Output | ResultBuffer
  : ResultBuffer;

export interface TextOptions {
  aad?: Bytes | string | undefined;
  /** Of the token. Default: 'base64url'. */
  encoding?: 'base64url' | 'base64' | 'hex' | undefined;
}

export interface AesKey {
  encrypt<O extends MessageOptions & SectorOptions>(
    iv: Bytes | null,
    data: Bytes | string,
    options?: O,
  ): Result<O>;
  decrypt<O extends MessageOptions & SectorOptions>(
    iv: Bytes | null,
    data: Bytes,
    options?: O,
  ): Result<O>;
  encryptAsync<O extends MessageOptions & SectorOptions & AsyncOptions>(
    iv: Bytes | null,
    data: Bytes | string,
    options?: O,
  ): Promise<Result<O>>;
  decryptAsync<O extends MessageOptions & SectorOptions & AsyncOptions>(
    iv: Bytes | null,
    data: Bytes,
    options?: O,
  ): Promise<Result<O>>;
  seal(data: Bytes | string, options?: Pick<MessageOptions, 'aad'>): ResultBuffer;
  open(box: Bytes, options?: Pick<MessageOptions, 'aad'>): ResultBuffer;
  /** The box of `seal`, as a token. */
  sealText(text: string, options?: TextOptions): string;
  /** Refuses sealed bytes that are not UTF-8. */
  openText(token: string, options?: TextOptions): string;
  destroy(): void;
  [Symbol.dispose](): void;
}
export function createKey(name: CipherName, secret: Secret, options?: KeyOptions): AesKey;

export interface KeyringEntry {
  /** From 0 to 2^32 - 1. Without one, the entry opens boxes that `key.seal` made. */
  id?: number | undefined;
  /** Of an authenticated mode. */
  key: AesKey;
}

export interface Keyring extends Pick<AesKey, 'seal' | 'open' | 'sealText' | 'openText'> {
  /** The id that the box names, if the ring has it. It is not verified. */
  idOf(boxOrToken: Bytes | string, options?: Pick<TextOptions, 'encoding'>): number | undefined;
}
/** The first entry seals, and needs an id. Any entry opens. */
export function createKeyring(entries: readonly KeyringEntry[]): Keyring;

export interface BatchItem<Data = Bytes> extends MessageOptions {
  key: AesKey;
  iv?: Bytes | null;
  data: Data;
}
export function encryptMany<Item extends BatchItem<Bytes | string>>(
  items: readonly Item[],
): Result<Item>[];
export function decryptMany<Item extends BatchItem>(
  items: readonly Item[],
): (Result<Item> | AesniError)[];

export function cmac(secret: Secret, data: Bytes | string): ResultBuffer;

export interface SegmentedOptions extends AsyncOptions {
  /** Not stored: decryption needs the same. */
  aad?: Bytes | string;
  /**
   * The bytes of ciphertext in a segment. Default: 1 MiB. It is not stored, so decryption needs the
   * same, unless it is 1 MiB or 65,536.
   */
  segmentSize?: number;
}
/** One secret, or a list that is not empty. The first encrypts, and any decrypts. */
export type Secrets = Secret | readonly Secret[];
export function createEncryptStream(secret: Secrets, options?: SegmentedOptions): Transform;
export function createDecryptStream(secret: Secrets, options?: SegmentedOptions): Transform;

export interface FileOptions extends SegmentedOptions {
  /** Replace `output` if it exists. Default: false. */
  overwrite?: boolean | undefined;
}
export type FileSecret = Secrets | { passphrase: string | Bytes };
/** `output` appears only once it is complete and on the disk. */
export function encryptFile(
  input: string | URL | NodeJS.ReadableStream,
  output: string | URL,
  secret: FileSecret,
  options?: FileOptions,
): Promise<void>;
/** `output` appears only once all of it is verified and on the disk. Only its owner may read it. */
export function decryptFile(
  input: string | URL | NodeJS.ReadableStream,
  output: string | URL,
  secret: FileSecret,
  options?: FileOptions,
): Promise<void>;

export interface ReadOptions {
  /** Aborted once nobody wants these bytes. */
  signal: AbortSignal;
}

export interface EncryptedSource {
  size: number;
  /** Gives exactly these bytes. */
  read(position: number, length: number, options: ReadOptions): PromiseLike<Bytes> | Bytes;
  // Keeps code compiling that calls a source of its own without the options.
  read(position: number, length: number, ...none: never[]): PromiseLike<Bytes> | Bytes;
}

export interface RangeOptions extends AsyncOptions {
  start?: number | undefined;
  /** Inclusive. */
  end?: number | undefined;
}

export interface EncryptedFile {
  /** Of the plaintext. It is verified. */
  readonly size: number;
  /** The place in the list of the secret that opened the file; 0 for a lone secret. */
  readonly secretIndex: number;
  createReadStream(options?: RangeOptions): Readable;
  /** Wipes the key. The source stays open. */
  close(): void;
  [Symbol.dispose](): void;
}
export function openEncrypted(
  // With FileHandle's `read` in the union, an inline source's parameters would have no types.
  source: Omit<FileHandle, 'read'> | EncryptedSource,
  secret: Secrets,
  options?: SegmentedOptions,
): Promise<EncryptedFile>;
export function encryptedSize(
  plaintextBytes: number,
  options?: Pick<SegmentedOptions, 'segmentSize'>,
): number;

// Without this, a declaration file exports its private names too.
export {};
