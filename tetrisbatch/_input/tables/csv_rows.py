"""Reads the rows of CSV, under a header that is known.

A line is a row. Only a line with an odd number of quotes may go on, up to the next such line, and
it does so only if all of that is one *sound* row: well quoted, and as wide as the header. So an
unclosed quote spoils its own line alone, and whether a row goes on past some place can be told from
the text around that place.

pyarrow is fast, but loses rows after a bad quote. So it reads a text only if that proves to be a
row on each line, and Python's `csv` reads any other.
"""

import csv
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tetrisbatch._errors import InputError
from tetrisbatch._input.line_ends import count_lines
from tetrisbatch._input.lines import Lines, TableRows
from tetrisbatch._input.tables.arrow import lines_of_column, string_array
from tetrisbatch._input.tables.cells import bad_row, decoded, lines_of_cells
from tetrisbatch._input.tables.columns import Columns
from tetrisbatch._input.tables.csv_header import cells_of
from tetrisbatch._input.tables.odd_lines import OddLine, odd_lines

LONGEST_MULTILINE_ROW = 1 << 20  # A row with line breaks has at most so many bytes.
_LARGEST_BLOCK = 2**31 - 1  # Both parsers may hold a size in 32 bits.

# The limit is the whole program's, as no reader has its own. By default it refuses a long game.
csv.field_size_limit(max(csv.field_size_limit(), _LARGEST_BLOCK))

_Row = list[bytes] | InputError | None  # It is the cells, or what is wrong, or None if it is empty.


class CsvReader(NamedTuple):
    """The `kinds.TextReader` of CSV."""

    columns: Columns
    header: tuple[str, ...]
    delimiter: str

    @property
    def block_size(self) -> int:
        return 1 << 20  # Each call of pyarrow costs half a millisecond.

    @property
    def reach(self) -> int:
        return 2 * LONGEST_MULTILINE_ROW  # The limit counts LFs, but the file may have CRLFs.

    def read(self, text: bytes) -> Lines:
        """Return the games of some whole rows."""
        return self._read_at_once(text) or self._read_row_by_row(text)

    def end_of_rows(self, text: bytes) -> int:
        """Return how much of some whole lines is sure to be whole rows, whatever follows."""
        odd = odd_lines(text)  # Only the last of these may start a row that is still open.
        if not odd or len(text) - odd[-1].start > LONGEST_MULTILINE_ROW:
            return len(text)
        is_closed = any(last == odd[-1] for _, last in self._multiline_rows(text, odd))
        return len(text) if is_closed else odd[-1].start

    def lines_left_of_row(self, before: bytes, after: bytes) -> int:
        """Return how many lines of `after` may belong to a row that starts in `before`."""
        starts = odd_lines(before)
        ends = odd_lines(after) if starts else []
        if ends and self._is_one_row(before[starts[-1].start :] + after[: ends[0].end]):
            return ends[0].number + 1
        return 0

    def _read_at_once(self, text: bytes) -> Lines | None:
        """Return None unless each line is a sound row, with something in its cell of moves."""
        if odd_lines(text):
            return None
        # The header's names may repeat or be empty, so pyarrow knows the columns as "0", "1"...
        labels = [str(index) for index in range(len(self.header))]
        label_of = {name: labels[self.header.index(name)] for name in self.columns.names}
        types = {label_of[self.columns.moves]: pa.large_binary()}
        types |= {label_of[name]: pa.string() for name in self.columns.keep}
        # If the last line leaves a quote open, that swallows this row, and the count shows it.
        extra_row = self.delimiter.join(labels).encode() + b"\n"
        padded = text + extra_row
        block_size = min(len(padded) + 1, _LARGEST_BLOCK)
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(padded),
                pyarrow.csv.ReadOptions(
                    column_names=labels, use_threads=False, block_size=block_size
                ),
                pyarrow.csv.ParseOptions(delimiter=self.delimiter, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=types, include_columns=list(types)),
            )
        except pa.ArrowInvalid:
            return None
        if table.num_rows != count_lines([padded]):
            return None
        rows = table.combine_chunks().to_batches()[0][:-1]  # The extra row is dropped.
        games = rows[label_of[self.columns.moves]]
        shortest_game = pc.min(pc.binary_length(games)).as_py()
        if not shortest_game:  # All of that row may be empty, and then it must be left out.
            return None
        kept = self._kept([rows[label_of[name]] for name in self.columns.keep])
        return lines_of_column(games)._replace(table=TableRows(kept=kept))

    def _read_row_by_row(self, text: bytes) -> Lines:
        rows = [self._cells(row) for row in self._row_at_each_line(text)]
        moves_index = self.header.index(self.columns.moves)
        games: list[bytes | InputError] = []
        left_out = []
        for number, row in enumerate(rows):
            if row is None:
                games.append(b"")
                left_out.append(number)
            elif isinstance(row, InputError):
                games.append(row)
            else:
                games.append(row[moves_index])
        kept = self._kept([_column(rows, self.header.index(name)) for name in self.columns.keep])
        return lines_of_cells(games)._replace(table=TableRows(left_out, kept))

    def _row_at_each_line(self, text: bytes) -> list[bytes]:
        """Return the row that starts on each line. It is empty for the later lines of a row."""
        rows = text.split(b"\n")[:-1]
        for first, last in self._multiline_rows(text, odd_lines(text)):
            rows[first.number] = text[first.start : last.end]
            for number in range(first.number + 1, last.number + 1):
                rows[number] = b""
        return rows

    def _cells(self, row: bytes) -> _Row:
        cells = cells_of(row, self.delimiter)
        if cells is None:
            return bad_row("a quote is not closed")
        if not any(cells):
            return None
        if self._fits_header(cells):
            return cells
        if not any(map(bytes.strip, cells)):  # Mere spaces are not worth an error.
            return None
        counted = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
        return bad_row(f"this row has {counted}, and the header has {len(self.header)}")

    def _fits_header(self, cells: list[bytes]) -> bool:
        """Say whether there is a cell for each name, and any further cells are empty."""
        return len(cells) >= len(self.header) and not any(cells[len(self.header) :])

    def _multiline_rows(self, text: bytes, odd: list[OddLine]) -> Iterator[tuple[OddLine, OddLine]]:
        """Yield the first and the last line of each row that has line breaks."""
        first = None
        for line in odd:
            if first and self._is_one_row(text[first.start : line.end]):
                yield first, line
                first = None
            else:
                first = line

    def _is_one_row(self, lines: bytes) -> bool:
        if len(lines) > LONGEST_MULTILINE_ROW:
            return False
        cells = cells_of(lines, self.delimiter, strict=True)
        return cells is not None and self._fits_header(cells)

    def _kept(self, arrays: list[pa.Array]) -> pa.RecordBatch | None:
        return pa.RecordBatch.from_arrays(arrays, names=self.columns.keep) if arrays else None


def _column(rows: list[_Row], index: int) -> pa.Array:
    """Return one cell of each row as a string, with a null for a row that is bad or empty."""
    return string_array(
        [decoded(row[index]).encode() if isinstance(row, list) else None for row in rows]
    )
