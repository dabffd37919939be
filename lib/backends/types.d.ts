// The interfaces between the package's layers. Not part of its API.
import type { Algorithm } from '../core/modes.js';
import type { Request } from '../core/request.js';

export type { Request };
export type Scratch = InstanceType<typeof import('../core/scratch.js').Scratch>;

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

/** One message in a backend. A number that stands in for a result is a status. */
export interface Session {
  readonly scratch: Scratch;
  padding: boolean;
  addAad(aad: Uint8Array, plaintextLength?: number): number;
  setTag(tag: Uint8Array): void;
  /**
   * `outputBytes` is exact, but for unwrapping with padding, where it is the most. With `mayBeView`
   * the result may lie in reused memory, which the caller reads and wipes before anything else runs.
   */
  update(input: Uint8Array, outputBytes: number, mayBeView?: boolean): Buffer | number;
  /** These two give the bytes written. `output` has room for them. */
  updateInto(input: Uint8Array, output: Uint8Array): number;
  updateAsync(input: Uint8Array, output: Uint8Array, signal?: AbortSignal): Promise<number>;
  /** Ends the session, whatever it returns. */
  final(mayBeView?: boolean): Buffer | number;
  /** After `final`. */
  tag(length: number): Buffer;
  /** Ends the session if it has not ended. */
  close(): void;
}

/** What a key is prepared with, checked. */
export interface KeySetup {
  algorithm: Algorithm;
  tagBytes: number;
  padding: boolean;
  stealing: number;
}

/** The bytes written to the request's output, a new Buffer if it has none, or a status. */
export type Outcome = Buffer | number;

export interface BackendKey {
  readonly setup: KeySetup;
  readonly isNative: boolean;
  readonly destroyed: boolean;
  /** The `messageFlags` of its setup. */
  readonly flags: number;
  /** One whole message, now. The arguments are as in a Request. */
  run(
    flags: number,
    iv: Uint8Array,
    data: Uint8Array,
    aad: Uint8Array | undefined,
    output: Uint8Array | undefined,
    size: number,
    position?: bigint,
    sectorBytes?: number,
  ): Outcome;
  readonly scratch: Scratch;
  /**
   * A box is a header that ends with the nonce, then the sealed text. `mayBeView` is as in Session.
   */
  seal(
    header: Uint8Array,
    data: Uint8Array,
    aad: Uint8Array | undefined,
    mayBeView: boolean,
  ): Buffer | number;
  open(
    box: Uint8Array,
    headerBytes: number,
    aad: Uint8Array | undefined,
    mayBeView: boolean,
  ): Buffer | number;
  runAsync(request: Request, signal?: AbortSignal): Promise<Outcome>;
  destroy(): void;
}

/** The part of a backend that the drop-in needs. */
export interface Sessions {
  readonly scratch: Scratch;
  provides(algorithm: Algorithm): boolean;
  /**
   * What `openSession` takes in place of the secret of a KeyObject or CryptoKey, if that suits the
   * algorithm.
   */
  keptKey(holder: unknown, algorithm: Algorithm): object | undefined;
  openSession(setup: Setup, secret: Uint8Array | object, iv: Uint8Array): Session | number;
}

/** What does the work: the addon, or node:crypto. */
export interface Backend extends Sessions {
  openKey(setup: KeySetup, secret: Uint8Array): BackendKey | number;
  /** A number in place of the outcomes means that nothing was written. */
  runBatch(requests: Request[], decrypt: boolean): Outcome[] | number;
  cmac(secret: Uint8Array, data: Uint8Array): Buffer | number;
}
