// Text from the games reaches the page only through textContent, so it can never become markup.

/**
 * @typedef {object} Step A position, and the move that led to it.
 * @property {string} fen
 * @property {string} [number]
 * @property {string} [move]
 * @property {string} [mark]
 * @property {string} [score]
 * @property {number} [height] From -100, if White wins, to 100.
 * @property {string[]} [remarks] The engine's.
 * @property {string[]} [notes] The record's own.
 * @property {Line[]} [lines]
 */
/** @typedef {{ heading?: string, label: string, steps: Step[] }} Line */
/** @typedef {{ text: string, step: number | null }} Conclusion */
/** @typedef {{ number: number, heading: string, opensAtEnd: boolean, conclusions: Conclusion[], steps: Step[] }} Game */
/** @typedef {number[]} Path A step of the game, and then in turn one of its lines and a step of that. */

/** @type {Game[]} */
const games = [...document.querySelectorAll("script.game")].map((element) => JSON.parse(element.textContent ?? ""));
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const list = /** @type {HTMLSelectElement} */ (byId("games"));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const GRAPH = { width: 600, height: 100, margin: 6 };
/** @type {Record<string, string>} */
const MARK_CLASSES = { "?": "mistake", "??": "blunder" };

/** @type {{ game: Game, path: Path, flipped: boolean }} */
const view = { game: games[0], path: [], flipped: false };

/** @type {(parent: Element, name: string, attributes?: Record<string, string | number>, text?: string) => HTMLElement} */
function add(parent, name, attributes = {}, text = "") {
  const element = /** @type {HTMLElement} */ (document.createElementNS(parent.namespaceURI, name));
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return parent.appendChild(element);
}

/** @type {(id: string) => HTMLElement} */
function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}

/** @type {(path: Path) => Step[] | undefined} The steps among which `path` ends. */
function stepsAt(path) {
  return path.length === 1 ? view.game.steps : stepAt(path.slice(0, -2))?.lines?.[path[path.length - 2]]?.steps;
}

/** @type {(path: Path) => Step | undefined} */
function stepAt(path) {
  return path.length % 2 === 1 ? stepsAt(path)?.[path[path.length - 1]] : undefined;
}

/** @type {(step: Step) => void} */
function drawBoard(step) {
  const board = emptied("board");
  const visited = (step.move ?? "").split(/[-x]/).map(Number);
  const cells = Array.from({ length: 32 }, (_, square) => {
    const index = view.flipped ? 31 - square : square;
    const row = Math.floor(index / 4);
    const transform = `translate(${10 * (2 * (index % 4) + 1 - (row % 2))} ${10 * row})`;
    const cell = add(board, "g", { transform, "data-square": square + 1 });
    add(cell, "rect", { width: 10, height: 10, class: visited.includes(square + 1) ? "visited" : "" });
    add(cell, "text", { x: 0.3, y: 1.9, class: "number" }, `${square + 1}`);
    return cell;
  });
  for (const side of step.fen.split(":").slice(1)) {
    for (const [, king, square] of side.matchAll(/(K?)(\d+)/g)) {
      const cell = cells[Number(square) - 1];
      add(cell, "circle", { cx: 5.2, cy: 5.3, r: 3.6, class: side[0] });
      if (king) add(cell, "path", { d: "M3.4 6.8l-.4-3 1.3 1.2.9-1.8.9 1.8 1.3-1.2-.4 3z", class: "crown" });
    }
  }
  board.setAttribute("aria-label", `The position ${step.fen}`);
  byId("fen").textContent = step.fen;
}

function drawGraph() {
  const { steps } = view.game;
  const graph = emptied("graph");
  byId("chart").hidden = steps.length < 2 || !steps[0].score;
  if (byId("chart").hidden) return;
  const middle = GRAPH.height / 2;
  const x = (/** @type {number} */ ply) => GRAPH.margin + (ply * (GRAPH.width - 2 * GRAPH.margin)) / (steps.length - 1);
  const y = (/** @type {Step} */ step) => middle - ((step.height ?? 0) * (middle - GRAPH.margin)) / 100;
  const points = steps.map((step, ply) => `${x(ply)},${y(step)}`).join(" ");
  add(graph, "polygon", { points: `${x(0)},${middle} ${points} ${x(steps.length - 1)},${middle}`, class: "area" });
  add(graph, "line", { x1: 0, x2: GRAPH.width, y1: middle, y2: middle, class: "axis" });
  add(graph, "polyline", { points, class: "curve" });
  add(graph, "line", { x1: x(view.path[0]), x2: x(view.path[0]), y1: 0, y2: GRAPH.height, class: "cursor" });
  steps.forEach((step, ply) => {
    const kind = MARK_CLASSES[step.mark ?? ""];
    if (kind) add(graph, "path", { d: `M${x(ply)} ${y(step)}h.01`, class: `dot ${kind}` });
  });
}

