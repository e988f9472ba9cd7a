import { type Engine, open, start } from "crownhead";

const engine: Engine = await start((line) => console.log(line.toUpperCase()));
engine.send("go depth 20");
// @ts-expect-error: a command is text.
engine.send(20);
await engine.quit();

const player = await open({ Hash: 16 });
const game = await player.game();
await game.push(await player.play(game, { level: 3, movetime: 100 }));
const [best] = await player.analyse(game, {
  depth: 20,
  lines: 2,
  signal: AbortSignal.timeout(9),
  onLines: console.log,
});
console.log(best.moves[0].length, best.cp?.toFixed(), game.result === "draw");
// @ts-expect-error: only the engine changes a game.
game.fen = "";
await player.quit();
