"""How a board's rows are written: each cell is its piece's letter, or a dot if it is empty."""

from collections.abc import Iterable

from tetrisbatch._errors import InputError, printable
from tetrisbatch._rules.rules import Rules

EMPTY = "."


def checked_rows(rows: Iterable[str], rules: Rules) -> list[str]:
    """Return a user's rows in capitals. Raises InputError for one that no board can have."""
    if isinstance(rows, str) or not isinstance(rows, Iterable):
        raise TypeError(f"rows must be a list of strings, not {type(rows).__name__}")
    letters = "".join(rules.pieces)
    allowed = EMPTY + letters + letters.lower()
    checked = []
    for y, row in enumerate(rows):
        if not isinstance(row, str):
            raise TypeError(f"row {y} must be a str, not {type(row).__name__}")
        stray = row.lstrip(allowed)
        if stray:
            raise InputError(
                f"row {y} has '{printable(stray[0])}' in column {len(row) - len(stray)}: "
                f"a cell is a dot or one of {', '.join(letters)}"
            )
        if len(row) != rules.width:
            raise InputError(f"row {y} is {len(row)} wide, and the well {rules.width}")
        if row == EMPTY * rules.width:
            raise InputError(f"row {y} is empty: give only the rows that hold a cell")
        checked.append(row.upper())
    return checked
