"""A picture as SVG. It has a background of its own, so it suits light and dark pages alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from html import escape

from tetrisbatch._rules.board import EMPTY
from tetrisbatch._tools.show.colours import web_colour
from tetrisbatch._tools.show.picture import Panel, Picture, is_full

# Lengths are in pixels, and y grows downwards.
PAGE_WIDTH = 840  # A README's page is about this wide.
CELL = 14
LINE = 18  # A line of text is this tall.
LETTER = 8  # No character is wider than this.
MARGIN = 20
MOST_PLAIN_PANELS = 100  # With more, each row is defined once and reused, to keep the file small.
PAPER, WELL, INK, FAINT_INK = "#1b1f27", "#2c323f", "#e8ebf0", "#9aa3b5"


@dataclass(frozen=True)
class _PlacedPanel:
    panel: Panel
    x: int  # This and `y` are the top left corner of its well.
    y: int
    depth: int  # Its well is drawn so many rows deep.


def svg_lines(picture: Picture) -> Iterator[str]:
    placed_panels, right, bottom = _lay_out(picture)
    width = max(right, MARGIN + LETTER * len(picture.caption) + MARGIN)
    height = bottom + LINE + MARGIN
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="monospace" font-size="13" fill="{INK}">'
    )
    yield f"<title>{escape(picture.caption)}</title>"
    yield f'<rect width="{width}" height="{height}" rx="6" fill="{PAPER}"/>'
    row_ids: dict[str, str] = {}
    if len(picture.panels) > MOST_PLAIN_PANELS:
        rows = dict.fromkeys(row for panel in picture.panels for row in panel.rows)
        row_ids = {row: f"r{number}" for number, row in enumerate(rows)}
        yield "<defs>"
        for row, row_id in row_ids.items():
            yield f'<g id="{row_id}">{"".join(_row(row, top=0))}</g>'
        yield "</defs>"
    for placed in placed_panels:
        yield f'<g transform="translate({placed.x} {placed.y})">'
        yield from _well(placed.panel, picture.width, placed.depth, row_ids)
        yield from _lettering(placed.panel, picture.width, placed.depth)
        yield "</g>"
    yield _text(MARGIN, bottom + LINE, picture.caption)
    yield "</svg>"


def _lay_out(picture: Picture) -> tuple[list[_PlacedPanel], int, int]:
    """Place the panels in bands. Return them, and the right and bottom edges of them all."""
    labels = (label for panel in picture.panels for label in panel.labels)
    panel_width = max(CELL * picture.width, LETTER * max(map(len, labels))) + MARGIN
    per_band = min(len(picture.panels), max(1, (PAGE_WIDTH - MARGIN) // panel_width))
    placed_panels = []
    y = MARGIN // 2
    for start in range(0, len(picture.panels), per_band):
        band = picture.panels[start : start + per_band]
        depth = max(1, *(len(panel.rows) for panel in band))
        lines_above = max(len(_headings(panel)) for panel in band)
        lines_below = 1 + max(len(_footings(panel)) for panel in band)  # One numbers the columns.
        y += MARGIN // 2 + LINE * lines_above
        for index, panel in enumerate(band):
            placed_panels.append(_PlacedPanel(panel, MARGIN + panel_width * index, y, depth))
        y += CELL * depth + LINE * lines_below
    return placed_panels, MARGIN + panel_width * per_band, y


def _well(panel: Panel, width: int, depth: int, row_ids: dict[str, str]) -> Iterator[str]:
    """Draw the cells, with letters on the piece that has landed, and an arrow at each full row."""
    yield f'<rect width="{CELL * width}" height="{CELL * depth}" fill="{WELL}"/>'
    for y, row in enumerate(panel.rows):
        top = CELL * (depth - len(panel.rows) + y)
        if row_ids:
            yield f'<use href="#{row_ids[row]}" y="{top}"/>'
        else:
            yield from _row(row, top)
        columns = panel.landed.get(y)
        if columns:
            baseline = top + CELL - 4
            yield _letters(columns, baseline, row[columns[0]])
        if is_full(row):
            yield _arrow(CELL * width + 2, top + CELL // 2)


def _arrow(x: int, y: int) -> str:
    """Return a triangle, 8 wide and 10 tall, that points left to (x, y)."""
    return f'<path class="full" d="M{x} {y}l8 -5v10z"/>'


def _row(row: str, top: int) -> list[str]:
    return [_square(x, top, cell) for x, cell in enumerate(row) if cell != EMPTY]


@cache
def _square(column: int, top: int, cell: str) -> str:
    return (
        f'<rect x="{CELL * column}" y="{top}" width="{CELL - 1}" height="{CELL - 1}" '
        f'fill="{web_colour(cell)}"/>'
    )


def _lettering(panel: Panel, width: int, depth: int) -> Iterator[str]:
    """Write above and below the well. A text's `y` is its baseline, hence the small offsets."""
    for line, label in enumerate(reversed(_headings(panel))):
        yield _text(0, -LINE * line - 6, label)
    yield _column_numbers(width, CELL * depth + 11)
    for line, label in enumerate(_footings(panel), 2):  # Line 1 has the columns' numbers.
        yield _text(0, CELL * depth + LINE * line - 8, label)


def _headings(panel: Panel) -> list[str]:
    return [label for label in (panel.title, panel.note_above) if label]


def _footings(panel: Panel) -> list[str]:
    return [label for label in (panel.note_below, panel.footer) if label]


def _text(x: int, y: int, text: str) -> str:
    return f'<text x="{x}" y="{y}">{escape(text)}</text>'


@cache
def _letters(columns: tuple[int, ...], y: int, letter: str) -> str:
    return "\n".join(_small_text(x, y, letter, PAPER) for x in columns)


@cache
def _column_numbers(width: int, y: int) -> str:
    return "\n".join(_small_text(x, y, str(x), FAINT_INK) for x in range(width))


def _small_text(column: int, y: int, text: str, colour: str) -> str:
    return (
        f'<text x="{CELL * column + (CELL - 1) / 2}" y="{y}" font-size="9" text-anchor="middle" '
        f'fill="{colour}">{escape(text)}</text>'
    )
