// What `open` must do in Node and in a browser alike. Each takes an open engine, and throws if it does not hold.

const WIN_IN_FOUR = "B:WK2:BK1,K14";

function same(found, expected) {
  const [one, other] = [found, expected].map((value) => JSON.stringify(value));
  if (one !== other) throw new Error(`${one} is not ${other}`);
}

async function refused(promise, cause) {
  const message = await promise.then(() => "accepted", String);
  if (!cause.test(message)) throw new Error(`${message} lacks ${cause}`);
}

export const calls = {
  async "a game asks the engine for the rules"(engine) {
    const game = await engine.game("B:W14,23:B9");
    same([game.legalMoves, game.turn, game.result], [["9x18x27"], "black", null]);
    await refused(game.push("9-13"), /you must capture/);
    await game.push("9x27");
    same([game.moves, game.fen, game.result, await engine.analyse(game)], [["9x18x27"], "W:W:B27", "black", []]);
    await refused(engine.play(game), /over/);
    same([await game.pop(), game.result], ["9x18x27", null]);
  },

  async "text never becomes a command"(engine) {
    const game = await engine.game();
    for (const text of ["11-15\nquit", "11-15\rquit", "11-15 22-18", "moves", ""]) {
      await refused(game.push(text), /Error/);
      await refused(engine.game(`B:W21:B1 moves ${text}`), /Error/);
      await refused(engine.configure({ Eval: text }), /Error/);
      await refused(engine.play(game, { depth: text }), /TypeError/);
    }
    await refused(engine.play(game, { moveTime: 5 }), /no setting called moveTime/);
    await refused(engine.play({}), /not a game/);
    same(await engine.play(await engine.game(WIN_IN_FOUR), { depth: 3 }), "14-18");
  },

  async "calls that overlap wait their turn"(engine) {
    const [game, other] = await Promise.all([engine.game(), engine.game(WIN_IN_FOUR)]);
    const all = [game.push("11-15"), game.push("11-15"), game.push("22-18"), engine.play(game, { depth: 9 })];
    const settled = await Promise.allSettled([...all, engine.play(other, { depth: 3 })]);
    same(
      settled.map(({ status, value }) => value ?? status),
      ["fulfilled", "rejected", "fulfilled", "15x22", "14-18"],
    );
  },

  async "a signal stops a search, which gives what it has found"(engine) {
    const [game, stopper] = [await engine.game(), new AbortController()];
    const onLines = (lines) => lines[0].depth >= 6 && stopper.abort();
    const lines = await engine.analyse(game, { lines: 2, signal: stopper.signal, onLines });
    same([lines.length, lines[0].depth >= 6, lines[0].proven], [2, true, false]);
    same(game.legalMoves.includes(await engine.play(game, { depth: 99, signal: stopper.signal })), true);
    const throwing = () => JSON.parse("{");
    await refused(engine.analyse(game, { depth: 99, onLines: throwing }), /SyntaxError/);
    same((await engine.analyse(game, { depth: 7 }))[0].depth, 7);
  },

  async "lines and the solver say what is proven"(engine) {
    const [mate] = await engine.analyse(await engine.game(WIN_IN_FOUR), { depth: 2 });
    same([mate.cp, mate.mate, mate.proven, mate.chances.win], [null, 4, true, 1000]);
    const [draw, loss] = await engine.analyse(await engine.game("B:WK12,28,29:BK7,K26"), { depth: 2, lines: 2 });
    same([draw.moves[0], draw.cp, draw.proven, loss.proven], ["7-11", 0, true, true]);
    same((await engine.solve(await engine.game("W:W13,K15,K29:B1,18,22"), { nodes: 100_000 })).value, "win");
    same((await engine.solve(await engine.game(), { signal: AbortSignal.timeout(200) })).value, null);
  },

  async "a bot varies unless it has a seed, and a hint is at full strength"(engine) {
    await engine.configure({ Level: 1 });
    const openings = async (settings) => {
      const games = await Promise.all([1, 2, 3, 4].map(() => engine.game(undefined, settings)));
      for (const game of games) while (game.moves.length < 8) await game.push(await engine.play(game, { level: 2 }));
      return new Set(games.map((game) => `${game.moves}`)).size;
    };
    same([(await openings({})) > 1, await openings({ seed: 0 })], [true, 1]);
    same((await engine.analyse(await engine.game(), { depth: 12 }))[0].depth, 12);
  },

  async "quit lets the calls finish, and stops an endless one"(engine) {
    const game = await engine.game();
    const pending = [
      engine.analyse(game, { depth: 12 }),
      engine.analyse(game, { signal: new AbortController().signal }),
    ];
    await engine.quit();
    same((await Promise.all(pending))[0][0].depth, 12);
    await refused(game.push("11-15"), /has quit/);
  },
};

export async function check(open, name) {
  const engine = await open({ Hash: 2 });
  await calls[name](engine).finally(() => engine.quit());
}
