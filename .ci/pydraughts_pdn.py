"""Has pydraughts read the PDN that analyse, games, solve, match and play write, and replay every move of it.

Usage: pydraughts_pdn.py ENGINE
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from draughts import Board, Move
from draughts.PDN import PDNReader

# Notes that could pass for moves or results, captures of every kind, and set-ups with either side to move.
GAMES = """
A title (with 1-0 in it
[GameType "English"]
1. 11-15 {won 1-0 :)} 23-19 (22-18 {a (note)} 15x22) 2. 8-11! $7 22-17 {[%clk 0:01:00]} 9-14 25-22 11-16 24-20
16x23 27x11 7x16 20x11 3-7 28-24 7x16 24-20 16-19 29-25 4-8 22-18 14x23 17-14 10x17 21x14 2-0
[FEN "B:W22,28,29,32:B1,4,5,10."] 5-9 28-24 10-15 22-18 15x22 1-0
[FEN "W:W22,28,29,32:B1,4,9,10"] 28-24 10-15 22-18 15x22 *
[FEN "B:W6,7,14,15,29:B2"] 2x11x18 29-25 *
[FEN "B:W14,15,23,29:B10"] 10x19x26 29-25 *
[Variant "American/English"] 1. e3-d4 f6-g5 2. f2-e3 g7-f6 *
"""
PROBLEMS = "W:WK23,K27:B12,K28\nB:WK2:BK1,K14\nB:WK32,28:BK1,5\n"
OPENINGS = "11-15 23-19\nB:W18,21,22,30,K32:B1,5,9,10,K11\nW:W18,21,22,30,K32:B1,5,9,10,K11\n"


def run(*command: str, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def pieces(fen: str) -> set[str]:
    turn, *lists = fen.split(":")
    return {turn} | {side[0] + piece for side in lists for piece in side[1:].split(",") if piece}


def check(engine: str, name: str, pdn: str) -> None:
    ours = [json.loads(line) for line in run(engine, "analyse", "-", "--check", "--json", text=pdn).splitlines()]
    theirs = PDNReader(pdn_text=pdn).games
    assert len(theirs) == len(ours) > 0, pdn
    for game, expected in zip(theirs, ours, strict=True):
        # After a FEN with Black to move pydraughts lists the first move twice, even in the files that it writes.
        moves = game.moves[1:] if game.tags.get("FEN", "").startswith("B") else game.moves
        assert game.variant == "english" and len(moves) == expected["plies"] > 0, (moves, pdn)
        assert game.tags.get("Result", "*") == expected["result"]
        board = Board("english", game.tags.get("FEN", "startpos"))
        for move in moves:
            board.push(Move(board, pdn_move=move))
        assert pieces(board.fen) == pieces(expected["fen"]), (board.fen, expected)
    print(f"{name}: {len(ours)} games, {sum(game['plies'] for game in ours)} plies", flush=True)


def main() -> None:
    engine = sys.argv[1]
    check(engine, "analyse --check", run(engine, "analyse", "-", "--check", "--pdn", "-", text=GAMES))
    check(engine, "analyse", run(engine, "analyse", "-", "--depth", "6", "--pdn", "-", text=GAMES + PROBLEMS))
    check(engine, "games", run(engine, "games", "-", "--pdn", "-", text=GAMES))
    check(engine, "solve", run(engine, "solve", "-", "--pdn", "-", text=PROBLEMS))
    with TemporaryDirectory() as name:
        folder = Path(name)
        openings, games = folder / "openings.txt", folder / "match.pdn"
        openings.write_text(OPENINGS)
        flags = ["--games", "6", "--nodes", "300", "--openings", str(openings), "--pdn", str(games)]
        run(engine, "match", engine, engine, *flags)
        check(engine, "match", games.read_text())
        for index, start in enumerate([[], ["--fen", "B:W21-32:B1-3,5-12"]]):
            saved = folder / f"play-{index}.pdn"
            run(engine, "play", "--level", "1", *start, text=f"11-15\nsave {saved}\n")
            check(engine, "play", saved.read_text())


if __name__ == "__main__":
    main()
