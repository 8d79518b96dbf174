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
    """Say whether this starts as `{"moves": …` or `{}` does."""
    return re.match(rb'\s*\{\s*["}]', line) is not None


def is_json_document(first_line: bytes) -> bool:
    """Say whether this starts JSON that is not a record on each line: `[{…`, or a lone [ or {."""
    return re.match(rb"\s*(\[\s*\{|[\[{]\s*$)", first_line) is not None


def as_table_error(error: InputError, text: bytes) -> InputError:
    """Mark a bad line's error as `Mistake.TABLE_ROW` if the input looks like a table.

    This is for a run without `--moves`. `text` is the bad line and some lines after it.
    """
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
        # If a cell goes on in the next line, a quote is added, to get the cells up to there.
        cells = cells_of(line, delimiter) or cells_of(line + b'"', delimiter) or []
        if any(cells):
            rows.append([decoded(cell) for cell in cells])
    for header, row in pairwise(rows):
        if any(map(is_game, row)):
            # Commas cut a plain line of moves, such as `Q0,Q1`, into cells of one move each.
            is_all_moves = all(is_game(cell) and cell.strip().isalnum() for cell in row if cell)
            is_as_wide = len(header) == len(row) and sum(1 for name in header if name) > 1
            return is_as_wide and not is_all_moves and not any(map(is_game, header))
    return False
