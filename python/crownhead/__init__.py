"""An English draughts (American checkers) engine.

>>> with Engine() as engine:
...     game = engine.game()
...     game.push("11-15")
...     game.push("22-18")
...     engine.play(game, movetime=100)
'15x22'
"""

from ._engine import Engine, Game, Solution
from ._line import Chances, Line
from ._process import Error

__all__ = ["Chances", "Engine", "Error", "Game", "Line", "Solution"]
