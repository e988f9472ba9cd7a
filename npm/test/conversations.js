// What must hold in Node and in a browser alike. Each takes the package's `start`, and throws if it does not hold.

function expect(isTrue, what) {
  if (!isTrue) throw new Error(String(what));
}

export async function connect(start) {
  const lines = [];
  let wake = () => {};
  const engine = await start((line) => {
    lines.push(line);
    wake();
  });
  /** Sends `command`, and takes the lines up to the first that matches `last`. */
  async function ask(command, last) {
    engine.send(command);
    for (;;) {
      const index = lines.findIndex((line) => last.test(line));
      if (index >= 0) return lines.splice(0, index + 1);
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
  }
  return { engine, lines, ask };
}

/** The answers to `script`, without what depends on speed. */
export async function transcript(start, script) {
  const { engine, lines } = await connect(start);
  engine.send(script);
  await engine.quit();
  return lines.map(timeless);
}

export const timeless = (line) => line.replace(/ (nps|time)[ =][\d.]+/g, "");

const hasAnswer = (lines) => lines.some((line) => /^(bestmove|done)/.test(line));

export const conversations = {
  async "quit lets a search with a limit finish, and then nothing can be sent"(start) {
    const { engine, lines } = await connect(start);
    engine.send("position startpos moves 11-15");
    engine.send("go depth 20");
    await engine.quit();
    expect(/^info depth 20 /.test(lines.at(-2)) && /^bestmove \d+-\d+$/.test(lines.at(-1)), lines);
    const refusal = await (async () => engine.send("isready"))().catch(String);
    expect(refusal === "Error: the engine has quit", refusal);
    await engine.quit();
  },

  async "a search goes on through isready, and ends at stop"(start) {
    for (const search of ["full", "minimax"]) {
      const { engine, ask } = await connect(start);
      await ask(`setoption name Search value ${search}\ngo infinite`, /^info depth 5 /);
      expect(!hasAnswer(await ask("moves 9\nisready", /^readyok/)), "it answered before stop");
      expect(!hasAnswer(await ask("", /^info depth/)), "it answered before stop");
      const lines = await ask("stop", /^moves/);
      expect(/^bestmove \d/.test(lines.at(-2)), lines);
      await engine.quit();
    }
  },

  async "stop reaches the middle of an iteration"(start) {
    // One pass, and one count, that would each take years.
    const { engine, ask } = await connect(start);
    await ask("setoption name Search value minimax\ngo depth 30\nisready", /^readyok/);
    await ask("stop", /^bestmove \d/);
    await ask("go perft 30\nisready", /^readyok/);
    await ask("stop", /^info string error: perft was stopped/);
    await ask("setoption name Search value full\ngo depth 100\nisready", /^info depth 20 /);
    await ask("stop", /^bestmove \d/);
    await engine.quit();
  },

  async "a finished search holds its answer until stop or ponderhit"(start) {
    const { engine, ask } = await connect(start);
    for (const [mode, signal] of Object.entries({ infinite: "stop", ponder: "ponderhit" })) {
      await ask(`go ${mode} depth 3`, /^info depth 3 /);
      expect(!hasAnswer(await ask("isready", /^readyok/)), `it answered before ${signal}`);
      await ask(signal, /^bestmove \d/);
    }
    await engine.quit();
  },

  async "clocks end a search"(start) {
    const { engine, ask } = await connect(start);
    const began = performance.now();
    await ask("go movetime 300", /^bestmove \d/);
    expect(performance.now() - began >= 290, "it answered early");
    await ask("go btime 2000 wtime 2000 binc 10 winc 10", /^bestmove \d/);
    await engine.quit();
  },

  async "both kinds of quit end an endless search, with its answer"(start) {
    for (const command of ["go infinite", "go depth 100\nquit\ngo depth 100"]) {
      const lines = await transcript(start, command);
      expect(lines.filter((line) => /^bestmove \d/.test(line)).length === 1, lines);
    }
    expect((await transcript(start, "")).length === 0, "it spoke first");
  },

  async "the book is inside, but none can be read from a file"(start) {
    const book = await transcript(start, "setoption name OwnBook value true\ngo depth 3");
    expect(book[0] === "info string book move" && hasAnswer(book), book);
    const refusal = await transcript(start, "setoption name BookFile value a.book");
    expect(/^info string error.*a\.book.*not supported/.test(refusal[0]), refusal);
  },

  async "what WebAssembly lacks is refused, and the engine goes on"(start) {
    const options = ["Threads value 2", "Hash value 8000", "EvalFile value a.net", "EndgamePath value db"];
    const lines = await transcript(start, `${options.map((text) => `setoption name ${text}\n`).join("")}go depth 3`);
    const causes = [/Threads takes/, /cannot reserve 8000 MB/, /a\.net.*not supported/, /db.*not supported/];
    expect(
      causes.every((cause, index) => lines[index].startsWith("info string error") && cause.test(lines[index])),
      lines,
    );
    expect(/^bestmove \d/.test(lines.at(-1)), lines);
  },
};
