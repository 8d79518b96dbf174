"""Pack tetrominoes into the smallest square.

>>> print(solve("##..\\n##..\\n....\\n....\\n\\n....\\n....\\n....\\n####\\n"))
AA..
AA..
BBBB
....
"""

from tetrisbatch.fillit._reader import read_forgiving as _read_forgiving
from tetrisbatch.fillit._square import Square
from tetrisbatch.fillit._square import smallest_square as _smallest_square

__all__ = ["Square", "solve"]


def solve(text: str) -> Square:
    """Return the first packing of the smallest square that holds the pieces drawn in `text`.

    Raises InputError, a ValueError, with the line and the cause if the text is not a puzzle.
    """
    return _smallest_square(_read_forgiving(text))
