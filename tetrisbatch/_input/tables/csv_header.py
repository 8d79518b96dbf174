"""Takes single rows of CSV apart, to find a table's header and its delimiter."""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise

from tetrisbatch._input.tables.cells import decoded

DELIMITERS = ",;\t"
# A table of one column has no delimiter, so its games need no quotes. The parsers must have one
# all the same, and get a control character that text does not hold.
_NO_DELIMITER = "\x1f"
# This matches `Q0,Q1` and `['Q0', 'T3']`. With `*+` and `++` it never backtracks, so it is fast.
_GAME = r"""(?x)
    [\s\['"]*             # A list may open.
    (?:
        [A-Za-z]\d\w*+    # A move is a letter, a digit, and whatever other rules add.
        [\s,;'"\]]*+      # Separators follow, or the list closes.
    )++
"""


def cells_of(row: bytes, delimiter: str, strict: bool = False) -> list[bytes] | None:
    """Return the cells of one row, or None if a quote is left open or this is several rows.

    If `strict`, it is also None if text follows a cell's closing quote, as in `"a"b`.
    """
    # Latin-1 keeps every byte. The reader goes on to the second, empty line only if a quote is
    # still open, which its `line_num` then shows.
    reader = csv.reader([row.decode("latin-1"), ""], delimiter=delimiter, strict=strict)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    return [cell.encode("latin-1") for cell in cells] if reader.line_num == 1 else None


def header_with(name: str, rows: Sequence[bytes]) -> tuple[list[str], str] | None:
    """Return the names and the delimiter of a header that has this name, or None.

    Each row is tried with each delimiter. Of the readings with the name, the widest wins.
    """
    readings = [(_names(row, delimiter), delimiter) for row in rows for delimiter in DELIMITERS]
    headers = [(names, delimiter) for names, delimiter in readings if name in names]
    if not headers:
        return None
    names, delimiter = max(headers, key=lambda header: len(header[0]))
    if len(names) == 1:
        return names, _NO_DELIMITER
    return names, delimiter


def likeliest_header(lines: Sequence[bytes]) -> list[str]:
    """Return the names of the row that looks most like a header, for an error to list.

    That is the first of the fullest rows that are as wide as the row below, and hold no game.
    """
    candidates = []
    for delimiter in DELIMITERS:
        rows = _filled_rows(lines, delimiter)
        # The last row has none below it, so it is compared with itself.
        for names, below in pairwise(rows + rows[-1:]):
            if len(names) == len(below) and not any(map(is_game, names)):
                candidates.append(names)
    if candidates:
        return max(candidates, key=lambda names: len(set(names) - {""}))
    rows = _filled_rows(lines, ",")
    return rows[0] if rows else []


def is_game(cell: str) -> bool:
    """Say whether a cell looks like a string or a list of moves, under any rules."""
    return re.fullmatch(_GAME, cell) is not None


def _filled_rows(lines: Sequence[bytes], delimiter: str) -> list[list[str]]:
    """Return the names on each line that has any."""
    rows = (_names(line, delimiter) for line in lines)
    return [names for names in rows if any(names)]


def _names(row: bytes, delimiter: str) -> list[str]:
    return [decoded(cell).strip() for cell in cells_of(row, delimiter) or []]
