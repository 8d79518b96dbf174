"""Replay files of simplified Tetris games, and get each game's final height.

The sister puzzles are in `tetrisbatch.fillit` and `tetrisbatch.goban`. Names that start with an
underscore are private.
"""

from tetrisbatch._api import height, heights
from tetrisbatch._errors import InputError
from tetrisbatch._rules.board import Board
from tetrisbatch._rules.rules import Rules

__version__ = "1.0.0"
__all__ = ["Board", "InputError", "Rules", "fillit", "goban", "height", "heights"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tetrisbatch import fillit, goban
else:

    def __getattr__(name: str) -> object:
        if name not in ("fillit", "goban"):
            raise AttributeError(f"module 'tetrisbatch' has no attribute {name!r}")
        from importlib import import_module

        return import_module(f"tetrisbatch.{name}")


del TYPE_CHECKING
