"""The form in which games are handed to the engine."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tetrisbatch._errors import InputError
from tetrisbatch._input.sources import Block

if TYPE_CHECKING:
    from tetrisbatch._input.tables.columns import Keys


class TableRows(NamedTuple):
    """What a table's lines have beside their moves."""

    left_out: Sequence[int] = ()  # These rows start no game. Their moves are blank.
    kept: Any = None  # With `--keep`, this is a `pyarrow.RecordBatch` of those columns.
    keys: "Keys | None" = None  # Only JSON records have them.


class Lines(NamedTuple):
    """A block of plain text, taken apart. Its first and last lines may go on in other blocks.

    Row 0 is the first line that the block touches.
    """

    moves: Block  # It has every LF of the block, so a line without moves still has its row.
    names: bytes = b""  # With `--id`, these are the rows' names as written, joined by LFs.
    errors: Mapping[int, InputError] = {}  # These rows are bad, whatever their moves are.
    table: TableRows | None = None  # With `--moves` it is there, and the lines are whole.
