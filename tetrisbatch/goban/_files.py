"""Opens a saved board, and hands it to the reader for its form."""

import os
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import chain

from tetrisbatch._errors import InputError
from tetrisbatch._input.reading import join_up_to, read_text
from tetrisbatch._input.sources import input_name
from tetrisbatch.goban._board import Goban
from tetrisbatch.goban._drawing import read_drawing, split_head
from tetrisbatch.goban._replay import replay
from tetrisbatch.goban._sgf import GAME_START, MAX_CHARACTERS, Game, read_games

# A record opens with "(". So may a diagram, if its first point is in brackets, as in "(X)".
_OPENS_AS_SGF = re.compile(r"\s*\((?![#XxoO.]\))")
_PICK = "pick a game with --game N, or game=N in Python"


def load(path: str | os.PathLike[str], move: int | None = None, game: int | None = None) -> Goban:
    """Read a drawing, or replay an SGF record: all of it, or its first `move` moves.

    `game` picks from a file of several, counting from 1.
    Raises InputError for a bad file, and OSError for one that cannot be read.
    """
    return read_location(os.fsdecode(path), move, game, is_path=True)


def read_location(
    location: str, move: int | None, game: int | None, *, is_path: bool = False
) -> Goban:
    """Do as `load` does, but unless `is_path`, the location may also be - or a URL."""
    if move is not None and move < 0:
        raise ValueError(f"move must be 0 or more, not {move}")
    if game is not None and game < 1:
        raise ValueError(f"game must be 1 or more, not {game}")
    try:
        with closing(read_text(location, is_path=is_path)) as blocks:
            return _read(blocks, move, game)
    except InputError as error:
        name = location if is_path else input_name(location)
        raise error.at(name) from None


def _read(blocks: Iterator[str], move: int | None, game: int | None) -> Goban:
    head, rest = split_head(blocks)
    if _is_record(head):
        games = read_games(join_up_to(chain([head], rest or ()), MAX_CHARACTERS))
        goban, _ = replay(_only(games) if game is None else _pick(games, game), move)
        return goban
    if move is not None or game is not None:
        lacks = "games to pick from" if move is None else "moves to stop at"
        raise InputError(f"this is a drawing, not an SGF record: it has no {lacks}")
    grid = read_drawing(head, rest)
    if not grid.height:
        raise InputError("there is no board here: expected rows of #, o and . or an SGF record")
    return Goban._from_grid(grid)


def _is_record(head: str) -> bool:
    if _OPENS_AS_SGF.match(head):
        return True
    return "(" in head and GAME_START.search(head) is not None  # Prose may come before a game.


def _only(games: Iterator[Game]) -> Game:
    """Return a file's one game. Raises InputError if another follows a sound one."""
    first = next(games)  # `read_games` raises an error for a file with none.
    if isinstance(first, InputError):  # A broken game is its error, which `replay` will raise.
        return first
    second = next(games, None)
    if second is None:
        return first
    if isinstance(second, InputError):  # It may be the rest of a game that a stray ) has ended.
        raise InputError(f"game 2: {second.cause}; {_PICK}", None, second.line, second.column)
    raise InputError(f"a second game starts here: {_PICK}", None, second.line, second.column)


def _pick(games: Iterator[Game], wanted: int) -> Game:
    for number, game in enumerate(games, 1):
        if number == wanted:
            return game
    raise InputError(f"there is no game {wanted}: the file ends with game {number}")
