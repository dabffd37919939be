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
