// A game against the engine, and the analysis of a position. The engine knows the rules, so this knows none.

/** @import { Game, Line, Player } from "./index.d.ts" */
import { open } from "./index.js";

const USUAL_LEVEL = 4;
const MOVETIME = 1000;
const NAMES = { black: "Black", white: "White" };

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {(id: string, text: string) => void} */
const say = (id, text) => byId(id).replaceChildren(text);
const squaresOf = (/** @type {string} */ move) => move.split(/[-x]/).map(Number);

/** @type {Player} */
let engine;
/** @type {Game | undefined} None after a FEN has been refused. */
let game;
/** @type {number[]} The squares of the move that is being entered. */
let chosen = [];
/** Stops the task in progress. */
let current = new AbortController();
/** @type {Promise<unknown>} */
let tasks = Promise.resolve();
let isBusy = false;

const isPlayersTurn = () => ["both", game?.turn].includes(byId("side").value);

/** The legal moves that go through the chosen squares. */
function candidates() {
  const moves = game && !game.result && isPlayersTurn() ? game.legalMoves : [];
  return moves.filter((move) => chosen.every((square, place) => squaresOf(move)[place] === square));
}

/** @type {(marked?: number[]) => void} */
function draw(marked = chosen) {
  const last = squaresOf(game?.moves.at(-1) ?? "");
  const next = chosen.length > 0 ? candidates().map((move) => squaresOf(move)[chosen.length]) : [];
  const cells = /** @type {HTMLElement[]} */ ([...byId("board").children]);
  for (let square = 1; square <= 32; square++) {
    // The player's home is at the bottom.
    const index = byId("side").value === "black" ? 32 - square : square - 1;
    const cell = cells[square - 1];
    cell.style.gridArea = `${(index >> 2) + 1} / ${2 * (index % 4) + 2 - ((index >> 2) % 2)}`;
    cell.className = marked.includes(square) ? "chosen" : last.includes(square) ? "last" : "";
    cell.classList.toggle("open", next.includes(square));
    cell.textContent = `${square}`;
  }
  for (const side of game?.fen.split(":").slice(1) ?? []) {
    for (const [, king, square] of side.matchAll(/(K?)(\d+)/g)) {
      const piece = Object.assign(document.createElement("span"), { className: side[0], textContent: king });
      cells[Number(square) - 1].append(piece);
    }
  }
}

function standing() {
  if (!game) return "There is no position.";
  if (game.result) return game.result === "draw" ? "The game is drawn." : `${NAMES[game.result]} has won.`;
  return `${NAMES[game.turn]} to move.`;
}

/** @type {(line: Line) => string} For the side to move. */
function verdict({ cp, mate, proven, bound }) {
  if (mate !== null) return `${mate > 0 ? "wins" : "loses"} in ${Math.abs(mate)}`;
  if (proven) return cp === 0 ? "proven draw" : `proven ${Number(cp) > 0 ? "win" : "loss"}`;
  return `${bound === null ? "" : { lower: "at least ", upper: "at most " }[bound]}${(Number(cp) / 100).toFixed(2)} men`;
}

/** @type {(lines: Line[]) => void} */
function showLines([best]) {
  say("score", `Depth ${best.depth}, ${game && NAMES[game.turn]} to move: ${verdict(best)}`);
  say("line", best.moves.join(" ").replaceAll("-", "\u2011"));
}

/** @type {<T>(activity: string, search: Promise<T>) => Promise<T>} */
async function searching(activity, search) {
  draw();
  say("status", activity);
  byId("stop").disabled = false;
  return search.finally(() => byId("stop").toggleAttribute("disabled", true));
}

/** @type {(task: (signal: AbortSignal) => Promise<unknown>) => void} Stops what is going on, and then does `task`. */
function act(task) {
  current.abort("replaced");
  current = new AbortController();
  const { signal } = current;
  isBusy = true;
  tasks = tasks.then(async () => {
    chosen = [];
    for (const id of ["error", "score", "line"]) say(id, "");
    const marked = await task(signal).catch((error) => say("error", error.message));
    isBusy = signal !== current.signal;
    say("status", standing());
    draw(Array.isArray(marked) ? marked : []);
  });
}

/** @type {(signal: AbortSignal) => Promise<void>} */
async function reply(signal) {
  if (!game || game.result || isPlayersTurn()) return;
  const search = { level: Number(byId("level").value), movetime: MOVETIME, signal };
  const move = await searching("Crownhead is thinking…", engine.play(game, search));
  if (signal.reason !== "replaced") await game.push(move);
}

/** @type {(square: number) => void} */
function choose(square) {
  if (isBusy && byId("side").value !== "both") return;
  // A capture may be entered by its last square alone.
  const ending = chosen.length > 0 ? candidates().filter((move) => squaresOf(move).at(-1) === square) : [];
  chosen = [...chosen, square];
  const whole = candidates().find((move) => squaresOf(move).length === chosen.length);
  const move = whole ?? (candidates().length === 0 && ending.length === 1 ? ending[0] : undefined);
  if (move) {
    act((signal) => Promise.resolve(game?.push(move)).then(() => reply(signal)));
    return;
  }
  if (candidates().length === 0) chosen = [square];
  if (candidates().length === 0) chosen = [];
  const mustCapture = chosen.length === 0 && candidates()[0]?.includes("x");
  say("error", mustCapture ? `You must capture: ${candidates().join(" or ")}` : "");
  draw();
}

byId("hint").onclick = () =>
  act(async (signal) => {
    await reply(signal);
    if (!game || game.result) return [];
    const [best] = await searching("Looking for a hint…", engine.analyse(game, { movetime: MOVETIME, signal }));
    showLines([best]);
    say("score", `Hint: ${best.moves[0]} (${verdict(best)})`);
    return squaresOf(best.moves[0]);
  });

byId("undo").onclick = () =>
  act(async (signal) => {
    do {
      if (game?.moves.length) await game.pop();
    } while (game?.moves.length && !isPlayersTurn());
    await reply(signal);
  });

byId("new").onclick = () =>
  act(async (signal) => {
    game = await engine.game();
    await reply(signal);
  });

byId("side").onchange = () => act(reply);
byId("stop").onclick = () => current.abort("stopped");

byId("position").onsubmit = (event) => {
  event.preventDefault();
  act(async (signal) => {
    game = undefined;
    game = await engine.game(byId("fen").value);
    byId("side").value = "both";
    if (!game.result) await searching("Analysing…", engine.analyse(game, { signal, onLines: showLines }));
  });
};

for (let level = 1; level <= 10; level++) {
  byId("level").append(new Option(`Level ${level}`, `${level}`, false, level === USUAL_LEVEL));
}
for (let square = 1; square <= 32; square++) {
  const cell = Object.assign(document.createElement("button"), { type: "button", onclick: () => choose(square) });
  byId("board").append(cell);
}
draw();
open({ Hash: 16 }).then(
  (opened) => {
    engine = opened;
    byId("controls").disabled = false;
    byId("new").click();
  },
  (error) => {
    say("status", "The engine could not be loaded.");
    say("error", error.message);
  },
);
