"""Plays a game, and keeps what is to be drawn of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from tetrisbatch._engine import borrowed
from tetrisbatch._errors import InputError, printable
from tetrisbatch._rules.board import EMPTY, Board, steps_of
from tetrisbatch._rules.movement import Placement
from tetrisbatch._rules.rules import Rules, shape_of

ROWS_SHOWN = 24
# Only `Board` knows which piece a cell came from, and it is slow beside the engine.
# So it plays only games of up to this many bytes.
LONGEST_BOARD_GAME = 8192
ANY_PIECE = "#"  # A longer game's cells are all drawn as this.
LONGEST_TITLE = 24  # A title shows at most so many characters of a move.
# This maps each row to the columns of the piece that has just come to rest. A `Panel` numbers those
# rows from its top, and all else from the floor.
Landed = dict[int, tuple[int, ...]]


@dataclass(frozen=True)
class Panel:
    """A window on the well. Its `rows`, and the keys of `landed`, go from its top down."""

    title: str
    rows: list[str]  # Each cell is a piece's letter, ANY_PIECE or EMPTY.
    rows_above: int = 0
    rows_below: int = 0
    landed: Landed = field(default_factory=dict)
    footer: str = ""

    @property
    def note_above(self) -> str:
        return f"{count(self.rows_above, 'row')} above" if self.rows_above else ""

    @property
    def note_below(self) -> str:
        return f"{count(self.rows_below, 'row')} below" if self.rows_below else ""

    @property
    def labels(self) -> tuple[str, ...]:
        return self.title, self.note_above, self.note_below, self.footer


@dataclass(frozen=True)
class Picture:
    width: int
    panels: list[Panel]
    height: int
    cleared: int

    @property
    def caption(self) -> str:
        caption = f"height {self.height:,}, {count(self.cleared, 'row')} cleared"
        left_out = self.height - len(self.panels[-1].rows)
        return f"{caption}, {count(left_out, 'row')} left out" if left_out else caption


def count(number: int, thing: str) -> str:
    """Return a phrase such as "1 row" or "2,000 rows"."""
    return f"1 {thing}" if number == 1 else f"{number:,} {thing}s"


def is_full(row: str) -> bool:
    return EMPTY not in row


def picture_of(line: Iterable[bytes], rules: Rules, steps: bool) -> Picture:
    """Draw one line, given in blocks: its end, and with `steps` a panel for every move.

    Raises InputError, with the column, for a bad move.
    """
    blocks = iter(line)
    head = b""
    for block in blocks:
        head += block
        if len(head) > LONGEST_BOARD_GAME:
            if steps:
                cause = f"a game of over {LONGEST_BOARD_GAME:,} bytes is too long for --steps"
                raise InputError(cause)
            return _from_engine(chain([head], blocks), rules)
    return _from_board(head.decode("utf-8", "surrogateescape"), rules, steps)


def _from_board(line: str, rules: Rules, steps: bool) -> Picture:
    board = Board(rules)
    panels = []
    # At each step the piece has landed, but full rows are still there to be drawn.
    for number, (word, placement) in enumerate(steps_of(board, line), 1):
        if steps:
            title = f"{number}. {printable(str(word), LONGEST_TITLE)}"
            panels.append(_panel(title, board, _cells_of(placement, rules)))
        board.clear()  # This removes only the full rows.
    if not panels or not _shows_the_end(panels[-1]):
        panels.append(_panel("end" if steps else "", board, {}))
    return Picture(rules.width, panels, board.height, board.cleared)


def _shows_the_end(last_step: Panel) -> bool:
    """Say whether it shows the top of the stack, with no row that has yet to be cleared."""
    return not last_step.rows_above and not any(map(is_full, last_step.rows))


def _cells_of(placement: Placement, rules: Rules) -> Landed:
    """Return the columns that a piece covers in each row, counting rows from the floor."""
    piece, column, row, turns = placement
    landed: Landed = {}
    for x, y in sorted(shape_of(rules, piece, turns).cells):
        landed[row + y] = (*landed.get(row + y, ()), column + x)
    return landed


def _panel(title: str, board: Board, landed: Landed) -> Panel:
    """Return a panel of the top of the stack, or lower down if that is where the piece landed."""
    bottom = board.height - ROWS_SHOWN
    if landed:
        bottom = min(bottom, min(landed) - 1)  # The row under the piece is shown too.
    bottom = max(bottom, 0)
    top = min(board.height, bottom + ROWS_SHOWN)
    rows = board._rows[bottom:top][::-1]  # `rows` would copy the whole stack for every step.
    in_window = {top - 1 - y: columns for y, columns in landed.items()}
    full_rows = [row for row in rows if is_full(row)]
    footer = f"height {board.height - len(full_rows):,}" if landed else ""
    return Panel(
        title,
        rows,
        rows_above=board.height - top,
        rows_below=bottom,
        landed=in_window,
        footer=footer,
    )


def _from_engine(line: Iterable[bytes], rules: Rules) -> Picture:
    with borrowed(rules) as engine:
        for block in chain(line, [b" "]):  # The space ends the last move.
            bad_moves = engine.play(block).bad_moves
            if bad_moves:
                raise bad_moves[0].explained(rules)
        height, cleared, masks = engine.snapshot(ROWS_SHOWN)
    rows = [
        "".join(ANY_PIECE if mask >> x & 1 else EMPTY for x in range(rules.width)) for mask in masks
    ]
    return Picture(rules.width, [Panel("", rows, rows_below=height - len(rows))], height, cleared)
