"""Replay files of simplified Tetris games, and get each game's final height."""

from tetrisbatch._errors import InputError
from tetrisbatch._rules.board import Board
from tetrisbatch._rules.rules import Rules

__version__ = "1.0.0"
__all__ = ["Board", "InputError", "Rules"]
