// The interfaces between the package's layers. Not part of its API.
import type { Algorithm } from './modes.js';

export type Flow = InstanceType<typeof import('./dropin/flow.js').Flow>;

/** What a cipher is created with, checked. */
export interface Setup {
  algorithm: Algorithm;
  decrypt: boolean;
  ivBytes: number;
  tagBytes: number;
  /** Whether the caller chose `tagBytes`. */
  explicitTag: boolean;
  /** An index into CTS_MODES. */
  stealing: number;
  position: bigint | undefined;
}

/** One message in a backend. A number that stands in for a result is one of status.js. */
export interface Session {
  padding: boolean;
  addAad(aad: Uint8Array, plaintextLength?: number): number;
  setTag(tag: Uint8Array): void;
  /** `outputBytes` is exact, but for unwrapping with padding, where it is the most. */
  update(input: Uint8Array, outputBytes: number): Buffer | number;
  /** Ends the session, whatever it returns. */
  final(): Buffer | number;
  /** After `final`. */
  tag(length: number): Buffer;
  /** Ends the session if it has not ended. */
  close(): void;
}
