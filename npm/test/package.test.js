// Runs in a folder where the packed package is installed. CROWNHEAD is the native program to compare it with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, before, describe, test } from "node:test";
import { start } from "crownhead";
import { chromium } from "playwright-core";
import { conversations, timeless, transcript } from "./conversations.js";

const PATIENCE = { timeout: 300_000 };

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
    const engine = await start(() => {});
    assert.throws(() => engine.send(null), /needs a string/);
    await engine.quit();
  });
});

describe("in Chromium, from a server with no special headers", () => {
  const types = { ".html": "text/html", ".js": "text/javascript" };
  /** Under /missing/ and /cut/ it serves the same files, but for the engine's. */
  const server = createServer(async (request, response) => {
    const [, fault, path] = new URL(request.url, "http://localhost").pathname.match(/^(\/missing|\/cut)?(.*)/);
    let body = path === "/" ? "" : await readFile(`.${path}`).catch(() => undefined);
    if (fault && path.endsWith(".bin")) body = fault === "/cut" ? body.subarray(0, 1e6) : undefined;
    response
      .writeHead(body === undefined ? 404 : 200, { "Content-Type": types[extname(path)] ?? "text/html" })
      .end(body);
  });
  let browser, page, origin;

  before(async () => {
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    origin = `http://127.0.0.1:${server.address().port}`;
    browser = await chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-quic"],
      ...PATIENCE,
    });
    page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE.timeout);
    await page.goto(origin);
    assert.equal(await page.evaluate(() => typeof SharedArrayBuffer), "undefined");
  });
  after(async () => {
    await browser?.close();
    server.close();
  });

  const run = (name, script, root = "") =>
    page.evaluate(
      async ([name, script, root]) => {
        const { start } = await import(`${root}/node_modules/crownhead/index.js`);
        const { conversations, transcript } = await import("/conversations.js");
        return (conversations[name] ?? transcript)(start, script);
      },
      [name, script, root],
    );
  behavesAsTheProgram(run);

  test("a file that is missing or cut off is named", PATIENCE, async () => {
    await assert.rejects(
      run("transcript", "", "/missing"),
      /cannot start the engine: .*crownhead\.bin gave the status 404/,
    );
    await assert.rejects(run("transcript", "", "/cut"), /cannot start the engine: .*crownhead\.bin is cut off/);
  });

  test("the example page analyses a position, and shows a refusal as text", PATIENCE, async () => {
    await page.goto(`${origin}/node_modules/crownhead/example.html`);
    await page.getByText(/^Depth \d\d, Black to move/).waitFor();
    assert.equal(await page.locator("#board span").count(), 12);
    for (const [fen, text] of [
      ["B:WK2:BK1,K14", "Black to move: wins in 4"],
      ["<b>x</b>", "<b>x</b>"],
    ]) {
      await page.getByLabel("Position in FEN").fill(fen);
      await page.getByText("Analyse").click();
      await page.getByText(text).waitFor();
    }
  });
});
