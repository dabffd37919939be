export type Builder = InstanceType<typeof import('./describe.js').Builder>;

export type Memory = InstanceType<typeof import('./machine.js').Memory>;
type Direction = import('./describe.js').Direction;

export interface Tier {
  name: string;
  target: Target;
  /** Blocks in one vector. */
  lanes: number;
  registers: number;
  /** The tier whose kernels it uses for serial and narrow work, if not its own. */
  narrowTier?: string;
  /** One instruction can XOR three vectors. */
  xorsThree?: boolean;
  /** A load or a store can leave out some lanes. */
  hasMasks?: boolean;
}

/** An architecture. Each has a folder in targets/. */
export interface Target {
  tiers: Record<string, Omit<Tier, 'name' | 'target'>>;
  /** Departures from the default schedule of a description's shape. */
  schedule?(usual: Omit<Variant, 'symbol' | 'name'>): Partial<Schedule>;
  ownParts: OwnParts;
  /** Gives the instructions for a graph, and the value that stands for each of its operations. */
  select(graph: Graph, tier: Tier, masked: boolean): { ops: Op[]; lowered: Map<Operand, Operand> };
  isCommutative(op: Op): boolean;
  /** Whether the result overwrites the first operand. */
  isDestructive(op: Op, tier: Tier): boolean;
  /** Whether `ref` can be the last operand of `op`. */
  takesMemory(op: Op, ref: Ref, tier: Tier): boolean;
  emit(instruction: Instruction, context: Context): string[];
  writerFor(variant: Variant): Writer;
  /** Decodes a kernel for the verifier, and throws if it has an instruction that could leak. */
  load(text: string): (memory: Memory, values: Record<string, number>) => void;
  /** The kernel, and edits of it that reach the paths that no test length does. */
  textsToVerify?(text: string): string[];
  files: {
    tables: string;
    extension: string;
    abi: string;
    comment: string;
    /** A tier's source file, which includes these. */
    source(tier: Tier, paths: string[]): string[];
  };
}

/**
 * A target's own forms of shared parts: all that a description sees of its target. Each stands in
 * for a plain form, which the verifier runs by passing none of these.
 */
export interface OwnParts {
  foldedChain?: Chain;
  bigEndianCounter?: CounterForm;
  /** XTS's tweaks 1, 2 and 7 blocks after these, or nothing where loading them is as good. */
  followingTweaks?(b: Builder, tweak: Operand): Operand[] | undefined;
}

/** What an instruction's text depends on, beyond the instruction. */
export interface Context {
  tier: Tier;
  /** The width at which `names` apply. */
  lanes: number;
  /** The registers that have a role. */
  names: Map<number, string>;
  /** Bytes that the pointers move in one iteration. */
  stride: number;
  /** Iterations that have drained since the pointers last moved. */
  behind?: number;
  masked?: boolean;
}

/** Writes one kernel's scalar code. A `count` is compared with, or taken from, what is left. */
export interface Writer {
  comment(text: string): string;
  begin(): string[];
  nameRegisters(names: Context['names'], lanes: number): string[];
  end(names: Context['names']): string[];
  label(name: string): string;
  jump(label: string): string;
  jumpIfFewer(count: number, label: string): string[];
  /** With `remember`, it keeps the old place in the table for a later stage. */
  advance(stride: number, count: number, remember: boolean): string[];
  loop(label: string, body: string[], advance: string[], count: number): string[];
  /** The main loop, in each form that the schedule asks for. `form` joins the context of `emit`. */
  mainLoops(loop: (label: string, form?: object) => string[]): string[];
  maskBlocks?(): string[];
}

/** One way to carry a counter from block to block. */
export interface CounterForm {
  /** From the state's little-endian integer, and back. */
  convert(b: Builder, counter: Operand): Operand;
  increment(b: Builder): Operand;
  bigEndian(b: Builder, counter: Operand): Operand;
}

/** In a serial mode: y = E(chain ^ before), then chain = y ^ after. */
export interface Mixes {
  before?: Operand[];
  after?: Operand[];
  output?: Operand[];
}

/** One way to carry a serial mode's chain from block to block. */
export interface Chain {
  enter(b: Builder, direction: Direction): Carried;
  /** Gives y ^ output, if `output` is given. */
  step(b: Builder, carried: Carried, mixes: Mixes, direction: Direction): Operand | undefined;
  value(b: Builder, carried: Carried, direction: Direction): Operand;
}

/**
 * What the generator may choose; a target may add more. Times are in AES rounds.
 * docs/contributing/architecture.md explains each.
 */