/** @type {(parent: Element, steps: Step[], prefix: Path) => void} `prefix` and a step's place make its path. */
function addMoves(parent, steps, prefix) {
  steps.forEach((step, index) => {
    if (!step.move) return;
    const number = steps[index - 1]?.move && step.number?.endsWith("...") ? "" : `${step.number} `;
    const more = step.lines?.some((line) => line.label.startsWith("Variation")) ? " (…)" : "";
    const path = [...prefix, index];
    const attributes = { class: `move ${MARK_CLASSES[step.mark ?? ""] ?? ""}`, "data-path": path.join(".") };
    add(parent, "button", attributes, number + step.move + (step.mark ?? "") + more).onclick = () => go(path);
  });
}

/** @type {(parent: Element, path: Path) => void} Tells of the step at `path`, and of those that the view has gone on to. */
function addDetail(parent, path) {
  const step = /** @type {Step} */ (stepAt(path));
  const name = step.move ? `${step.number} ${step.move}${step.mark ?? ""}` : "Start";
  const turn = `${step.fen.startsWith("B") ? "Black" : "White"} to move.`;
  const title = add(parent, "p");
  add(title, "strong", {}, step.score ? `${name} (${step.score})` : name);
  title.append(` ${turn}`);
  for (const remark of step.remarks ?? []) add(parent, "p", {}, remark);
  for (const note of step.notes ?? []) add(parent, "p", { class: "note" }, note);
  step.lines?.forEach((line, index) => {
    if (line.heading) add(add(parent, "p"), "strong", {}, line.heading);
    add(parent, "p", {}, line.label);
    addMoves(add(parent, "p", { class: "line" }), line.steps, [...path, index]);
    if (view.path[path.length] === index) {
      addDetail(add(parent, "div", { class: "inner" }), view.path.slice(0, path.length + 2));
    }
  });
}

/** @type {(game: Game, path?: Path) => void} */
function show(game, path) {
  if (game !== view.game || view.path.length === 0) {
    view.game = game;
    document.title = byId("heading").textContent = game.heading;
    const conclusions = emptied("conclusions");
    for (const { text, step } of game.conclusions) {
      if (step === null) add(conclusions, "p", {}, text);
      else add(add(conclusions, "p"), "button", { class: "link" }, text).onclick = () => go([step]);
    }
    addMoves(emptied("moves"), game.steps, []);
    listGames();
  }
  view.path = path && stepAt(path) ? path : [game.opensAtEnd ? game.steps.length - 1 : 0];
  const step = stepAt(view.path);
  // A game whose tags are at fault has no position to show.
  byId("table").hidden = byId("detail").hidden = byId("fen").hidden = !step;
  drawGraph();
  if (!step) return;
  drawBoard(step);
  addDetail(emptied("detail"), view.path.slice(0, 1));
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  moveAt(view.path)?.setAttribute("aria-current", "true");
  const moves = byId("moves");
  moves.scrollTop = (moveAt(view.path.slice(0, 1))?.offsetTop ?? 0) - moves.clientHeight / 2;
  for (const [id, target] of Object.entries(targets)) {
    byId(id).toggleAttribute("disabled", !stepAt(target()) || `${target()}` === `${view.path}`);
  }
}

/** @type {(path: Path) => HTMLElement | null} */
function moveAt(path) {
  return document.querySelector(`[data-path="${path.join(".")}"]`);
}

function address() {
  const [ply, ...line] = view.path;
  return `#game=${view.game.number}&ply=${ply}${line.length > 0 ? `&line=${line.join(".")}` : ""}`;
}

