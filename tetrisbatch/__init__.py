"""Replay files of simplified Tetris games, and get each game's final height.

The game is defined in `reference.py`. The sister puzzles are in `tetrisbatch.fillit` and
`tetrisbatch.goban`. Names that start with an underscore are private.
"""

import importlib as _importlib
import typing as _typing

__version__ = "1.2.0"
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
    "table",
]

# Each name is loaded on first use, so that a command pays only for what it needs.
_HOMES = {
    "Board": "_rules.board",
    "InputError": "_errors",
    "Movement": "_rules.board",
    "Placement": "_rules.movement",
    "Rules": "_rules.rules",
    "height": "_api",
    "heights": "_api",
    "replay": "_api",
    "table": "_api",
}

if _typing.TYPE_CHECKING:
    from tetrisbatch import fillit, goban
    from tetrisbatch._api import height, heights, replay, table
    from tetrisbatch._errors import InputError
    from tetrisbatch._rules.board import Board, Movement
    from tetrisbatch._rules.movement import Placement
    from tetrisbatch._rules.rules import Rules
else:

    def __getattr__(name: str) -> object:
        if name in ("fillit", "goban"):
            return _importlib.import_module(f"tetrisbatch.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'tetrisbatch' has no attribute {name!r}")
        globals()[name] = getattr(_importlib.import_module(f"tetrisbatch.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
