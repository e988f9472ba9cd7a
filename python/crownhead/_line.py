"""What a search reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

#: Beyond this many hundredths of a man, a score is a proven result.
PROVEN_CP = 7000


class Chances(NamedTuple):
    """For the side to move, in thousandths. Only a proven result has 1000."""

    win: int
    draw: int
    loss: int


@dataclass(frozen=True)
class Line:
    """A move, its score for the side to move, and the play that is expected to follow."""

    moves: list[str]
    #: Hundredths of a man; None for a mate.
    cp: int | None
    #: Moves to a forced end, negative if the side to move loses; None if none is in sight.
    mate: int | None
    #: Whether the result is known, and no opinion.
    proven: bool
    #: Whether the true score is at least or at most this; None if it is exact.
    bound: Literal["lower", "upper"] | None
    chances: Chances | None
    depth: int
    nodes: int


def parse_info(text: str) -> tuple[int, Line] | None:
    """The rank and the line of an `info` answer that has them."""
    head, _, moves = text.partition(" pv ")
    words = head.split()
    if words[:1] != ["info"] or "string" in words or "score" not in words or not moves:
        return None

    def number(name: str, place: int = 1) -> int | None:
        return int(words[words.index(name) + place]) if name in words else None

    cp, mate = number("cp"), number("mate")
    chances = Chances(*(number("wdl", place) or 0 for place in (1, 2, 3))) if "wdl" in words else None
    bound: Literal["lower", "upper"] | None = None
    if "lowerbound" in words or "upperbound" in words:
        bound = "lower" if "lowerbound" in words else "upper"
    is_decided = mate is not None or abs(cp or 0) > PROVEN_CP
    is_doubted = bound == ("upper" if (mate or cp or 0) > 0 else "lower")
    proven = (is_decided and not is_doubted) or chances == (0, 1000, 0)
    line = Line(moves.split(), cp, mate, proven, bound, chances, number("depth") or 0, number("nodes") or 0)
    return number("multipv") or 1, line
