"""Pack tetrominoes into the smallest square.

>>> print(solve("##..\\n##..\\n....\\n....\\n\\n....\\n....\\n....\\n####\\n"))
AA..
AA..
BBBB
....

Pieces are never turned. Of a square's many packings the answer is the *first*: A lies as high as
it can and then as far left, then B likewise, and so on.

To read the code, take it in this order. docs/fillit.md has the words, and a worked example.

1. `_reader` turns the text into shapes. `_puzzles` does the opposite, for `generate`.
2. `_position` holds a square with some pieces on it, in the bits of `_cells.pxd`.
3. `_square` and `_first_place` find the answer, by asking again and again "does the rest fit?"
4. `_judge` answers that: `_question` lists the placements, and `_search` tries them, with `_memo`.
5. `_bound` cuts hard searches short. `_bound_setup` makes it, with `_strip`, `_prices` and `_uses`.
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
