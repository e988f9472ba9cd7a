/** An engine that runs on a thread of its own. */
export interface Engine {
  /** Sends a command of the text protocol, or several on separate lines. It throws once the engine has quit. */
  send(command: string): void;
  /**
   * Ends the input: searches with a limit finish and others stop, so send `stop` first to end them all at once.
   * The promise is fulfilled after the last answer, when the thread and its memory are gone.
   */
  quit(): Promise<void>;
}

/** Starts an engine. `onLine` gets each line that it writes, without the line end. */
export function start(onLine: (line: string) => void): Promise<Engine>;

/** Starts an engine for calls. `options` are those of the protocol, such as `{ Hash: 16 }`. */
export function open(options?: Options): Promise<Player>;

export type Options = Record<string, string | number | boolean>;

/** Calls that overlap wait their turn. One that is refused rejects with the cause, and changes nothing. */
export interface Player {
  configure(options: Options): Promise<void>;
  /** A game from the start, or from `fen`. The lower levels play it alike for the same `seed` or `Seed` option. */
  game(fen?: string, settings?: { seed?: number }): Promise<Game>;
  /** A move for `game`, which is not played. `level` is from 1 to 10, for this move alone. */
  play(game: Game, search?: Search & { level?: number }): Promise<string>;
  /** The best `lines` at full strength, best first. There are fewer if there are fewer moves. */
  analyse(game: Game, search?: Search & { lines?: number }): Promise<Line[]>;
  /** Tries to prove the result for the side to move. The line's first move keeps it. */
  solve(game: Game, search?: Search): Promise<{ value: "win" | "draw" | "loss" | null; line: Line | null }>;
  /** Lets the calls so far finish, stopping any search that has no limit. Node can then exit. */
  quit(): Promise<void>;
}

/** A position and the moves that led to it. */
export interface Game {
  readonly moves: readonly string[];
  readonly legalMoves: readonly string[];
  readonly fen: string;
  readonly turn: "black" | "white";
  /** Null while the game goes on. */
  readonly result: "black" | "white" | "draw" | null;
  /** Plays a move such as `11-15` or `9x18x27`. */
  push(move: string): Promise<void>;
  /** Takes back the last move, and gives it. */
  pop(): Promise<string>;
}

export interface Limits {
  /** In milliseconds. */
  movetime?: number;
  depth?: number;
  nodes?: number;
}

/** A search ends at its first limit. With none it runs until its signal, and without that for a usual time. */
export interface Search extends Limits {
  /** Stops the search, which then gives what it has found. */
  signal?: AbortSignal;
  /** Gets the lines of each depth as it comes. */
  onLines?: (lines: Line[]) => void;
}

/** A move, its score for the side to move, and the play that is expected to follow. */
export interface Line {
  moves: string[];
  /** Hundredths of a man; null for a mate. */
  cp: number | null;
  /** Moves to a forced end, negative if the side to move loses. */
  mate: number | null;
  /** Whether the result is known, and no opinion. */
  proven: boolean;
  /** Whether the true score is at least or at most this; null if it is exact. */
  bound: "lower" | "upper" | null;
  /** In thousandths. Only a proven result has 1000. */
  chances: { win: number; draw: number; loss: number } | null;
  depth: number;
  nodes: number;
}
