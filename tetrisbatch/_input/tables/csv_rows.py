"""Reads the rows of CSV, under a header that is known.

A line is a row. Only a line with an odd number of quotes may go on, up to the next such line, and
it does so only if all of that is one sound row. So an unclosed quote spoils its own line alone, and
whether a row goes on past some place can be told from the text around that place.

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
_LARGEST_BLOCK = 2**31 - 1

# The limit is the whole program's, as no reader has its own. By default it refuses a long game.
csv.field_size_limit(max(csv.field_size_limit(), _LARGEST_BLOCK))


class CsvReader(NamedTuple):
    columns: Columns
    header: tuple[str, ...]
    delimiter: str

    @property
    def block_size(self) -> int:
        return 1 << 20  # Each call of pyarrow costs half a millisecond.

    @property
    def reach(self) -> int:
        return 2 * LONGEST_MULTILINE_ROW  # As it is stored, a line end may take two bytes.

    def read(self, text: bytes) -> Lines:
        """Return the games of some whole rows."""
        return self._read_at_once(text) or self._read_row_by_row(text)

    def end_of_rows(self, text: bytes) -> int:
        """Return how much of some whole lines is sure to be whole rows, whatever follows."""
        odd = odd_lines(text)
        if not odd or len(text) - odd[-1].start > LONGEST_MULTILINE_ROW:
            return len(text)
        is_closed = any(last == odd[-1] for _, last in self._multiline_rows(text, odd))
        return len(text) if is_closed else odd[-1].start

    def lines_left_of_row(self, before: bytes, after: bytes) -> int:
        """Return how many lines of `after` may belong to a row that starts in `before`."""
        starts = odd_lines(before)
        ends = odd_lines(after) if starts else []
        if ends and self._is_one_row(before[starts[-1].start :] + after[: ends[0].end]):
            return ends[0].row + 1
        return 0

    def _read_at_once(self, text: bytes) -> Lines | None:
        """Return None unless each line is a sound row, with something in its cell of moves."""
        if odd_lines(text):
            return None
        places = [str(place) for place in range(len(self.header))]
        wanted = {name: places[self.header.index(name)] for name in self.columns.names}
        types = {wanted[self.columns.moves]: pa.large_binary()}
        types |= {wanted[name]: pa.string() for name in self.columns.keep}
        # One more row follows the text. A quote that its last line leaves open swallows that.
        padded = text + self.delimiter.join(places).encode() + b"\n"
        block_size = min(len(padded) + 1, _LARGEST_BLOCK)
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(padded),
                pyarrow.csv.ReadOptions(
                    column_names=places, use_threads=False, block_size=block_size
                ),
                pyarrow.csv.ParseOptions(delimiter=self.delimiter, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=types, include_columns=list(types)),
            )
        except pa.ArrowInvalid:
            return None
        if table.num_rows != count_lines([padded]):
            return None
        rows = table.combine_chunks().to_batches()[0][:-1]
        games = rows[wanted[self.columns.moves]]
        if not pc.min(pc.binary_length(games)).as_py():
            return None
        kept = self._kept([rows[wanted[name]] for name in self.columns.keep])
        return lines_of_column(games)._replace(table=TableRows(kept=kept))

    def _read_row_by_row(self, text: bytes) -> Lines:
        texts = text.split(b"\n")[:-1]
        for first, last in self._multiline_rows(text, odd_lines(text)):
            texts[first.row] = text[first.start : last.end]
            for row in range(first.row + 1, last.row + 1):
                texts[row] = b""
        rows = [self._cells(each) for each in texts]

        def column(name: str) -> list[bytes | None]:
            place = self.header.index(name)
            return [cells[place] if isinstance(cells, list) else None for cells in rows]

        games = (
            cells if isinstance(cells, InputError) else game or b""
            for cells, game in zip(rows, column(self.columns.moves), strict=True)
        )
        kept = [
            string_array([cell and decoded(cell).encode() for cell in column(name)])
            for name in self.columns.keep
        ]
        left_out = [row for row, cells in enumerate(rows) if cells is None]
        return lines_of_cells(games)._replace(table=TableRows(left_out, self._kept(kept)))

    def _cells(self, row: bytes) -> list[bytes] | InputError | None:
        """Return a row's cells, or what is wrong with it, or None if it is empty."""
        cells = cells_of(row, self.delimiter)
        if cells is None:
            return bad_row("a quote is not closed")
        if not any(cells):
            return None
        if self._fits_header(cells):
            return cells
        if not any(map(bytes.strip, cells)):
            return None
        counted = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
        return bad_row(f"this row has {counted}, and the header has {len(self.header)}")

    def _fits_header(self, cells: list[bytes]) -> bool:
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
