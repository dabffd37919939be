// What suites and the harness give each other.
declare namespace Bench {
  type Direction = 'encrypt' | 'decrypt';
  type Awaitable<T> = T | Promise<T>;
  type Options = ReturnType<typeof import('./harness/options.js').parseOptions>;
  type Scope = import('./harness/scope.js').Scope;
  type RemoteCall = (file: string, name: string, ...args: unknown[]) => Promise<any>;
  type Spec = ReturnType<typeof import('./harness/modes.js').specFor>;
  type Timing = ReturnType<typeof import('./harness/statistics.js').summarize>;
  type Timings = Record<string, Timing>;
  type Report = Awaited<ReturnType<typeof import('./harness/run.js').run>>;
  /** What targets select by, and what readers of the JSON filter by. */
  type Params = Record<string, any>;
  /** The values of which a grid has every combination. */
  type Axes = { modes?: string[]; bits?: number[]; directions?: string[]; sizes?: number[] };
  /** Records what is left out, and why. */
  type Omit = (what: string, why: string) => false;

  /** A module of suites/. Without `tables`, it gets one of median times and ratios. */
  type Suite = { plan: Planner; tables?: Table[] };
  /** `columns` names every contender. Fields of a Case are defaults for all of `cases`. */
  type Plan = Partial<Case> & { cases: Case[]; columns: string[]; notes?: string[] };
  type Planner = (options: Options, omit: Omit) => Plan;

  /** Neighbours share the heading `group`. One call processes `bytes`. */
  type Row = { group: string; label: string; params: Params; bytes: number };
  type Measure = (scope: Scope, params: Params) => Promise<Measured>;
  type MeasureStep = (rows: Row[], scope: Scope) => Promise<Measured[]>;
  /** A row, and one of three ways to measure it. The first contender is compared with the rest. */
  interface Case extends Row {
    /** Calls that the harness checks, and times in a loop. */
    contenders?: (params: Params) => Awaitable<Contender[]>;
    measure?: Measure;
    measureStep?: MeasureStep;
    /** Cases with the same step share a scope, and a line of progress. */
    step?: string;
  }

  interface Contender {
    name: string;
    call: (input?: any) => unknown;
    /** Judges the first call's result, before anything is timed. */
    isCorrect: (output: any) => boolean;
    /** For a `call` that several contenders of a race share. */
    input?: unknown;
    /** `call` returns a promise, which is awaited before the next call. */
    async?: boolean;
    /** Runs, untimed, before the check and before each round. */
    prepare?: () => void;
  }

  /** `totalMs` adds the collection of garbage. A sample is the time of one call. */
  type Round = { calls: number; callsMs: number; totalMs?: number; samplesMs?: number[] };
  /** Each runs a round. A number stands for the milliseconds of a single call. */
  type Runners = Record<string, () => Awaitable<Round | number>>;
  /** For each contender whose output has been checked: gives the nanoseconds of so many calls. */
  type Timers = Record<string, (calls: number) => Awaitable<number>>;

  interface Measured {
    timings: Timings;
    /** By peer: how many times faster the first contender is. The default is `speedups`. */
    ratios?: Record<string, number>;
    /** Whatever else was measured. */
    figures?: Record<string, number>;
    /** Why a figure is missing. */
    problems?: string[];
    /** Of an outside program. */
    version?: string;
    cliffs?: import('./suites/kernels/sweep.js').Cliff[];
  }
  type Result = Row & Measured & { ratios: Record<string, number> };

  /** A title and a cell, which shows a dash if it gives no text. */
  type Column<T = Result> = [string, (row: T) => string | false | undefined, 'left'?];
  interface Table {
    /** Selects the results. */
    where?: Params;
    intro?: (results: Result[]) => string[];
    /** The first names the row. */
    columns?: Column[];
    /** Joins rows of the same name, and repeats the other columns for each value of this. */
    across?: (result: Result) => string;
    notes?: string[] | ((results: Result[]) => string[]);
  }

  /** One table of --kernels. Its rows are measured together, unless they name their own step. */
  type Part = Table & { title: string; rows: (options: Options) => Case[]; measure: MeasureStep };

  /**
   * Work for a child process, whose CPU time is counted. `prepare(inputs, aesni)` in `file` gives a
   * Work. `isCorrect` runs in the parent, on stock Node, so two faults cannot cancel out.
   */
  type Job = { title: string; file: string; inputs: any; isCorrect: (evidence: any) => Verdict };
  type Verdict = Awaitable<boolean>;
  /** `evidence` reduces an output to what the parent needs to check it. */
  type Work = { call: () => any; evidence?: (output: any) => unknown };
  type Schedule = { inFlight?: number; warmUpMs: number; roundMs: number; roundCount: number };
}
