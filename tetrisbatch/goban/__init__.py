"""Go boards of any size: which stones are taken?

A *shape* is a group of stones of one colour joined by their sides. A *freedom* is an empty point
beside a shape. A stone is *taken* when its shape has no freedom.

Start at _board.py, which has `Goban` and the rules of play. The other files are:

- _points.py and _grid.py: statuses and the names of points, and a position as framed bytes.
- _endless.py: the rule in plain Python. _flood.py has the compiled loops, tested against it.
- _files.py: picks a file's reader. A new format is added here.
- _drawing.py: reads plain drawings.
- _diagram.py, _senseis.py and _frame.py: remove the decoration from a pasted drawing, which is that
  of Go programs, that of Sensei's Library, and the frame of either.
- _charsets.py, _sgf.py and _replay.py: a record's text, its grammar, and what it does to a board.
- _shapes.py: counts freedoms as a record is played, so that no move searches a large shape again.
- _report.py and _captures.py: the output of the two commands.
"""

from tetrisbatch.goban._board import Goban, IllegalMove
from tetrisbatch.goban._endless import is_taken
from tetrisbatch.goban._files import load
from tetrisbatch.goban._points import Status

__all__ = ["Goban", "IllegalMove", "Status", "is_taken", "load"]
