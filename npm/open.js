// The engine as calls. It has no rules of its own: a game asks the engine.

/** @import { Engine, Game, Limits, Line, Options, Player, Search } from "./index.d.ts" */
import { FAILURE, start } from "./start.js";

const ERROR = "info string error: ";
/** In milliseconds, for a search with no limit and no signal. */
const USUAL_TIME = 1000;
const USUAL_SOLVING_TIME = 10_000;
const FULL_STRENGTH = 10;
/** The engine takes a seed of 0 for none. */
const SEEDS = 2 ** 31 - 1;
/** Beyond this many hundredths of a man, a score is a proven result. */
const PROVEN_CP = 7000;
/** @type {Record<string, Game["result"]>} */
const RESULTS = { p1win: "black", p2win: "white", draw: "draw" };

/** One exchange at a time, in the order in which they were asked for. */
class Session {
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {(answer: string) => void} */
  #hear = () => {};
  /** @type {Engine | undefined} */
  #engine;
  /** @type {Error | undefined} */
  #failure;
  #quitting = new AbortController();

  async start() {
    this.#engine = await start((answer) => {
      if (answer.startsWith(FAILURE)) this.#failure = new Error(answer.slice(ERROR.length));
      this.#hear(answer);
    });
  }

  /** @type {<T>(work: () => Promise<T>) => Promise<T>} */
  inTurn(work) {
    if (this.#quitting.signal.aborted) return Promise.reject(new Error("the engine has quit"));
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  /**
   * The answers up to the one that starts with `last`. A refusal, or an error of `onAnswer`, is thrown only then.
   * @param {string[]} commands
   * @param {string} last
   * @param {{ signal?: AbortSignal, isEndless?: boolean, onAnswer?: (answer: string) => void }} steering
   * @returns {Promise<string[]>}
   */
  async ask(commands, last, { signal, isEndless, onAnswer } = {}) {
    if (this.#failure) throw this.#failure;
    const stop = () => this.#failure ?? this.#engine?.send("stop");
    const signals = [signal, isEndless ? this.#quitting.signal : undefined];
    /** @type {string[]} */
    const answers = [];
    /** @type {unknown[]} */
    const errors = [];
    for (const each of signals) each?.addEventListener("abort", stop);
    await new Promise((resolve) => {
      this.#hear = (answer) => {
        answers.push(answer);
        try {
          if (answer.startsWith(ERROR)) throw new Error(answer.slice(ERROR.length));
          if (errors.length === 0) onAnswer?.(answer);
        } catch (error) {
          errors.push(error);
          stop();
        }
        if (answer.startsWith(last) || this.#failure) resolve(null);
      };
      this.#engine?.send(commands.join("\n"));
      if (signals.some((each) => each?.aborted)) stop();
    });
    for (const each of signals) each?.removeEventListener("abort", stop);
    if (errors.length > 0) throw errors[0];
    return answers;
  }

  async quit() {
    this.#quitting.abort();
    await this.#queue;
    await this.#engine?.quit();
  }
}

/** @typedef {{ start: string, seed: number, moves: readonly string[] }} Setup */
/** @type {WeakMap<Game, Setup>} */
const setups = new WeakMap();

/** @type {typeof import("./index.d.ts").open} */
export async function open(options = {}) {
  const session = new Session();
  /** @type {number | undefined} */
  let givenSeed;

  /** @type {(options: Options) => Promise<void>} */
  async function configure(options) {
    for (const [name, value] of Object.entries(options)) {
      if (!/^[\w -]+$/.test(name) || /\bvalue\b/i.test(name)) throw new Error(`unknown option ${JSON.stringify(name)}`);
      await session.ask([`setoption name ${name} value ${oneLine(name, `${value}`)}`, "isready"], "readyok");
      if (name.toLowerCase() === "seed") givenSeed = Number(value);
    }
  }

  /** @type {(game: Game, go: string, lines: number, search: Search, usualTime: number) => Promise<[Line[], string[]]>} */
  async function think(game, go, lines, { signal, onLines, ...limits }, usualTime) {
    if (signal !== undefined && !(signal instanceof AbortSignal)) throw new TypeError("signal must be an AbortSignal");
    const given = limitsText(limits);
    const setup = setupOf(game);
    const commands = [
      `setoption name MultiPV value ${lines}`,
      `setoption name Seed value ${setup.seed}`,
      positionCommand(setup),
      `go${given || (signal ? "" : ` movetime ${usualTime}`)} ${go}`,
    ];
    /** @type {Line[]} */
    let growing = [];
    let whole = growing;
    const onAnswer = (/** @type {string} */ answer) => {
      const [rank, line] = parseInfo(answer) ?? [];
      if (!rank || !line) return;
      growing = [...growing.slice(0, rank - 1), line];
      if (rank < lines) return;
      whole = growing;
      onLines?.(whole);
    };
    const answers = await session.ask(commands, "bestmove", { signal, isEndless: !given && !!signal, onAnswer });
    return [whole, answers];
  }

  await session.start();
  await configure({ UCI_ShowWDL: true, ...options }).catch(async (error) => {
    await session.quit();
    throw error;
  });

  /** @type {Player} */
  const player = {
    configure: (options) => session.inTurn(() => configure(options)),

    game: (fen, { seed } = {}) =>
      session.inTurn(() => {
        const text = fen === undefined ? undefined : oneLine("a FEN", fen);
        if (/moves/i.test(text ?? "")) throw new Error(`bad FEN ${JSON.stringify(fen)}: push the moves one by one`);
        const own = seed === undefined ? undefined : 1 + (wholeNumber("seed", seed) % SEEDS);
        const chosen = own ?? givenSeed ?? 1 + Math.floor(Math.random() * SEEDS);
        return newGame(session, { start: text === undefined ? "startpos" : `fen ${text}`, seed: chosen, moves: [] });
      }),

    play: (game, { level, ...search } = {}) =>
      session.inTurn(async () => {
        if (setupOf(game) && game.legalMoves.length === 0) throw new Error("the game is over");
        const go = level === undefined ? "" : `level ${wholeNumber("level", level)}`;
        const [, answers] = await think(game, go, 1, search, USUAL_TIME);
        return answers[answers.length - 1].split(" ")[1];
      }),

    analyse: (game, { lines = 1, ...search } = {}) =>
      session.inTurn(async () => {
        if (wholeNumber("lines", lines) < 1) throw new RangeError("lines must be at least 1");
        if (setupOf(game) && game.legalMoves.length === 0) return [];
        // A search of named moves has no book and no contempt, and a forced move gets its time.
        const go = `level ${FULL_STRENGTH} searchmoves ${game.legalMoves.join(" ")}`;
        return (await think(game, go, Math.min(lines, game.legalMoves.length), search, USUAL_TIME))[0];
      }),

    solve: (game, search = {}) =>
      session.inTurn(async () => {
        if (setupOf(game) && game.legalMoves.length === 0) return { value: "loss", line: null };
        const [[line], answers] = await think(game, "solve", 1, search, USUAL_SOLVING_TIME);
        const values = /** @type {const} */ (["win", "draw", "loss"]);
        return { value: values.find((value) => answers.includes(`info string proven ${value}`)) ?? null, line };
      }),

    quit: () => session.quit(),
  };
  return player;
}

/** @type {(session: Session, setup: Setup) => Promise<Game>} */
async function newGame(session, setup) {
  /** @type {(moves: readonly string[], inFull?: readonly string[]) => Promise<void>} A refusal changes nothing. */
  async function setUp(moves, inFull = moves) {
    const commands = [positionCommand({ ...setup, moves }), "moves", "query fen", "query result"];
    const answers = await session.ask([...commands, "isready"], "readyok");
    const [legalMoves, [fen], [result]] = answers.slice(-4, -1).map((answer) => answer.split(" ").slice(1));
    setup.moves = Object.freeze(inFull);
    const turn = fen.startsWith("B") ? "black" : "white";
    Object.assign(game, { moves: setup.moves, legalMoves, fen, turn, result: RESULTS[result] ?? null });
  }

  /** @type {Game} */
  const game = {
    ...{ moves: [], legalMoves: [], fen: "", turn: "black", result: null },
    push: (text) =>
      session.inTurn(() => {
        const move = oneLine("a move", text);
        if (!/^\d\S*$/.test(move)) throw new Error(`${JSON.stringify(move)} is not one move, such as 11-15`);
        const fitting = game.legalMoves.filter((legal) => ends(legal) === ends(move));
        return setUp([...setup.moves, move], [...setup.moves, fitting.length === 1 ? fitting[0] : move]);
      }),
    pop: () =>
      session.inTurn(async () => {
        const last = setup.moves.at(-1);
        if (last === undefined) throw new Error("no move has been played");
        await setUp(setup.moves.slice(0, -1));
        return last;
      }),
  };
  setups.set(game, setup);
  await setUp([]);
  return game;
}

/** @type {(game: Game) => Setup} */
function setupOf(game) {
  const setup = setups.get(game);
  if (!setup) throw new TypeError("that is not a game; get one from `await engine.game()`");
  return setup;
}

/** @type {(setup: Setup) => string} */
const positionCommand = ({ start, moves }) => `position ${start} moves ${moves.join(" ")}`;

/** @type {(move: string) => string} */
const ends = (move) => move.replace(/\D(.*\D)?/, " ");

/** @type {(what: string, text: unknown) => string} Users' text, which must not become a second command. */
function oneLine(what, text) {
  if (typeof text !== "string") throw new TypeError(`${what} must be a string, not ${typeof text}`);
  if (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(text.trim())) throw new Error(`${what} must be one line of plain text`);
  return text.trim();
}

/** @type {(name: string, number: unknown) => number} */
function wholeNumber(name, number) {
  if (typeof number === "number" && Number.isSafeInteger(number) && number >= 0) return number;
  throw new TypeError(`${name} must be a whole number from 0 up, not ${JSON.stringify(number)}`);
}

/** @type {(limits: Limits) => string} */
function limitsText({ movetime, depth, nodes, ...others }) {
  // It may have been meant as the limit.
  for (const name of Object.keys(others)) throw new TypeError(`a search has no setting called ${name}`);
  const limits = Object.entries({
    movetime: typeof movetime === "number" ? Math.round(movetime) : movetime,
    depth,
    nodes,
  });
  return limits.map(([name, limit]) => (limit === undefined ? "" : ` ${name} ${wholeNumber(name, limit)}`)).join("");
}

/** @type {(answer: string) => [number, Line] | undefined} The rank and the line of an answer that has them. */
function parseInfo(answer) {
  if (!answer.startsWith("info depth")) return undefined;
  const [head, moves] = answer.split(" pv ").map((part) => part.split(" "));
  const number = (/** @type {string} */ name, place = 1) =>
    head.includes(name) ? Number(head[head.indexOf(name) + place]) : null;
  const [cp, mate] = [number("cp"), number("mate")];
  const [win, draw, loss] = [1, 2, 3].map((place) => number("wdl", place) ?? 0);
  const bound = /** @type {const} */ (["lower", "upper"]).find((side) => head.includes(`${side}bound`)) ?? null;
  const isDecided = mate !== null || Math.abs(cp ?? 0) > PROVEN_CP;
  const proven = (isDecided && bound !== ((mate ?? cp ?? 0) > 0 ? "upper" : "lower")) || draw === 1000;
  const chances = head.includes("wdl") ? { win, draw, loss } : null;
  const [depth, nodes] = [number("depth") ?? 0, number("nodes") ?? 0];
  return [number("multipv") ?? 1, { moves, cp, mate, proven, bound, chances, depth, nodes }];
}
