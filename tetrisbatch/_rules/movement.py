"""Calls a movement. It is a user's code, so nothing that it does is taken on trust."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from tetrisbatch._errors import InputError, Mistake, describe


class Placement(NamedTuple):
    """Where a piece is. The fields are the arguments of `Board.fits` and `Board.place`."""

    piece: str
    column: int
    row: int
    turns: int = 0


class Suffix(NamedTuple):
    """The part of a move that asks for a movement, such as the `s2` of `Q6s2`."""

    letter: str
    number: int

    def __str__(self) -> str:
        return f"{self.letter}{self.number}"


# This is the public type `Movement`, with Any in place of `Board`, whose module imports this one.
Function = Callable[[Any, Placement, int], Placement]


class Well(Protocol):
    """What this module asks of a `Board`."""

    @property
    def height(self) -> int: ...

    def fits(self, piece: str, column: int, row: int, turns: int) -> bool: ...


def apply(movement: Function, suffix: Suffix, board: Well, placement: Placement) -> Placement:
    """Return where a movement puts a piece. Raises InputError if it fails or breaks the rules."""
    try:
        return checked(movement(board, placement, suffix.number), board)
    except (Exception, SystemExit) as error:
        raise failure(suffix, error) from error


def failure(suffix: Suffix, error: BaseException) -> InputError:
    """Word a movement's error. The engine calls movements itself, and uses this and `checked`."""
    cause = f"movement {suffix} failed: {describe(error)}"
    return InputError(cause, mistake=Mistake.FAILED_MOVEMENT)


def checked(result: object, board: Well) -> Placement:
    """Return a movement's result with plain integers. Raises an error if it breaks the rules."""
    if not isinstance(result, Placement):
        raise InputError(f"it returned {type(result).__name__}, not a Placement")
    numbers = map(operator.index, result[1:])  # This takes the integers of NumPy, but no float.
    placement = Placement(result.piece, *numbers)
    if not board.fits(*placement):
        raise InputError(f"it returned {placement}, which does not fit")
    if placement.row > board.height:
        raise InputError(f"it returned {placement}, which hangs above the stack")
    return placement
