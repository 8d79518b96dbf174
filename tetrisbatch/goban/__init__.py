"""Go boards of any size: which stones are taken?

A *shape* is a group of stones of one colour joined by their sides. A *freedom* is an empty point
beside a shape. A stone is *taken* when its shape has no freedom.
A *ko* is a position in which two single stones could take each other back for ever.

A board is read from a *drawing*, which is rows of symbols such as "#o.", or from a *record*, which
is a game's moves in the format SGF. A *diagram* is a drawing with decoration: coordinates, captions
or a *frame* of lines. A diagram from the wiki Sensei's Library may show only part of a board. Each
side without a line is then *open*, and the points just past it count as empty.
A *star point* is one of the few that a real board shows with a dot. It plays like any other.

Users name a *point* by (x, y). Inside, each point is a *cell*: one byte of a `Grid`, known by its
index.

Read the files in this order.

The rules:
- _points.py: what may stand on a point, and names such as D4.
- _endless.py: the rule for a taken stone, in plain Python.
- _grid.py: a position as cells.
- _board.py: `Goban`, the class that users hold, and the rules of play.
- _flood.py: the compiled searches of a grid, which are tested against _endless.py.

Reading a board:
- _files.py: tells a drawing from a record. A new format is added here.
- _drawing.py: reads and writes plain drawings. _spreadsheets.py refuses what only looks like one.
- _diagram.py and _senseis.py: make a plain drawing of a diagram. Both use _frame.py.
- _sgf.py: reads the grammar of a record, once _charsets.py has decoded it.
- _replay.py: plays a record's moves, and _shapes.py finds what each of them takes.

The commands' output:
- _report.py is for `goban`, and _captures.py for `captures`.
"""

from tetrisbatch.goban._board import Goban, IllegalMove
from tetrisbatch.goban._endless import is_taken
from tetrisbatch.goban._files import load
from tetrisbatch.goban._points import Status

__all__ = ["Goban", "IllegalMove", "Status", "is_taken", "load"]
