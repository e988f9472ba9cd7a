"""Plays the engine against itself through pydraughts, which judges every move and result.

Usage: pydraughts_games.py ENGINE
"""

import logging
import sys
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor

from draughts import Board, Move
from draughts.engine import HubEngine, Limit, PlayResult

# The position, the limit, and the first move in Hub's notation where only one is right.
GAMES = [
    ("startpos", Limit(time=0.5, inc=0.02), None),
    ("startpos", Limit(nodes=3000), None),
    ("B:W6,14,22,K32:B1,K12", Limit(depth=8), "1x26x6x14x22"),
    ("B:W6,7,14,15,29:BK2", Limit(movetime=0.02), "2x2x6x7x14x15"),
    ("W:W32,K21:B11,19,27,K1", Limit(time=0.01, inc=0.1), "32x7x11x19x27"),
    ("B:W10,11,18,19,26,27,K13:BK6,K7,1,K30", Limit(depth=6), None),
]

seen: Counter[str] = Counter()


class FailOnWarning(logging.Handler):
    """pydraughts only logs a line that it does not expect, such as an error."""

    def emit(self, record: logging.LogRecord) -> None:
        raise AssertionError(record.getMessage())


class Player:
    def __init__(self, path: str, level: int) -> None:
        self.engine = HubEngine(path)
        assert self.engine.id["name"] == "Crownhead" and "hash" in self.engine.options
        self.engine.configure({"hash": 8, "level": level})
        self.engine.init()
        self.thread = ThreadPoolExecutor(1)
        self.pondering: tuple[str, Future[PlayResult]] | None = None

    def move(self, board: Board, limit: Limit) -> PlayResult:
        result = self.end_pondering(board.move_stack[-1].hub_move) if self.pondering else None
        result = result or self.engine.play(board, limit, ponder=False)
        assert {"depth", "score", "nodes", "time", "pv"} <= result.info.keys(), result.info
        return result

    def ponder(self, board: Board, reply: Move, limit: Limit) -> None:
        board = board.copy()
        board.push(reply)
        if board.is_over():
            return
        search = self.thread.submit(self.engine.play, board, limit, ponder=True)
        # pydraughts has no public way to tell that the search has been sent.
        while self.engine._last_sent != "go ponder" and not search.done():
            time.sleep(0.001)
        self.pondering = (reply.hub_move, search)

    def end_pondering(self, played: str | None) -> PlayResult | None:
        """Returns the result of the search if it was for the move that was played."""
        assert self.pondering
        (expected, search), self.pondering = self.pondering, None
        assert not search.done(), f"an answer came while pondering: {search.result().move.hub_move}"
        is_hit = played == expected
        seen["ponder hits" if is_hit else "ponder misses"] += 1
        (self.engine.ponderhit if is_hit else self.engine.stop)()
        result = search.result()
        return result if is_hit else None

    def quit(self) -> None:
        if self.pondering:
            self.end_pondering(None)
        self.engine.ping()
        self.engine.quit()
        output, _ = self.engine.p.communicate()
        assert (output, self.engine.p.returncode) == ("", 0)


def squares(hub_move: str) -> tuple[list[int], list[int]]:
    numbers = [int(number) for number in hub_move.replace("-", "x").split("x")]
    return numbers[:2], sorted(numbers[2:])


def play(path: str, fen: str, limit: Limit, first_move: str | None) -> None:
    board = Board("english", fen)
    # Unequal players, so that games are short and some expected replies are wrong.
    players = [Player(path, level) for level in (10, 4)]
    try:
        while not board.is_over():
            player = players[len(board.move_stack) % 2]
            result = player.move(board, limit)
            assert squares(result.move.hub_move) in [squares(move.hub_move) for move in board.legal_moves()]
            seen["multiple jumps"] += len(result.move.captures) > 1
            board.push(result.move)
            if result.ponder and not board.is_over():
                player.ponder(board, result.ponder, limit)
        for player in players:
            player.quit()
    finally:
        for player in players:
            if player.engine.p.poll() is None:
                player.engine.kill_process()
    assert first_move is None or squares(board.move_stack[0].hub_move) == squares(first_move)
    print(f"{fen}: {len(board.move_stack)} plies, {'won' if board.winner() else 'drawn'}", flush=True)


def main() -> None:
    logging.getLogger("pydraughts").addHandler(FailOnWarning(logging.WARNING))
    for game in GAMES:
        play(sys.argv[1], *game)
    print(", ".join(f"{count} {name}" for name, count in sorted(seen.items())))
    assert seen["ponder hits"] and seen["ponder misses"] and seen["multiple jumps"]


if __name__ == "__main__":
    main()
