"""Replay files of simplified Tetris games, and get each game's final height.

The game is defined in `reference.py`. The sister puzzles are in `tetrisbatch.fillit` and
`tetrisbatch.goban`. Names that start with an underscore are private.
"""

import importlib as _importlib
import typing as _typing

from tetrisbatch._errors import InputError
from tetrisbatch._rules.board import Board, Movement
from tetrisbatch._rules.movement import Placement
from tetrisbatch._rules.rules import Rules

__version__ = "1.1.0"
__all__ = [
    "Board",
    "InputError",
    "Movement",
    "Placement",
    "Rules",
    "fillit",
    "goban",
    "height",
    "heights",
    "replay",
]

if _typing.TYPE_CHECKING:
    from tetrisbatch import fillit, goban
    from tetrisbatch._api import height, heights, replay
else:

    def __getattr__(name: str) -> object:
        """Load the rest on first use, so that each command pays only for its own part."""
        if name not in __all__:
            raise AttributeError(f"module 'tetrisbatch' has no attribute {name!r}")
        if name in ("fillit", "goban"):
            return _importlib.import_module(f"tetrisbatch.{name}")
        globals()[name] = getattr(_importlib.import_module("tetrisbatch._api"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
