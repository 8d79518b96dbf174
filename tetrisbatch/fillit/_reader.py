"""Turns a puzzle's text into shapes, either strictly or forgiving what editors do."""

from tetrisbatch._errors import InputError, printable

# A shape is four (x, y) in reading order, counted from its left-most column and its top row.
Shape = tuple[tuple[int, int], ...]
Line = tuple[int, str]  # A line is its number and its text.

MOST_PIECES = 26
FRAME = 4  # A piece is drawn in a frame of so many rows and columns.
LONGEST_TEXT = 1 << 16  # Reading can stop here, at a hundred times the longest strict file.


def read_strict(text: str) -> list[Shape]:
    """Accept only the layout of the 42 school, which set the puzzle, to the very byte."""
    lines = text.removesuffix("\n").split("\n") if text else []
    rows: list[Line] = []
    for number, line in enumerate(lines, 1):
        is_between_pieces = number % (FRAME + 1) == 0
        if not is_between_pieces:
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
    """Check a row of a frame, and append it. `indent` characters came before it on its line."""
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
    cells = [(x, y) for y, (_, row) in enumerate(rows) for x in range(FRAME) if row[x] == "#"]
    # Four cells are joined exactly when at least three pairs of them share a side.
    joints = [near for x, y in cells for near in ((x + 1, y), (x, y + 1)) if near in cells]
    if len(rows) != FRAME or len(cells) != 4 or len(joints) < 3:
        raise _bad_piece(rows, len(cells))
    left = min([x for x, _ in cells])
    _, top = cells[0]
    return tuple([(x - left, y - top) for x, y in cells])


def _bad_piece(rows: list[Line], cell_count: int) -> InputError:
    """Return the error that names the likeliest reason why these rows are not a piece."""
    first_line, _ = rows[0]
    # An empty line inside a bad piece most likely means that a row is missing before it. But if it
    # comes after the very first row, the whole file is probably double-spaced.
    rows_before_break = sum(1 for y, (number, _) in enumerate(rows) if number == first_line + y)
    if len(rows) < FRAME or 1 < rows_before_break < FRAME:
        return InputError(f"a piece needs {FRAME} rows, not {rows_before_break}", line=first_line)
    if cell_count != 4:
        return InputError(f"a piece needs 4 '#', not {cell_count}", line=first_line)
    return InputError("the four '#' of a piece must be joined by their sides", line=first_line)
