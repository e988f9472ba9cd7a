"""The engine, and the games that ask it for the rules."""

from __future__ import annotations

import contextlib
import operator
import os
import re
import secrets
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Union

from ._board import svg
from ._line import Line, parse_info
from ._process import Error, bundled_program
from ._session import Session, one_line

OptionValue = Union[bool, int, str, "os.PathLike[str]"]
Result = Literal["black", "white", "draw"]

RESULTS: dict[str, Result] = {"p1win": "black", "p2win": "white", "draw": "draw"}
VALUES: tuple[Literal["win", "draw", "loss"], ...] = ("win", "draw", "loss")
#: In milliseconds, for a search that is given no limit.
USUAL_TIME = 1000
USUAL_SOLVING_TIME = 10_000
FULL_STRENGTH = 10
#: The engine takes a seed of 0 for none.
SEEDS = 2**31 - 1


@dataclass(frozen=True)
class Solution:
    #: For the side to move; None if the solver could not settle it.
    value: Literal["win", "draw", "loss"] | None
    #: Its first move keeps that value. None if the side to move has no move.
    line: Line | None


class Engine:
    """The engine's program, in a process of its own. Use it in a `with` statement, or `close` it.

    `path` names another program than the bundled one, perhaps with its arguments. `options` are those of the protocol,
    such as `Threads=2` or `Move_Overhead=10`. Times are in milliseconds.
    """

    def __init__(self, path: str | os.PathLike[str] | Sequence[str] | None = None, **options: OptionValue) -> None:
        path = bundled_program() if path is None else path
        self._session = Session([os.fspath(path)] if isinstance(path, (str, os.PathLike)) else list(path))
        self._seed: int | None = None
        try:
            # Another program may lack the chances.
            if any("UCI_ShowWDL" in answer for answer in self._session.ask(["uci"], "uciok")):
                self.configure(UCI_ShowWDL=True)
            self.configure(**options)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the process, even during a search."""
        self._session.close()

    def configure(self, **options: OptionValue) -> None:
        """Sets options. After a refusal, that one and those after it are as they were."""
        for name, value in options.items():
            if not re.fullmatch(r"[\w -]+", name) or "value" in name.lower().split():
                raise Error(f"unknown option {name!r}")
            text = str(value).lower() if isinstance(value, int) else os.fspath(value)
            self._session.configure({name: one_line(name, text)})
            if name.lower() == "seed":
                self._seed = int(text)

    def game(self, fen: str | None = None, *, seed: int | None = None) -> Game:
        """A game from the start, or from `fen`. The lower levels play it alike for the same `seed` or `Seed` option."""
        if seed is not None:
            return Game(self._session, fen, 1 + operator.index(seed) % SEEDS)
        return Game(self._session, fen, 1 + secrets.randbelow(SEEDS) if self._seed is None else self._seed)

    def play(
        self,
        game: Game,
        *,
        level: int | None = None,
        movetime: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
    ) -> str:
        """A move for `game`, which is not played. `level` is from 1 to 10, for this move alone."""
        if not game.legal_moves:
            raise Error("the game is over")
        go = f"go{_limits(movetime, depth, nodes, USUAL_TIME)}{_limit('level', level)}"
        options = {"MultiPV": "1", "Seed": str(game._seed)}
        return self._session.ask([game._command(), go], "bestmove", options)[-1].split()[1]

    def analyse(
        self,
        game: Game,
        *,
        movetime: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        lines: int = 1,
    ) -> list[Line]:
        """The best `lines` at full strength, best first. There are fewer if there are fewer moves."""
        commands, count = self._request(game, _limits(movetime, depth, nodes, USUAL_TIME), lines)
        answers = self._session.ask(commands, "bestmove", {"MultiPV": str(count)}) if count else []
        return next(reversed(list(_groups(answers, count))), [])

    def analysis(
        self,
        game: Game,
        *,
        movetime: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        lines: int = 1,
    ) -> Generator[list[Line], None, None]:
        """As `analyse`, for each depth as it comes. Leaving the loop, or any other call, stops the search."""
        commands, count = self._request(game, _limits(movetime, depth, nodes, None), lines)
        if count:
            with contextlib.closing(self._session.search(commands, {"MultiPV": str(count)})) as answers:
                yield from _groups(answers, count)

    def solve(
        self, game: Game, *, movetime: float | None = None, depth: int | None = None, nodes: int | None = None
    ) -> Solution:
        """Tries to prove whether the position is won, drawn or lost."""
        if not game.legal_moves:
            return Solution("loss", None)
        go = f"go solve{_limits(movetime, depth, nodes, USUAL_SOLVING_TIME)}"
        answers = self._session.ask([game._command(), go], "bestmove", {"MultiPV": "1"})
        value = next((value for value in VALUES if f"info string proven {value}" in answers), None)
        return Solution(value, [lines[0] for lines in _groups(answers, 1)][-1])

    def _request(self, game: Game, limits: str, lines: int) -> tuple[list[str], int]:
        """The commands of an analysis, and the number of lines that it gives."""
        if operator.index(lines) < 1:
            raise Error(f"lines must be at least 1, not {lines}")
        level = _limit("level", FULL_STRENGTH) if "level" in self._session.options else ""
        # A search of named moves has no book and no contempt, and a forced move gets its time.
        go = f"go{limits}{level} searchmoves {' '.join(game.legal_moves)}"
        return [game._command(), go], min(lines, len(game.legal_moves))


class Game:
    """A position and the moves that led to it. `Engine.game` makes one. In a notebook it shows as a board."""

    def __init__(self, session: Session, fen: str | None, seed: int) -> None:
        if fen is not None and "moves" in one_line("a FEN", fen).lower():
            raise Error(f"bad FEN {fen!r}: push the moves one by one")
        self._session, self._seed = session, seed
        self._start = "startpos" if fen is None else f"fen {fen.strip()}"
        self._set_up(())

    @property
    def moves(self) -> list[str]:
        """Those that have been played."""
        return list(self._moves)

    @property
    def legal_moves(self) -> list[str]:
        return list(self._legal_moves)

    @property
    def fen(self) -> str:
        return self._fen

    @property
    def turn(self) -> Literal["black", "white"]:
        return "black" if self._fen.startswith("B") else "white"

    @property
    def result(self) -> Result | None:
        """None while the game goes on."""
        return self._result

    def push(self, move: str) -> None:
        """Plays a move such as `11-15` or `9x18x27`. An illegal one raises `Error`, and changes nothing."""
        move = one_line("a move", move)
        if len(move.split()) != 1 or not move[0].isdigit():
            raise Error(f"{move!r} is not one move, such as 11-15")
        fitting = [legal for legal in self._legal_moves if _ends(legal) == _ends(move)]
        self._set_up((*self._moves, move), (*self._moves, fitting[0] if len(fitting) == 1 else move))

    def pop(self) -> str:
        """Takes back the last move, and returns it."""
        if not self._moves:
            raise Error("no move has been played")
        last = self._moves[-1]
        self._set_up(self._moves[:-1])
        return last

    def __repr__(self) -> str:
        return f"<Game {self._fen}>"

    def _repr_svg_(self) -> str:
        return svg(self._fen, self._moves[-1] if self._moves else "")

    def _command(self, moves: tuple[str, ...] | None = None) -> str:
        return " ".join(("position", self._start, "moves", *(self._moves if moves is None else moves)))

    def _set_up(self, moves: tuple[str, ...], in_full: tuple[str, ...] | None = None) -> None:
        commands = [self._command(moves), "moves", "query fen", "query result", "isready"]
        legal, fen, result = (answer.split()[1:] for answer in self._session.ask(commands, "readyok")[-4:-1])
        self._moves: tuple[str, ...] = in_full or moves
        self._legal_moves, self._fen, self._result = tuple(legal), fen[0], RESULTS.get(result[0])


def _ends(move: str) -> list[str]:
    squares = re.findall(r"\d+", move)
    return squares[:1] + squares[-1:]


def _limit(name: str, number: int | None) -> str:
    return "" if number is None else f" {name} {operator.index(number)}"


def _limits(movetime: float | None, depth: int | None, nodes: int | None, usual_time: int | None) -> str:
    if movetime is not None and not 0 <= movetime < float("inf"):
        raise Error(f"movetime must be a number of milliseconds, not {movetime}")
    limits = _limit("movetime", None if movetime is None else round(movetime))
    return limits + _limit("depth", depth) + _limit("nodes", nodes) or _limit("movetime", usual_time)


def _groups(answers: Iterable[str], count: int) -> Iterator[list[Line]]:
    """Each whole set of `count` lines."""
    lines: list[Line] = []
    for rank, line in filter(None, map(parse_info, answers)):
        lines = [*lines[: rank - 1], line]
        if len(lines) == count:
            yield lines
