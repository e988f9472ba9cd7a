// Runs in a folder where the packed package is installed. CROWNHEAD is the native program to compare it with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import { open, start } from "crownhead";
import { inBrowsers, PATIENCE } from "./browsers.js";
import { calls, check } from "./calls.js";
import { conversations, timeless, transcript } from "./conversations.js";

const native = (args, input) =>
  execFileSync(process.env.CROWNHEAD, args, { input, encoding: "utf8" }).trimEnd().split("\n");

const bench = native(["bench"]);
const signature = Number.parseInt(bench.pop(), 10);
const benchScript = bench.map((line) => `ucinewgame\nposition fen ${line.split(" ").at(-1)}\ngo depth 20\n`).join("");
const nodesOf = (lines) =>
  lines
    .filter((_, index) => lines[index + 1]?.startsWith("bestmove"))
    .reduce((sum, line) => sum + Number(line.match(/ nodes (\d+)/)[1]), 0);

const scripts = [
  "\uFEFFd\r\neval\rmoves\n\ngo perft 6\nposition fen é\ngo\nposition fen B:WK2:BK1,K14\ngo depth 12\nquery fen\n",
  "setoption name MultiPV value 3\nsetoption name UCI_ShowWDL value true\nsetoption name Hash value 3\ngo nodes 99999\n",
  "setoption name Level value 3\nsetoption name Seed value 7\ngo depth 9\nposition startpos moves 9-14\ngo depth 9\n",
  "hub\ninit\npos pos=Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww\nlevel depth=9\ngo think\n",
];

/** `run` calls a function of conversations.js with `start`, in the place under test. */
function behavesAsTheProgram(run) {
  for (const name of Object.keys(conversations)) test(name, PATIENCE, () => run(name));

  test("the bench signature is the program's", PATIENCE, async () => {
    assert.equal(nodesOf(await run("transcript", benchScript)), signature);
  });

  test("the answers are the program's", PATIENCE, async () => {
    const isShared = (line) => !line.startsWith("param name=threads");
    for (const script of scripts) {
      assert.deepEqual(
        (await run("transcript", script)).filter(isShared),
        native([], script).map(timeless).filter(isShared),
      );
    }
  });
}

describe("in Node", () => {
  behavesAsTheProgram((name, script) => (conversations[name] ?? transcript)(start, script));
  for (const name of Object.keys(calls)) test(name, PATIENCE, () => check(open, name));

  test("quit lets the process exit", PATIENCE, () => {
    const program = `import { start } from "crownhead";
      const engine = await start((line) => console.log(line));
      engine.send("position startpos moves 11-15 22-18");
      engine.send("go depth 5");
      engine.quit();`;
    const output = execFileSync(process.execPath, ["--input-type=module", "-e", program], {
      encoding: "utf8",
      ...PATIENCE,
    });
    assert.match(output, /\nbestmove 15x22\n$/);
  });

  test("wrong arguments are named", PATIENCE, async () => {
    await assert.rejects(start(), /needs a function/);
    await assert.rejects(open({ Luck: 1 }), /unknown option 'Luck'/);
    const engine = await start(() => {});
    assert.throws(() => engine.send(null), /needs a string/);
    await engine.quit();
  });
});

inBrowsers("from a server with no special headers", ["Chromium", "Firefox"], (tab, browser) => {
  const run = (name, script, root = "") =>
    tab.page.evaluate(
      async (name, script, root) => {
        const { open, start } = await import(`${root}/node_modules/crownhead/index.js`);
        const { conversations, transcript } = await import("/conversations.js");
        const { calls, check } = await import("/calls.js");
        return calls[name] ? check(open, name) : (conversations[name] ?? transcript)(start, script);
      },
      name,
      script,
      root,
    );
  if (browser === "Chromium") behavesAsTheProgram(run);
  for (const name of Object.keys(calls)) test(name, PATIENCE, () => run(name));

  test("a file that is missing or cut off is named", PATIENCE, async () => {
    assert.equal(await tab.page.evaluate(() => typeof SharedArrayBuffer), "undefined");
    for (const root of ["/missing", "/cut"]) {
      await assert.rejects(run("transcript", "", root), /cannot start the engine: cannot load inside\.js/);
    }
  });

  test("a security policy needs only to allow WebAssembly", PATIENCE, async () => {
    await tab.visit("/strict/");
    assert.deepEqual(await run("transcript", "isready", "/strict"), ["readyok"]);
    await tab.visit("/stricter/");
    await assert.rejects(run("transcript", "", "/stricter"), /cannot start the engine: .*(CSP|Content Security)/i);
  });
});