/** @type {(path: Path) => void} A move takes the place of the last in the browser's history, so Back goes by games. */
function go(path) {
  if (!stepAt(path)) return;
  show(view.game, path);
  if (path.length > 1) moveAt(path)?.scrollIntoView({ block: "nearest" });
  else byId("detail").firstElementChild?.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", address());
}

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const path = [fields.get("ply"), ...(fields.get("line")?.split(".") ?? [])].map((text) => Number(text ?? Number.NaN));
  show(games.find((game) => game.number === Number(fields.get("game"))) ?? games[0], path);
}

/** @type {(game: Game | undefined) => void} */
function choose(game) {
  if (!game || game === view.game) return;
  show(game);
  history.pushState(null, "", address());
}

/** @type {(text: string) => string} Without letter case, accents and apostrophes. */
const plain = (text) =>
  text
    .normalize("NFD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();
const keywords = games.map((game) => plain(`${game.heading} ${game.conclusions[0]?.text.match(/^Opening.*/) ?? ""}`));

function matches() {
  const words = plain(search.value).split(/[\s,]+/);
  return games.filter((_, index) => words.every((word) => keywords[index].includes(word)));
}

/** The game that is shown stays in the list, so that the list never names another. */
function listGames() {
  const found = new Set(matches());
  const listed = games.filter((game) => found.has(game) || game === view.game);
  list.replaceChildren(...listed.map((game) => new Option(game.heading, `${game.number}`, false, game === view.game)));
  byId("found").textContent = search.value.trim() ? `${found.size} of ${games.length} games` : "";
}

/** @type {(place: (now: number, count: number) => number) => Path} Another step of the line that the view is in. */
function along(place) {
  // A problem with no moves has only its solution to step through.
  const path = view.path.length === 1 && view.game.steps.length === 1 ? [0, 0, -1] : view.path;
  const index = place(path[path.length - 1], stepsAt(path)?.length ?? 0);
  return index < 0 ? path.slice(0, -2) : [...path.slice(0, -1), index];
}

/** @type {Record<string, () => Path>} Where each button leads. */
const targets = {
  first: () => [0],
  back: () => along((now) => now - 1),
  forward: () => along((now) => now + 1),
  last: () => along((_, count) => count - 1),
};

/** The start of the next line: one of this step's, or else one beside the line that the view is in. */
function nextLine() {
  const { path } = view;
  const beside = path.length > 1 ? stepAt(path.slice(0, -2))?.lines : [];
  const inner = (stepAt(path)?.lines ?? []).map((_, index) => [...path, index, 0]);
  const later = (beside ?? []).map((_, index) => [...path.slice(0, -2), index, 0]).slice(path[path.length - 2] + 1);
  return [...inner, ...later].find(stepAt) ?? path;
}

function flip() {
  view.flipped = !view.flipped;
  show(view.game, view.path);
}

/** @type {Record<string, () => Path>} */
const keys = {
  Home: targets.first,
  ArrowLeft: targets.back,
  ArrowRight: targets.forward,
  End: targets.last,
  ArrowDown: nextLine,
  ArrowUp: () => view.path.slice(0, -2),
};

for (const [id, target] of Object.entries(targets)) byId(id).onclick = () => go(target());
byId("flip").onclick = flip;
document.onkeydown = (event) => {
  const isTaken = event.target === search || (event.target === list && /Up|Down|^.$/.test(event.key));
  if (isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.toLowerCase() === "f") flip();
  if (!keys[event.key]) return;
  event.preventDefault();
  go(keys[event.key]());
};
byId("graph").onclick = (event) => {
  const { left, width } = byId("graph").getBoundingClientRect();
  const share = (((event.clientX - left) * GRAPH.width) / width - GRAPH.margin) / (GRAPH.width - 2 * GRAPH.margin);
  go([Math.round(Math.max(0, Math.min(share, 1)) * (view.game.steps.length - 1))]);
};
byId("finder").hidden = games.length < 2;
list.onchange = () => choose(games.find((game) => game.number === Number(list.value)));
search.oninput = listGames;
search.onkeydown = (event) => {
  const found = matches();
  if (event.key === "Enter") choose(found[(found.indexOf(view.game) + 1) % found.length]);
};
addEventListener("hashchange", followAddress);
followAddress();
