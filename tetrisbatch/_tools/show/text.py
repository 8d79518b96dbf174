"""A picture as lines of text, plain or in colour."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tetrisbatch._output.terminal import wants_colour
from tetrisbatch._rules.board import EMPTY
from tetrisbatch._tools.show.colours import terminal_colour
from tetrisbatch._tools.show.picture import Panel, Picture, is_full

GAP = "  "
FULL_MARK = "<"
_WALLS = len("||" + FULL_MARK)  # A row is so much wider than its cells.
_BLACK_ON_COLOUR = "\x1b[38;5;16;48;5;{}m"  # This terminal code takes the colour's number.
_PLAIN = "\x1b[0m"


@dataclass(frozen=True)
class Screen:
    columns: int = 80
    colour: bool = False

    @classmethod
    def of_standard_output(cls) -> "Screen":
        return cls(shutil.get_terminal_size().columns, wants_colour())


def text_lines(picture: Picture, screen: Screen) -> Iterator[str]:
    """Draw the panels side by side on one floor, as many to a band as the screen holds."""
    # Two characters make a coloured cell square.
    cell_width = 2 if screen.colour and 2 * picture.width + _WALLS <= screen.columns else 1
    labels = (label for panel in picture.panels for label in panel.labels)
    panel_width = max(cell_width * picture.width + _WALLS, *map(len, labels))
    per_band = max(1, (screen.columns + len(GAP)) // (panel_width + len(GAP)))
    pen = _Pen(picture.width, cell_width, panel_width, screen.colour)
    for start in range(0, len(picture.panels), per_band):
        band = picture.panels[start : start + per_band]
        depth = max(1, *(len(panel.rows) for panel in band))
        for strips in zip(*(pen.panel(panel, depth) for panel in band), strict=True):
            line = GAP.join(strips).rstrip()
            if line:
                yield line
        if band[0].title:  # Only a picture of steps has titles.
            yield ""
    yield picture.caption


class _Pen:
    """Draws the panels of one picture, all at the same width."""

    def __init__(self, well_width: int, cell_width: int, panel_width: int, colour: bool) -> None:
        self.well_width = well_width
        self.cell_width = cell_width
        self.panel_width = panel_width
        self.colour = colour
        self._floor = "+" + "-" * cell_width * well_width + "+"
        self._numbers = self._column_numbers()
        self._row = cache(self._draw_row)  # Most rows stand in many steps.
        self._coloured = cache(self._colour_cell)

    def panel(self, panel: Panel, depth: int) -> list[str]:
        """Return lines of equal width, as many for any panel of this depth."""
        above = [panel.title, panel.note_above]
        empty_row = self._row(EMPTY * self.well_width, landed=(), is_step=False)
        sky = [empty_row] * (depth - len(panel.rows))
        below = [panel.note_below or self._floor, *self._numbers, panel.footer]
        is_step = bool(panel.landed)
        return [
            *(line.ljust(self.panel_width) for line in above),
            *sky,
            *[self._row(row, panel.landed.get(y, ()), is_step) for y, row in enumerate(panel.rows)],
            *(line.ljust(self.panel_width) for line in below),
        ]

    def _draw_row(self, row: str, landed: tuple[int, ...], is_step: bool) -> str:
        """In a step, only the `landed` columns have capitals, or in colour, letters."""
        if self.colour:
            cells = [self._coloured(cell, "") for cell in row]
            for x in landed:
                cells[x] = self._coloured(row[x], row[x])  # Its letter is written on it.
        else:
            cells = list(row.lower() if is_step else row)
            for x in landed:
                cells[x] = row[x]
        margin = self.panel_width - self.cell_width * self.well_width - len("||")
        return f"|{''.join(cells)}|" + (FULL_MARK if is_full(row) else "").ljust(margin)

    def _colour_cell(self, cell: str, letter: str) -> str:
        """Return a block of the cell's colour, with any `letter` written on it."""
        if cell == EMPTY:
            return cell.ljust(self.cell_width)
        colour = _BLACK_ON_COLOUR.format(terminal_colour(cell))
        return colour + letter.ljust(self.cell_width) + _PLAIN

    def _column_numbers(self) -> list[str]:
        """Return the columns' numbers, written downwards: a line of tens, then one of units."""
        digits = len(str(self.well_width - 1))
        numbers = [str(x).rjust(digits) for x in range(self.well_width)]
        return [
            " " + "".join(number[place].ljust(self.cell_width) for number in numbers)
            for place in range(digits)
        ]
