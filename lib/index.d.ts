import type * as crypto from 'node:crypto';

export const createCipheriv: typeof crypto.createCipheriv;
export const createDecipheriv: typeof crypto.createDecipheriv;
export const getCiphers: typeof crypto.getCiphers;
export const getCipherInfo: typeof crypto.getCipherInfo;

export type Cipheriv = ReturnType<typeof crypto.createCipheriv>;
export type Decipheriv = ReturnType<typeof crypto.createDecipheriv>;
export const Cipheriv: new (...args: Parameters<typeof crypto.createCipheriv>) => Cipheriv;
export const Decipheriv: new (...args: Parameters<typeof crypto.createDecipheriv>) => Decipheriv;

export interface Info {
  backend: 'vaes512' | 'vaes256' | 'avx' | 'aesni' | 'node';
  /** The most threads that work on one message, the caller's included. */
  threads: number;
  /** Why this backend was chosen. */
  reason: string;
}
export function info(): Info;

/** `threads`, from 1 to 64, is the most that work on one message, the caller's included. */
export function configure(options: { threads?: number }): void;

export type Bytes = NodeJS.ArrayBufferView | ArrayBufferLike;
export type Secret = Bytes | crypto.KeyObject | crypto.webcrypto.CryptoKey;

export interface KeyOptions {
  /** For authenticated modes. Default: 16. */
  authTagLength?: number;
  /** For ECB, CBC and PCBC. Default: true. */
  padding?: boolean;
  /** For CBC-CTS. Default: 'CS1'. */
  ctsMode?: 'CS1' | 'CS2' | 'CS3';
}

export interface MessageOptions {
  aad?: Bytes | string;
  /** Receives the result. It may start at the same byte as the data, and must not overlap it otherwise. */
  output?: Uint8Array;
  /** CTR only: the byte of the key stream at which the data starts. */
  position?: number | bigint;
}

export interface AsyncOptions {
  signal?: AbortSignal;
}

/** A Buffer, unless the caller's `output` is a plain Uint8Array. */
export type Result<Options> = Options extends { output: infer Output } ? Output | Buffer : Buffer;

export interface AesKey {
  encrypt<O extends MessageOptions>(iv: Bytes | null, data: Bytes | string, options?: O): Result<O>;
  decrypt<O extends MessageOptions>(iv: Bytes | null, data: Bytes, options?: O): Result<O>;
  encryptAsync<O extends MessageOptions & AsyncOptions>(iv: Bytes | null, data: Bytes | string, options?: O): Promise<Result<O>>;
  decryptAsync<O extends MessageOptions & AsyncOptions>(iv: Bytes | null, data: Bytes, options?: O): Promise<Result<O>>;
  seal(data: Bytes | string, options?: Pick<MessageOptions, 'aad'>): Buffer;
  open(box: Bytes, options?: Pick<MessageOptions, 'aad'>): Buffer;
  destroy(): void;
  [Symbol.dispose](): void;
}
export function createKey(name: string, secret: Secret, options?: KeyOptions): AesKey;

export interface BatchItem<Data = Bytes> extends MessageOptions {
  key: AesKey;
  iv?: Bytes | null;
  data: Data;
}
export function encryptMany<Item extends BatchItem<Bytes | string>>(items: readonly Item[]): Result<Item>[];
export function decryptMany<Item extends BatchItem>(items: readonly Item[]): (Result<Item> | Error)[];

export function cmac(secret: Secret, data: Bytes | string): Buffer;
