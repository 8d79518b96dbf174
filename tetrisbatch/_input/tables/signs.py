"""Recognises a table by its first lines. It needs none of the libraries that read one."""

import codecs
import re
from itertools import pairwise

from tetrisbatch._errors import InputError, Mistake
from tetrisbatch._input.tables.cells import decoded
from tetrisbatch._input.tables.csv_header import DELIMITERS, cells_of, is_game

PARQUET_MARK = b"PAR1"
_LINES_LOOKED_AT = 20


def is_json_record(line: bytes) -> bool:
    return re.match(rb'\s*\{\s*["}]', line) is not None


def is_json_document(first_line: bytes) -> bool:
    """Say whether this starts an array of records, or a record that is spread over lines."""
    return re.match(rb"\s*(\[\s*\{|[\[{]\s*$)", first_line) is not None


def as_table_error(error: InputError, text: bytes) -> InputError:
    """Return the error of a bad line, as that of a table's row if `text`, from there on, is one."""
    text = text.removeprefix(codecs.BOM_UTF8)
    if text.startswith(PARQUET_MARK):
        cause = "this is a Parquet file, and not lines of moves"
    elif is_json_record(text):
        cause = "this is a JSON record, and not a line of moves"
    elif any(_is_csv(text, delimiter) for delimiter in DELIMITERS):
        cause = error.cause
    else:
        return error
    return InputError(cause, error.source, error.line, error.column, mistake=Mistake.TABLE_ROW)


def _is_csv(text: bytes, delimiter: str) -> bool:
    """Say whether the first row with a game has other cells too, under a header as wide."""
    rows = []
    for line in text.split(b"\n")[:_LINES_LOOKED_AT]:
        # A row whose last cell here has a line break is closed, to show the cells up to that.
        cells = cells_of(line, delimiter) or cells_of(line + b'"', delimiter) or []
        if any(cells):
            rows.append([decoded(cell) for cell in cells])
    for header, row in pairwise(rows):
        if any(map(is_game, row)):
            is_all_moves = all(is_game(cell) and cell.strip().isalnum() for cell in row if cell)
            is_as_wide = len(header) == len(row) and sum(1 for name in header if name) > 1
            return is_as_wide and not is_all_moves and not any(map(is_game, header))
    return False
