"""The installed module, with its bundled program."""

import doctest
import gc
import os
import signal
import subprocess
import sys
import threading
import xml.etree.ElementTree as ET

import pytest

import crownhead

WIN_IN_FOUR = "B:WK2:BK1,K14"


@pytest.fixture
def engine():
    with crownhead.Engine(Hash=2) as engine:
        yield engine


def child_of(engine):
    return engine._session._process._child


def is_gone(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


def assert_in_step(engine):
    assert engine.play(engine.game(WIN_IN_FOUR), depth=3) == "14-18"


def test_the_modules_example():
    assert doctest.testmod(crownhead) == (0, 1)


def test_a_game_asks_the_engine_for_the_rules(engine):
    game = engine.game("B:W14,23:B9")
    assert (game.legal_moves, game.turn, game.result) == (["9x18x27"], "black", None)
    with pytest.raises(crownhead.Error, match="you must capture"):
        game.push("9-13")
    assert (game.moves, game.fen) == ([], "B:W14,23:B9")
    game.push("9x27")
    assert (game.moves, game.fen, game.result, engine.analyse(game)) == (["9x18x27"], "W:W:B27", "black", [])
    with pytest.raises(crownhead.Error, match="over"):
        engine.play(game)
    assert (game.pop(), game.result) == ("9x18x27", None)
    assert engine.game("B:WK32:BK1:H80").result == "draw"
    assert len(ET.fromstring(game._repr_svg_()).findall(".//{*}circle")) == 3


@pytest.mark.parametrize("text", ["11-15\nquit", "11-15\rgo", "11-15 22-18", "moves", "", "11-15\u2028quit", "\ud800"])
def test_text_never_becomes_a_command(engine, text):
    game, pid = engine.game(), child_of(engine).pid
    for refused in [game.push, lambda text: engine.game(f"B:W21:B1 moves {text}"), engine.game]:
        with pytest.raises(crownhead.Error):
            refused(text)
    with pytest.raises(crownhead.Error):
        engine.configure(Eval=text)
    with pytest.raises(TypeError):
        engine.play(game, depth=text)
    assert game.moves == []
    assert_in_step(engine)
    assert child_of(engine).pid == pid


def test_lines_say_how_far_they_can_be_trusted(engine):
    best, second = engine.analyse(engine.game(), depth=8, lines=2)
    assert (best.depth, best.mate, best.proven, best.bound, sum(best.chances)) == (8, None, False, None, 1000)
    assert best.cp >= second.cp
    assert best.moves[0] != second.moves[0]
    [mate] = engine.analyse(engine.game(WIN_IN_FOUR), depth=2)
    assert (mate.cp, mate.mate, mate.proven, len(mate.moves)) == (None, 4, True, 7)
    draw, *losses = engine.analyse(engine.game("B:WK12,28,29:BK7,K26"), depth=2, lines=99)
    assert (draw.moves[0], draw.cp, draw.proven, len(losses)) == ("7-11", 0, True, 7)
    assert all(loss.proven and loss.chances.loss == 1000 for loss in losses)


def test_solve(engine):
    assert engine.solve(engine.game("W:W13,K15,K29:B1,18,22"), nodes=100_000).value == "win"
    unsettled = engine.solve(engine.game(), nodes=1000)
    assert (unsettled.value, unsettled.line.proven) == (None, False)


def test_a_bot_varies_unless_it_has_a_seed_and_a_hint_is_at_full_strength():
    def opening(engine, **seed):
        game = engine.game(**seed)
        for _ in range(8):
            game.push(engine.play(game, level=2))
        return tuple(game.moves)

    with crownhead.Engine(Level=1, OwnBook=False) as weak, crownhead.Engine(Seed=7) as seeded:
        assert len({opening(weak) for _ in range(4)}) > 1
        assert len({opening(weak, seed=0) for _ in range(3)}) == len({opening(seeded) for _ in range(3)}) == 1
        assert weak.analyse(weak.game(), depth=12)[0].depth == 12


def test_leaving_an_analysis_stops_it(engine):
    game, pid = engine.game(), child_of(engine).pid
    for lines in engine.analysis(game, lines=3):
        if lines[0].depth == 4:
            break
    assert len(lines) == 3
    assert_in_step(engine)
    kept = engine.analysis(game)
    next(kept)
    game.push("11-15")
    assert list(kept) == []
    assert [lines[0].depth for lines in engine.analysis(game, depth=3)] == [1, 2, 3]
    assert child_of(engine).pid == pid


def test_an_interrupt_leaves_no_process_and_no_answer_behind(engine):
    game, pid = engine.game(), child_of(engine).pid
    engine.configure(ForcedCapture=False)
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        engine.analyse(game, depth=99)
    assert is_gone(pid)
    assert len(engine.game("B:W14:B9").legal_moves) == 2


def test_a_dead_engine_is_an_error_once(engine):
    game = engine.game()
    threading.Timer(0.2, child_of(engine).kill).start()
    with pytest.raises(crownhead.Error, match="has ended"):
        engine.play(game, depth=99)
    assert_in_step(engine)


def test_no_process_outlives_its_engine():
    engine = crownhead.Engine()
    pid = child_of(engine).pid
    del engine
    gc.collect()
    assert is_gone(pid)
    script = "import crownhead; e = crownhead.Engine(); a = e.analysis(e.game()); next(a)"
    script += "; print(e._session._process._child.pid); 1 / 0"
    assert is_gone(int(subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).stdout))
    with crownhead.Engine() as engine:
        game = engine.game()
    with pytest.raises(crownhead.Error, match="closed"):
        game.push("11-15")


def test_what_cannot_start_says_why():
    with pytest.raises(crownhead.Error, match="cannot start no-such-program"):
        crownhead.Engine("no-such-program")
    with pytest.raises(crownhead.Error, match="does not answer as an engine"):
        crownhead.Engine([sys.executable, "-c", "print('hello')"])
    with pytest.raises(crownhead.Error, match="unknown option 'Luck'"):
        crownhead.Engine(Luck=1)


def test_threads_take_turns(engine):
    moves = []
    games = [engine.game(fen) for fen in [WIN_IN_FOUR, "B:W14:B9"] * 10]
    threads = [threading.Thread(target=lambda g=g: moves.append((g.fen, engine.play(g, depth=3)))) for g in games]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(moves) == [("B:W14:B9", "9x18")] * 10 + [(WIN_IN_FOUR, "14-18")] * 10
