"""Turns a puzzle's text into shapes, either strictly or forgiving what editors do."""

from tetrisbatch._errors import InputError, printable

Shape = tuple[tuple[int, int], ...]  # Its four (x, y) are in reading order, and touch both axes.
Line = tuple[int, str]  # A line is its number and its text.

MOST_PIECES = 26
FRAME = 4
LONGEST_TEXT = 1 << 16  # Reading can stop here, at a hundred times the longest strict file.


def read_strict(text: str) -> list[Shape]:
    """Accept only the 42 school's layout, with every byte where it belongs."""
    lines = text.removesuffix("\n").split("\n") if text else []
    rows: list[Line] = []
    for number, line in enumerate(lines, 1):
        if number % (FRAME + 1):
            _add_row(rows, number, line)
        elif line:
            raise InputError("an empty line must follow each piece but the last", line=number)
    shapes = _shapes(rows)
    if not text.endswith("\n"):
        raise InputError("the last line must end in a newline", line=len(lines))
    if not lines[-1]:
        raise InputError("no empty line may follow the last piece", line=len(lines))
    return shapes


def read_forgiving(text: str) -> list[Shape]:
    """Accept any line ends, a byte-order mark, space around rows, and any empty lines."""
    if not isinstance(text, str):
        raise TypeError(f"a puzzle is a str, not {type(text).__name__}")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"too long for a puzzle, which has at most {MOST_PIECES} pieces")
    # Files that were joined end to end have a mark at the start of each.
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    rows: list[Line] = []
    for number, line in enumerate(text.split("\n"), 1):
        row = line.strip()
        if row:
            _add_row(rows, number, row, indent=line.index(row))
    return _shapes(rows)


def _add_row(rows: list[Line], number: int, row: str, indent: int = 0) -> None:
    rest = row.lstrip("#.")
    if rest:
        cause = f"'{printable(rest[0])}' is neither '#' nor '.'"
        raise InputError(cause, line=number, column=indent + len(row) - len(rest) + 1)
    if len(row) != FRAME:
        raise InputError(f"a row needs {FRAME} characters, not {len(row)}", line=number)
    if len(rows) == MOST_PIECES * FRAME:
        raise InputError(f"more than {MOST_PIECES} pieces", line=number)
    rows.append((number, row))


def _shapes(rows: list[Line]) -> list[Shape]:
    if not rows:
        raise InputError("no pieces")
    return [_shape(rows[start : start + FRAME]) for start in range(0, len(rows), FRAME)]


def _shape(rows: list[Line]) -> Shape:
    # Cell (x, y) is character 5 * y + x, as a fifth column keeps each row apart from the next.
    frame = ".".join([row for _, row in rows])
    cells = [n for n, character in enumerate(frame) if character == "#"]
    # Four cells are joined exactly when at least three pairs of them share a side.
    joints = [near for n in cells for near in (n + 1, n + 5) if near in cells]
    if len(rows) == FRAME and len(cells) == 4 and len(joints) >= 3:
        left, top = min([n % 5 for n in cells]), cells[0] // 5
        return tuple([(n % 5 - left, n // 5 - top) for n in cells])

    first = rows[0][0]
    # An empty line inside a bad piece most likely means that a row is missing before it.
    unbroken = sum(1 for y, (number, _) in enumerate(rows) if number == first + y)
    if len(rows) < FRAME or 1 < unbroken < FRAME:
        raise InputError(f"a piece needs {FRAME} rows, not {unbroken}", line=first)
    if len(cells) != 4:
        raise InputError(f"a piece needs 4 '#', not {len(cells)}", line=first)
    raise InputError("the four '#' of a piece must be joined by their sides", line=first)
