"""The frame around a diagram's rows, and the places of errors among those rows.

Its top and bottom are *edges*, such as "+---+". Its left and right are a *bar*, "|", in each row.
"""

import re

from tetrisbatch._errors import InputError, printable


def remove_frame(lines: list[str], edge: re.Pattern[str]) -> list[str]:
    """Overwrite the frame, whose top and bottom match `edge`. Return the sides that it lacks."""
    missing_edges = _remove_edges(lines, edge)
    missing_bars = _remove_bars(lines)
    return missing_edges + missing_bars


def _remove_edges(lines: list[str], edge: re.Pattern[str]) -> list[str]:
    indexes = _filled_lines(lines)
    missing = []
    for side, end in ("top", 0), ("bottom", -1):
        if indexes and edge.fullmatch(lines[indexes[end]]):
            lines[indexes[end]] = ""
            del indexes[end]
        else:
            missing.append(side)
    for index in indexes:
        if edge.fullmatch(lines[index]):
            raise InputError("this edge lies inside the board: give one diagram", line=index + 1)
    return missing


def _remove_bars(lines: list[str]) -> list[str]:
    indexes = _filled_lines(lines)
    missing = []
    for side in "left", "right":
        bars = {index: _find_bar(lines[index], side) for index in indexes}
        if all(bar is None for bar in bars.values()):
            missing.append(side)
            continue
        for index, bar in bars.items():
            if bar is None:
                raise InputError(f"this row has no | on its {side}, but others do", line=index + 1)
            lines[index] = lines[index][:bar] + " " + lines[index][bar + 1 :]
    return missing


def _filled_lines(lines: list[str]) -> list[int]:
    """Return the indexes of the lines that are not blank."""
    return [index for index, line in enumerate(lines) if line.strip()]


def _find_bar(line: str, side: str) -> int | None:
    """Return the index of the | that ends a row on its left or its right, if there is one."""
    if side == "left":
        return line.index("|") if line.lstrip().startswith("|") else None
    return line.rindex("|") if line.rstrip().endswith("|") else None


def first_row(lines: list[str]) -> int:
    """Return the index of the first line that is not blank."""
    return next((index for index, line in enumerate(lines) if line.strip()), 0)


def error_at(symbol: str, lines: list[str], cause: str) -> InputError:
    """Return an error that quotes a symbol, and points to where it first stands."""
    index = next(index for index, line in enumerate(lines) if symbol in line)
    column = lines[index].index(symbol) + 1
    return InputError(f"'{printable(symbol)}' {cause}", line=index + 1, column=column)
