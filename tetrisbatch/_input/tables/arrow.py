"""Turns an Arrow column into lines, without a Python object for each game.

Arrays are made from buffers here, as `pyarrow.array` and `pyarrow.scalar` import pandas where that
is installed, which takes 50 MB.
"""

from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tetrisbatch._input.decoding import CTRL_Z
from tetrisbatch._input.line_ends import count_lines
from tetrisbatch._input.lines import Lines
from tetrisbatch._input.tables.cells import (
    AsLine,
    game_in_cell,
    lines_of_cells,
    without_brackets,
    wrong_game,
    wrong_move,
)

_TEXT_TYPES = (
    *(pa.string(), pa.large_string(), pa.string_view()),
    *(pa.binary(), pa.large_binary(), pa.binary_view()),
    pa.null(),
)
_LIST_TYPES = (pa.ListType, pa.LargeListType, pa.FixedSizeListType)
_MOST_ROWS = 1 << 16


def string_array(texts: Sequence[bytes | None]) -> pa.Array:
    """Return UTF-8 texts as an array of strings, with a null for each None.

    Arrow keeps three buffers: a bit for each text that is not null, the offsets, and the bytes.
    """
    offsets = array("i", accumulate((len(text or b"") for text in texts), initial=0))
    data = b"".join(filter(None, texts))
    has_text = pa.py_buffer(bytes(text is not None for text in texts))
    # The cast packs those bytes into bits, which are the second buffer of its result.
    validity = pa.Array.from_buffers(pa.uint8(), len(texts), [None, has_text]).cast(pa.bool_())
    buffers = [validity.buffers()[1], pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


_NOTHING, _COMMA, _LINE_FEED = string_array([b"", b",", b"\n"]).cast(pa.large_binary())


def holds_games(kind: pa.DataType) -> bool:
    """Say whether a column of this type has strings, or lists of them."""
    if isinstance(kind, _LIST_TYPES):
        kind = kind.value_type
    if isinstance(kind, pa.DictionaryType):
        kind = kind.value_type
    return kind in _TEXT_TYPES


def lines_of_column(column: pa.Array, as_line: AsLine = game_in_cell) -> Lines:
    """Return a line for each cell.

    If any cell has a line break or a Ctrl-Z, `as_line` decides what each one means, which is slow.
    """
    games = _as_binary(column)
    errors = {}
    if games.null_count:
        for row in pc.indices_nonzero(games.is_null()).to_pylist():
            is_list = isinstance(column.type, _LIST_TYPES) and column[row].is_valid
            errors[row] = wrong_move(None) if is_list else wrong_game(None)
        games = games.fill_null(_NOTHING)
    text = _joined_as_lines(games)
    if count_lines([text]) != len(games) or b"\r" in text or CTRL_Z in text:
        values = (errors.get(row, game) for row, game in enumerate(games.to_pylist()))
        return lines_of_cells(values, as_line)
    return Lines(without_brackets(text), errors=errors)


def _joined_as_lines(games: pa.Array) -> bytes:
    """Return all the games as one text, with an LF after each."""
    lines = pc.binary_join_element_wise(games, _NOTHING, _LINE_FEED)  # It is game + LF + nothing.
    # Arrow keeps these end to end already. Their buffer may go on past the last 64-bit offset.
    _, offsets, data = lines.buffers()
    end = memoryview(offsets).cast("q")[len(lines)]
    text: bytes = data[:end].to_pybytes()
    return text


def _as_binary(column: pa.Array) -> pa.Array:
    """Return the cells as bytes, with each list joined. A list with a null in it gives a null."""
    if isinstance(column.type, pa.DictionaryType):
        if column.type.value_type in (pa.string_view(), pa.binary_view()):  # These lack `take`.
            return _as_binary(column.dictionary).take(column.indices)
        column = column.dictionary_decode()
    if isinstance(column.type, _LIST_TYPES):
        # A slice has all the moves of the array that it is cut from, but its copy has only its own.
        lists = pa.concat_arrays([column]).cast(pa.large_list(column.type.value_field))
        moves = _as_binary(lists.values)
        lists = pa.LargeListArray.from_arrays(lists.offsets, moves, mask=lists.is_null())
        return pc.binary_join(lists, _COMMA)
    return column.cast(pa.large_binary())


class ArrowColumn(NamedTuple):
    """Games that a program holds in an Arrow array, one game a cell."""

    cells: Any  # It is a `pyarrow.ChunkedArray`.
    as_line: AsLine

    def batches(self, skip: int, size: int) -> Iterator[Lines]:
        """Yield the games after the first `skip`, in batches of about `size` bytes.

        A batch's rows are guessed from the one before. They start at one and grow at most
        fourfold, as a few short games may be followed by long ones.
        """
        rows = 1
        for piece in self.cells.slice(min(skip, len(self.cells))).chunks:
            while len(piece):
                batch, piece = piece[:rows], piece[rows:]
                lines = lines_of_column(batch, self.as_line)
                yield lines
                rows_that_fit = len(batch) * size // len(lines.moves)
                rows = max(1, min(rows_that_fit, 4 * rows, _MOST_ROWS))
