"use strict";
// Text from the games reaches the page only through textContent, so it can never become markup.

const games = [...document.querySelectorAll("script.game")].map((element) => JSON.parse(element.textContent));
const byId = (id) => document.getElementById(id);
const GRAPH = { width: 600, height: 140, margin: 8 };
const MARK_CLASSES = { "?": "mistake", "??": "blunder" };

// `ply` counts into the game's steps, and `line` into that step's own lines. `branch` counts into that line's
// steps, and is -1 outside it.
const view = { game: games[0], ply: 0, line: 0, branch: -1, flipped: false };

function add(parent, name, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}

function piecesOf(fen) {
  const pieces = new Map();
  for (const list of fen.split(":").slice(1)) {
    for (const entry of list.slice(1).split(",").filter(Boolean)) {
      pieces.set(Number(entry.replace("K", "")), { side: list[0], isKing: entry.startsWith("K") });
    }
  }
  return pieces;
}

function drawBoard(step) {
  const board = emptied("board");
  const pieces = piecesOf(step.fen);
  const visited = (step.move ?? "").split(/[-x]/).map(Number);
  for (let square = 1; square <= 32; square++) {
    const index = view.flipped ? 32 - square : square - 1;
    const row = Math.floor(index / 4);
    const [x, y] = [10 * (2 * (index % 4) + 1 - (row % 2)), 10 * row];
    const cell = add(board, "g", { transform: `translate(${x} ${y})`, "data-square": square });
    add(cell, "rect", { width: 10, height: 10, class: visited.includes(square) ? "visited" : "" });
    add(cell, "text", { x: 0.3, y: 1.9, class: "number" }, square);
    const piece = pieces.get(square);
    if (piece) add(cell, "circle", { cx: 5.2, cy: 5.3, r: 3.6, class: piece.side });
    if (piece?.isKing) add(cell, "path", { d: "M3.4 6.8l-.4-3 1.3 1.2.9-1.8.9 1.8 1.3-1.2-.4 3z", class: "crown" });
  }
  board.setAttribute("aria-label", `The position ${step.fen}`);
  byId("fen").textContent = step.fen;
}

function drawGraph() {
  const { steps } = view.game;
  const graph = emptied("graph");
  if (graph.classList.toggle("unscored", steps.length < 2 || !steps[0].score)) return;
  const middle = GRAPH.height / 2;
  const x = (ply) => GRAPH.margin + (ply * (GRAPH.width - 2 * GRAPH.margin)) / (steps.length - 1);
  const y = (step) => middle - (step.height * (middle - GRAPH.margin)) / 100;
  const points = steps.map((step, ply) => `${x(ply)},${y(step)}`).join(" ");
  add(graph, "polygon", { points: `${x(0)},${middle} ${points} ${x(steps.length - 1)},${middle}`, class: "area" });
  add(graph, "line", { x1: 0, x2: GRAPH.width, y1: middle, y2: middle, class: "axis" });
  add(graph, "text", { x: 14, y: 16 }, "Black leads");
  add(graph, "text", { x: 14, y: GRAPH.height - 8 }, "White leads");
  add(graph, "polyline", { points, class: "curve" });
  add(graph, "line", { x1: x(view.ply), x2: x(view.ply), y1: 0, y2: GRAPH.height, class: "cursor" });
  steps.forEach((step, ply) => {
    if (step.mark) add(graph, "circle", { cx: x(ply), cy: y(step), r: 4, class: MARK_CLASSES[step.mark] });
  });
}

function addMoves(parent, steps, choose) {
  steps.forEach((step, index) => {
    const number = index > 0 && step.number.endsWith("...") ? "" : `${step.number} `;
    const attributes = { class: `move ${MARK_CLASSES[step.mark] ?? ""}` };
    add(parent, "button", attributes, number + step.move + (step.mark ?? "")).onclick = () => choose(index);
  });
}

function markCurrent(parent, index) {
  parent.querySelector("[aria-current]")?.removeAttribute("aria-current");
  parent.children[index]?.setAttribute("aria-current", "true");
  return parent.children[index];
}

function drawDetail(step) {
  const detail = emptied("detail");
  const name = step.move ? `${step.number} ${step.move}${step.mark ?? ""}` : "Start";
  add(add(detail, "p"), "strong", {}, step.score ? `${name} (${step.score})` : name);
  step.lines?.forEach((line, index) => {
    if (line.heading) add(add(detail, "p"), "strong", {}, line.heading);
    add(detail, "p", {}, line.label);
    addMoves(add(detail, "p", { class: "line" }), line.steps, (branch) => go(view.ply, branch, index));
  });
  for (const note of step.notes) add(detail, "p", { class: "note" }, note);
}

function go(ply, branch = -1, line = 0) {
  const { steps } = view.game;
  if (steps.length === 0) return;
  const previous = view.ply;
  view.ply = Math.max(0, Math.min(ply, steps.length - 1));
  Object.assign(view, { branch, line });
  const step = steps[view.ply];
  if (view.ply !== previous) drawDetail(step);
  drawBoard(branch < 0 ? step : step.lines[line].steps[branch]);
  drawGraph();
  document.querySelectorAll(".line").forEach((moves, index) => markCurrent(moves, index === line ? branch : -1));
  const current = markCurrent(byId("moves"), branch < 0 ? view.ply - 1 : -1);
  if (current) byId("moves").scrollTop = current.offsetTop - byId("moves").clientHeight / 2;
  byId("first").disabled = byId("back").disabled = view.ply === 0 && branch < 0;
  byId("last").disabled = byId("forward").disabled = lineAhead()
    ? branch === lineAhead().length - 1
    : view.ply === steps.length - 1;
}

// The line that stepping follows: the one entered, or the solution of a problem with no moves.
function lineAhead() {
  const { steps } = view.game;
  return view.branch >= 0 || steps.length === 1 ? steps[view.ply]?.lines?.[view.line].steps : undefined;
}

function advance(count) {
  const line = lineAhead();
  if (line) go(view.ply, Math.max(-1, Math.min(view.branch + count, line.length - 1)), view.line);
  else go(view.ply + count);
}

function showGame(game) {
  Object.assign(view, { game, ply: -1, branch: -1 });
  document.title = byId("heading").textContent = game.heading;
  const conclusions = emptied("conclusions");
  for (const sentence of game.conclusions) add(conclusions, "p", {}, sentence);
  addMoves(emptied("moves"), game.steps.slice(1), (index) => go(index + 1));
  // A game whose tags are at fault has no position to show.
  document.querySelector("main section").hidden = byId("detail").hidden = game.steps.length === 0;
  byId("graph").classList.add("unscored");
  go(game.opensAtEnd ? Infinity : 0);
}

const actions = {
  first: () => go(0),
  back: () => advance(-1),
  forward: () => advance(1),
  last: () => advance(Infinity),
  flip: () => {
    view.flipped = !view.flipped;
    go(view.ply, view.branch, view.line);
  },
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", f: "flip", F: "flip" };

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
document.onkeydown = (event) => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  actions[keys[event.key]]();
};
byId("graph").onclick = (event) => {
  const { left, width } = byId("graph").getBoundingClientRect();
  const x = ((event.clientX - left) * GRAPH.width) / width - GRAPH.margin;
  go(Math.round((x * (view.game.steps.length - 1)) / (GRAPH.width - 2 * GRAPH.margin)));
};
for (const game of games) add(byId("games"), "option", {}, game.heading);
byId("games").hidden = games.length < 2;
byId("games").onchange = (event) => showGame(games[event.target.selectedIndex]);
showGame(games[0]);
