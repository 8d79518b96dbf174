# cython: boundscheck=False, wraparound=False
"""The CSV format."""

from functools import partial

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.tetrisbatch._engine.records import BAD, Records
from cython.cimports.tetrisbatch._engine.table import Index, Text
from cython.cimports.tetrisbatch._output.digits import LONGEST_NUMBER, TextSink, put
from cython.cimports.tetrisbatch._output.gaps import Gap, Gaps

from tetrisbatch._engine import RECORD_COLUMNS
from tetrisbatch._input.names import name_text
from tetrisbatch._output.cells import FORMULA_STARTS, kept_cells, text_cell
from tetrisbatch._output.columns import COLUMNS, Headings
from tetrisbatch._output.format import Format, LateNumbers, PlayedLines, text_writer
from tetrisbatch._output.gaps import GapFiller, SinkWithGaps

# The hot loop knows a column by its index in COLUMNS.
_FILE = cython.declare(cython.int, COLUMNS.index("file"))
_LINE = cython.declare(cython.int, COLUMNS.index("line"))
_ID = cython.declare(cython.int, COLUMNS.index("id"))
_FIRST_OF_RECORD = cython.declare(cython.int, COLUMNS.index(RECORD_COLUMNS[0]))
_ERROR = cython.declare(cython.int, COLUMNS.index("error"))

# Most names are copied as they are. One with such a byte is left to `text_cell`.
_IS_RISKY_FIRST = cython.declare(cython.uchar[256])
_IS_RISKY = cython.declare(cython.uchar[256])
for _byte in range(256):
    _IS_RISKY_FIRST[_byte] = _byte in f"{FORMULA_STARTS} ".encode()
    _IS_RISKY[_byte] = _byte < 32 or _byte in b'",;\x7f\xc2'  # The last starts the C1 controls.
_MOST_GROWTH = 5  # A name's byte becomes at most so many, as its escape and a guard.


def csv_format(headings: Headings) -> Format:
    header = b",".join(map(text_cell, headings.all)) + b"\n"
    writer = partial(text_writer, header=header)
    new_sink = partial(CsvSink, headings)
    late_numbers = LateNumbers(partial(SinkWithGaps, new_sink), GapFiller)
    return Format(new_sink, output_ratio=1, writer=writer, late_numbers=late_numbers)


@cython.final
@cython.cclass
class CsvSink(TextSink):
    columns: bytes  # Each byte is the index in COLUMNS of one of our columns to write.
    kept_count: Index
    gaps: Gaps  # If they are given, line numbers are left out of the text and listed there.

    def __init__(self, headings: Headings, gaps: Gaps | None = None) -> None:
        super().__init__()
        self.gaps = gaps
        self.columns = bytes(map(COLUMNS.index, headings.ours))
        self.kept_count = len(headings.kept)

    def add(self, lines: PlayedLines) -> None:
        records: Records = lines.records
        file: bytes = text_cell(lines.file)
        names: bytes = lines.names or b"\n" * records.count
        causes = {}
        if _ERROR in self.columns:
            causes = {row: text_cell(error.cause) for row, error in lines.errors.items()}
        fronts: list[bytes] = _kept_fronts(lines, self.kept_count) if self.kept_count else []
        longest_row = len(file) + len(self.columns) * LONGEST_NUMBER
        texts = _MOST_GROWTH * len(names) + sum(map(len, causes.values())) + sum(map(len, fronts))
        cursor: cython.p_char = self.room(longest_row * records.count + texts)
        text_start: cython.p_char = cursor - self.size
        gap: cython.pointer[Gap] = cython.NULL
        if self.gaps is not None:
            gap = cython.cast(
                cython.pointer[Gap], self.gaps.room(cython.sizeof(Gap) * records.count)
            )

        # These are locals, as the compiler must suppose that a store changes any field.
        columns: Text = self.columns
        column_count: Index = len(self.columns)
        digits: Text = self.digits
        heights: cython.pointer[Index] = records.height
        figures: cython.pointer[Index] = records.cells  # Its columns lie one after another.
        column_length: Index = records.room
        is_left_out: cython.p_char = lines.is_left_out
        first_line: Index = self.gaps.lines if gap else lines.first_line
        next_name: Text = names
        row: Index
        place: Index
        for row in range(records.count):
            name: Text = next_name
            name_length: Index = 0
            while name[name_length] != ord("\n"):
                name_length += 1
            next_name += name_length + 1
            if is_left_out[row]:
                continue
            is_bad: cython.bint = heights[row] == BAD
            row_start: cython.p_char = cursor
            if self.kept_count:
                cursor = _put_text(cursor, fronts[row])
            # `put` ends a number with an LF. The `- 1` steps back, so that the comma replaces it.
            for place in range(column_count):
                column: cython.int = columns[place]
                if _FIRST_OF_RECORD <= column < _ERROR:
                    if not is_bad:
                        number: Index = figures[(column - _FIRST_OF_RECORD) * column_length + row]
                        cursor = put(self, digits, cursor, number) - 1
                elif column == _LINE and gap:
                    gap[0] = Gap(cursor - text_start, first_line + row)
                    gap += 1
                elif column == _LINE:
                    cursor = put(self, digits, cursor, first_line + row) - 1
                elif column == _FILE:
                    cursor = _put_text(cursor, file)
                elif column == _ID:
                    cursor = _put_name(cursor, name, name_length)
                else:
                    # DuckDB believes in quotes only if it sees some near the top, and the first
                    # cause may come late. So an empty cause is quoted.
                    cursor = _put_text(cursor, causes[row] if is_bad else b'""')
                cursor[0] = ord(",")
                cursor += 1
            cursor -= 1  # The last comma gives way to the line end.
            # A lone empty cell would be a blank line, which readers drop. A gap is not empty.
            if cursor == row_start and not gap:
                cursor = _put_text(cursor, b'""')
            cursor[0] = ord("\n")
            cursor += 1
        self.written(cursor)
        if gap:
            self.gaps.written(cython.cast(cython.p_char, gap))
            self.gaps.lines += records.count


def _kept_fronts(lines: PlayedLines, count: int) -> list[bytes]:
    """Return the kept cells of each row, with a comma after each."""
    from tetrisbatch._output.kept import kept_columns  # Only `--keep` needs pyarrow.

    columns = [kept_cells(column.texts()) for column in kept_columns(lines, count)]
    return [b",".join(cells) + b"," for cells in zip(*columns, strict=True)]


@cython.cfunc
def _put_name(cursor: cython.p_char, raw: Text, length: Index) -> cython.p_char:
    """Write a raw name as a cell. It is copied at once, and written over if it proves risky."""
    is_quoted: cython.bint = length >= 2 and raw[0] == ord('"') and raw[length - 1] == ord('"')
    name: Text = raw + 1 if is_quoted else raw
    name_length: Index = length - 2 if is_quoted else length
    is_risky: cython.uchar = _IS_RISKY_FIRST[name[0]]
    at: Index
    for at in range(name_length):
        cursor[at] = name[at]
        is_risky |= _IS_RISKY[name[at]]
    if is_risky:
        return _put_text(cursor, text_cell(name_text(raw[:length])))
    return cursor + name_length


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _put_text(cursor: cython.p_char, text: bytes) -> cython.p_char:
    memcpy(cursor, cython.cast(Text, text), len(text))
    return cursor + len(text)
