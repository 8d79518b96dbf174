"""Takes single rows of CSV apart, to find a table's header and its delimiter."""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise

from tetrisbatch._input.tables.cells import decoded

DELIMITERS = ",;\t"
_NO_DELIMITER = "\x1f"  # A table of one column has none, so its games need no quotes.
_GAME = r"[\s\['\"]*(?:[A-Za-z]\d\w*+[\s,;'\"\]]*+)++"


def cells_of(row: bytes, delimiter: str, strict: bool = False) -> list[bytes] | None:
    """Return the cells of one row, or None if a quote is left open or this is several rows."""
    # Latin-1 keeps every byte. The reader draws the second, empty line only to close a quote.
    reader = csv.reader([row.decode("latin-1"), ""], delimiter=delimiter, strict=strict)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    return [cell.encode("latin-1") for cell in cells] if reader.line_num == 1 else None


def header_with(name: str, rows: Sequence[bytes]) -> tuple[list[str], str] | None:
    """Return the names and the delimiter of the widest reading of a row that has this name."""
    readings = [(_names(row, delimiter), delimiter) for row in rows for delimiter in DELIMITERS]
    headers = [(names, delimiter) for names, delimiter in readings if name in names]
    if not headers:
        return None
    names, delimiter = max(headers, key=lambda header: len(header[0]))
    return names, delimiter if len(names) > 1 else _NO_DELIMITER


def likeliest_header(lines: Sequence[bytes]) -> list[str]:
    """Return the names of the row that looks most like a header, for an error to list.

    That is the first of the fullest rows that are as wide as the row below, and hold no game.
    """
    candidates = []
    for delimiter in DELIMITERS:
        rows = [names for line in lines if any(names := _names(line, delimiter))]
        for names, below in pairwise([*rows, *rows[-1:]]):
            if len(names) == len(below) and not any(map(is_game, names)):
                candidates.append(names)
    first_row = next((names for line in lines if any(names := _names(line, ","))), [])
    return max(candidates, key=lambda names: len(set(names) - {""}), default=first_row)


def is_game(cell: str) -> bool:
    """Say whether a cell looks like a string or a list of moves, under any rules."""
    return re.fullmatch(_GAME, cell) is not None


def _names(row: bytes, delimiter: str) -> list[str]:
    return [decoded(cell).strip() for cell in cells_of(row, delimiter) or []]
