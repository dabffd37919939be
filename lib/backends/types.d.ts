// The interfaces between the package's layers. Not part of its API.
import type { Algorithm } from '../core/modes.js';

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
   * `outputBytes` is exact, but for unwrapping with padding, where it is the most. A `transient`
   * result may be a view of reused memory, which the caller reads and wipes before anything else
   * runs.
   */
  update(input: Uint8Array, outputBytes: number, transient?: boolean): Buffer | number;
  /** These two give the bytes written. `output` has room for them. */
  updateInto(input: Uint8Array, output: Uint8Array): number;
  updateAsync(input: Uint8Array, output: Uint8Array, signal?: AbortSignal): Promise<number>;
  /** Ends the session, whatever it returns. */
  final(transient?: boolean): Buffer | number;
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

/** A whole message, checked: its lengths suit the mode, and `output` has room for `size` bytes. */
export interface Request {
  key: BackendKey;
  decrypt: boolean;
  iv: Uint8Array;
  aad: Uint8Array | undefined;
  data: Uint8Array;
  position: bigint | undefined;
  /** The length of the result; where that depends on padding, the most that it can be. */
  size: number;
  /** Where the backend is to write. Without it, the backend allocates. */
  output: Uint8Array | undefined;
  /** Where the result must end up. It differs from `output` if the result is to be copied there. */
  callersOutput: Uint8Array | undefined;
  /** `data` is the package's own copy, to be wiped. */
  copied: boolean;
}

/** The bytes written to the request's output, a new Buffer if it has none, or a status. */
export type Outcome = Buffer | number;

export interface BackendKey {
  readonly setup: KeySetup;
  readonly isNative: boolean;
  readonly destroyed: boolean;
  run(request: Request): Outcome;
  /** A short cut. Any failure but AUTH_FAILED has written nothing, and `run` is to be tried. */
  tryInto?(
    decrypt: boolean,
    iv: Uint8Array,
    aad: Uint8Array | undefined,
    data: Uint8Array,
    output: Uint8Array,
  ): number;
  readonly scratch: Scratch;
  /**
   * A box is a header that ends with the nonce, then the sealed text. `transient` is as in Session.
   */
  seal(
    header: Uint8Array,
    data: Uint8Array,
    aad: Uint8Array | undefined,
    transient: boolean,
  ): Buffer | number;
  open(
    box: Uint8Array,
    headerBytes: number,
    aad: Uint8Array | undefined,
    transient: boolean,
  ): Buffer | number;
  /** What the `openSession` of its backend takes in place of a secret. */
  readonly sessionSecret: object;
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
