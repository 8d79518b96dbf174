"""The frame around a diagram's rows, and the places of errors among those rows."""

import re

from tetrisbatch._errors import InputError, printable


def remove_frame(lines: list[str], edge: re.Pattern[str]) -> list[str]:
    """Overwrite the frame, whose top and bottom match `edge`. Return the sides that it lacks."""
    rows = [index for index, line in enumerate(lines) if line.strip()]
    missing = []
    for side, end in ("top", 0), ("bottom", -1):
        if rows and edge.fullmatch(lines[rows[end]]):
            lines[rows.pop(end)] = ""
        else:
            missing.append(side)
    for index in rows:
        if edge.fullmatch(lines[index]):
            raise InputError("this edge lies inside the board: give one diagram", line=index + 1)
    for side, end in ("left", 0), ("right", -1):
        barred = [lines[index].strip()[end:][:1] == "|" for index in rows]
        if not any(barred):
            missing.append(side)
            continue
        for index, has_bar in zip(rows, barred, strict=True):
            if not has_bar:
                raise InputError(f"this row has no | on its {side}, but others do", line=index + 1)
            split = str.split if side == "left" else str.rsplit
            lines[index] = " ".join(split(lines[index], "|", 1))
    return missing


def first_row(lines: list[str]) -> int:
    """Return the index of the first line that is not blank."""
    return next((index for index, line in enumerate(lines) if line.strip()), 0)


def error_at(symbol: str, lines: list[str], cause: str) -> InputError:
    """Return an error that quotes a symbol, and points to where it first stands."""
    index = next(index for index, line in enumerate(lines) if symbol in line)
    column = lines[index].index(symbol) + 1
    return InputError(f"'{printable(symbol)}' {cause}", line=index + 1, column=column)
