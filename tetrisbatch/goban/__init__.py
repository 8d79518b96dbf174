"""Go boards of any size: which stones are taken?

A *shape* is a group of stones of one colour joined by their sides. A *freedom* is an empty point
beside a shape. A stone is *taken* when its shape has no freedom.
"""

from tetrisbatch.goban._board import Goban, IllegalMove
from tetrisbatch.goban._endless import is_taken
from tetrisbatch.goban._files import load
from tetrisbatch.goban._points import Status

__all__ = ["Goban", "IllegalMove", "Status", "is_taken", "load"]