export interface Schedule {
  unroll: number;
  batch: number;
  distance: number;
  pipeline: boolean;
  lead: number;
  lag: number;
  pinned: number;
  reach: number;
  fold: boolean;
  karatsuba: boolean;
  hashVectors: number;
  hashStart: number;
  hashSpan: number;
  hashJoin: number;
}

/** A place in memory. It becomes a memory operand or a load wherever it is used. */
export interface Ref {
  base: 'in' | 'out' | 'table' | 'ring' | 'page' | 'keys' | 'state' | 'constant';
  offset: number;
  bytes: number;
  /** One block, repeated in every lane. */
  broadcast?: boolean;
  /** In a multi-buffer kernel, the first of the messages that fill the vector. */
  message?: number;
  label?: string;
  hasEqualHalves?: boolean;
}

/** An operation, and the value it gives. */
export interface Op {
  /** One of operations.js, until a target replaces it with an instruction. */
  name: string;
  args: Operand[];
  lanes: number;
  immediate?: number;
  /** Which half of each operand is multiplied. */
  halves?: number[];
  /** Where a store writes. */
  destination?: Ref;
  /** Which vector of the loop body it works for. */
  vector: number;
  /** For an AES round: rounds since its vector began. */
  round?: number;
  /** For a hash multiplication: its place in the loop's hashing, from 0 to 1. */
  hashAt?: number;
  note: string;
}

export type Operand = Op | Ref;
export type Carried = Record<string, Operand>;

/** A mode's loop, for one vector of blocks. */
export interface Description {
  name: string;
  summary: string;
  /**
   * serial: each block needs the one before. multiBuffer: serial, with one message in each lane.
   */
  shape: 'parallel' | 'serial' | 'multiBuffer';
  /** Bytes of text for each 1 in the kernel's `count`; negative runs backwards. Default 16. */
  bytesPerCount?: number;
  /** Blocks after which `table` repeats. */
  period?: number;
  /**
   * Scratch blocks after the table's end. A kernel that has them needs the whole table, however
   * short its text.
   */
  overhang?: number;
  /** The fields of the state that hold a result on return. The others hold garbage. */
  results: string[];
  /** Gives the right results when the last vector's spare lanes are masked off. */
  maskable?: boolean;
  /** The same code serves every key size. */
  anyKeySize?: boolean;
  /** Which text is hashed, if any. */
  hashes?: 'input' | 'output';
  /** Keeps to 128-bit vectors in every tier. */
  narrow?: boolean;
  /** Departures from the default schedule of its shape. */
  schedule?(rounds: number, tier: Tier): Partial<Schedule>;
  enter?(b: Builder): Carried;
  step(b: Builder, carried: Carried): void;
  leave?(b: Builder, carried: Carried): void;
}

/** One kernel to generate. */
export interface Variant {
  symbol: string;
  /** Its key in the tier's tuning file. */
  name: string;
  description: Description;
  tier: Tier;
  rounds: number;
  schedule: Schedule;
}

/** A value that lives in one register from one iteration of the loop to the next. */
export interface Link {
  role: string;
  before?: Op;
  after?: Operand;
}

export interface Graph {
  ops: Op[];
  links: Link[];
}

/**
 * Operations in the order of the steady-state loop. One in stage n belongs to the iteration that
 * began n iterations earlier.
 */
export interface Plan {
  order: Op[];
  stage: Map<Op, number>;
  stages: number;
  links: Link[];
}

export interface Instruction {
  op: Op;
  /** The stages that need it. Only a shared load has several. */
  stages: number[];
  result?: number;
  /** Register numbers and memory operands. */
  operands: (number | Ref)[];
}

/** A kernel that the tuner is trying. Two with the same `code` are the same kernel. */
export interface Candidate {
  variant: Variant;
  code: string;
}

/** A step of the tuner's search, from one schedule to another. */
export type Move = (schedule: Schedule) => Partial<Schedule>;
export type PickOne = <T>(values: T[]) => T;

/** How the tuner scores one target's kernels. */
export interface Rig {
  processor: string;
  /** Of a score. */
  unit: string;
  /** The moves among the parameters that only its target has. */
  ownMoves?(variant: Variant, pick: PickOne): Move[];
  /** Throws Unschedulable if the schedule does not fit. */
  assemble(variant: Variant): Candidate;
  /** For each candidate, its scores a block. */
  race(candidates: Candidate[], rounds: number): number[][];
  /** Drops what it keeps of the candidates so far. */
  forget(): void;
  close(): void;
}
