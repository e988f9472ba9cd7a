import { type Engine, start } from "crownhead";

const engine: Engine = await start((line) => console.log(line.toUpperCase()));
engine.send("go depth 20");
// @ts-expect-error: a command is text.
engine.send(20);
await engine.quit();
