# cython: boundscheck=False, wraparound=False
"""The CSV format, for `run --columns`."""

from collections.abc import Sequence
from functools import partial

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.tetrisbatch._engine.records import BAD, Records
from cython.cimports.tetrisbatch._engine.table import Index, Text
from cython.cimports.tetrisbatch._output.digits import LONGEST_NUMBER, TextSink, put

from tetrisbatch._engine import RECORD_COLUMNS
from tetrisbatch._input.names import name_text
from tetrisbatch._output.cells import FORMULA_STARTS, text_cell
from tetrisbatch._output.format import Format, PlayedLines

COLUMNS = ("file", "line", "id", *RECORD_COLUMNS, "error")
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


def table_format(columns: Sequence[str]) -> Format:
    return Format(
        partial(TableSink, tuple(columns)),
        output_ratio=1,
        suffix=".csv",
        header=f"{','.join(columns)}\n".encode(),
        needs_line_numbers="line" in columns,
        needs_errors="error" in columns,
        needs_peak="peak" in columns,
    )


@cython.final
@cython.cclass
class TableSink(TextSink):
    columns: bytes  # Each byte is the index in COLUMNS of a column to write.

    def __init__(self, columns: tuple[str, ...]) -> None:
        super().__init__()
        self.columns = bytes(map(COLUMNS.index, columns))

    def add(self, lines: PlayedLines) -> None:
        records: Records = lines.records
        file: bytes = text_cell(lines.file)
        names: bytes = lines.names or b"\n" * records.count
        causes = {}
        if _ERROR in self.columns:
            causes = {row: text_cell(error.cause) for row, error in lines.errors.items()}
        longest_row = len(file) + len(self.columns) * LONGEST_NUMBER
        texts = _MOST_GROWTH * len(names) + sum(map(len, causes.values()))
        cursor: cython.p_char = self.room(longest_row * records.count + texts)

        # These are locals, as the compiler must suppose that a store changes any field.
        columns: Text = self.columns
        column_count: Index = len(self.columns)
        digits: Text = self.digits
        heights: cython.pointer[Index] = records.height
        cells: cython.pointer[Index] = records.cells
        room: Index = records.room
        is_left_out: cython.p_char = lines.is_left_out
        first_line: Index = lines.first_line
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
            for place in range(column_count):
                column: cython.int = columns[place]
                if _FIRST_OF_RECORD <= column < _ERROR:
                    if not is_bad:
                        number: Index = cells[(column - _FIRST_OF_RECORD) * room + row]
                        cursor = put(self, digits, cursor, number) - 1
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
            if cursor == row_start:  # A lone empty cell would be a blank line, which readers drop.
                cursor = _put_text(cursor, b'""')
            cursor[0] = ord("\n")
            cursor += 1
        self.written(cursor)


@cython.cfunc
def _put_name(cursor: cython.p_char, raw: Text, length: Index) -> cython.p_char:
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
