"""The form in which games are handed to the engine."""

from collections.abc import Mapping
from typing import NamedTuple

from tetrisbatch._errors import InputError
from tetrisbatch._input.sources import Block


class Lines(NamedTuple):
    """A block of plain text, taken apart. Its first and last lines may go on in other blocks.

    Row 0 is the first line that the block touches.
    """

    moves: Block  # It has every LF of the block, so a line without moves still has its row.
    names: bytes = b""  # With `--id`, these are the rows' names as written, joined by LFs.
    errors: Mapping[int, InputError] = {}  # These rows are bad, whatever their moves are.
