"""A picture as lines of text, plain or in colour."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass

from tetrisbatch._rules.board import EMPTY
from tetrisbatch._show.colours import terminal_colour
from tetrisbatch._show.picture import Panel, Picture, is_full
from tetrisbatch._terminal import wants_colour

GAP = "  "
FULL_MARK = "<"
_WALLS = len("||" + FULL_MARK)


@dataclass(frozen=True)
class Screen:
    columns: int = 80
    colour: bool = False

    @classmethod
    def of_standard_output(cls) -> "Screen":
        return cls(shutil.get_terminal_size().columns, wants_colour())


def text_lines(picture: Picture, screen: Screen) -> Iterator[str]:
    """Panels side by side, standing on one floor, as many to a band as the screen holds."""
    # Two characters make a coloured cell square.
    cell_width = 2 if screen.colour and 2 * picture.width + _WALLS <= screen.columns else 1
    labels = (label for panel in picture.panels for label in panel.labels)
    panel_width = max(cell_width * picture.width + _WALLS, *map(len, labels))
    per_band = max(1, (screen.columns + len(GAP)) // (panel_width + len(GAP)))
    pen = _Pen(picture.width, cell_width, panel_width, screen.colour)
    for start in range(0, len(picture.panels), per_band):
        band = picture.panels[start : start + per_band]
        depth = max(1, *(len(panel.rows) for panel in band))
        for parts in zip(*(pen.panel(panel, depth) for panel in band), strict=True):
            if line := GAP.join(parts).rstrip():
                yield line
        if band[0].title:
            yield ""
    yield picture.caption


@dataclass(frozen=True)
class _Pen:
    well_width: int
    cell_width: int
    panel_width: int
    colour: bool

    def panel(self, panel: Panel, depth: int) -> list[str]:
        """Lines of equal width, as many for any panel of this depth."""
        above = [panel.title, panel.note_above]
        floor = "+" + "-" * self.cell_width * self.well_width + "+"
        below = [panel.note_below or floor, *self._column_numbers(), panel.footer]
        return [
            *(line.ljust(self.panel_width) for line in above),
            *(self._row(panel, y) for y in range(len(panel.rows) - depth, len(panel.rows))),
            *(line.ljust(self.panel_width) for line in below),
        ]

    def _row(self, panel: Panel, y: int) -> str:
        row = panel.rows[y] if y >= 0 else EMPTY * self.well_width
        cells = "".join(self._cell(panel, cell, x, y) for x, cell in enumerate(row))
        margin = self.panel_width - self.cell_width * self.well_width - len("||")
        return f"|{cells}|" + (FULL_MARK if is_full(row) else "").ljust(margin)

    def _cell(self, panel: Panel, cell: str, x: int, y: int) -> str:
        has_landed = (x, y) in panel.landed
        if cell == EMPTY:
            return cell.ljust(self.cell_width)
        if not self.colour:
            return cell.lower() if panel.landed and not has_landed else cell
        face = (cell if has_landed else "").ljust(self.cell_width)
        return f"\x1b[38;5;16;48;5;{terminal_colour(cell)}m{face}\x1b[0m"

    def _column_numbers(self) -> list[str]:
        """Written downwards: tens, then units."""
        digits = len(str(self.well_width - 1))
        numbers = [str(x).rjust(digits) for x in range(self.well_width)]
        return [
            " " + "".join(number[place].ljust(self.cell_width) for number in numbers)
            for place in range(digits)
        ]
