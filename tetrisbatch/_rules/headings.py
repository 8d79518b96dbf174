"""Tells a title or a heading from a game, even from a mistyped one.

When in doubt, a line counts as a game. It is then refused with its place, whereas a game that was
taken for a title would be lost without a word.
"""

import re

from tetrisbatch._rules.moves import words
from tetrisbatch._rules.rules import Rules

_NUMBERED_LETTER = r"(?ai)[a-z]-?[0-9]"


def is_heading(line: str, rules: Rules) -> bool:
    """Say whether a line has words, and neither starts with a move nor has a cell that ends in one.

    So `id,moves` and `Results for Q3 2026` are headings, but `X0`, `QO,I4` and `alice,Q0` are not.
    """
    if re.search(r"[\x00-\x08\x0e-\x1a]", line):  # It is not text.
        return False
    if len(line.strip()) == 1 and line.strip().isalpha():  # It is a piece without a column.
        return False
    cells = [[word for _, word in words(cell)] for cell in re.split("[,;\t|]", line)]
    cells = [cell for cell in cells if cell]
    if not cells or _is_like_a_move("".join(cells[0][:2]), rules):  # Its first may be `Q 0`.
        return False
    for *others, last in cells:
        is_lone_move = not others and re.match(_NUMBERED_LETTER, last)  # It may be of no piece.
        if is_lone_move or _is_like_a_move(last.rpartition(":")[2], rules):
            return False
    return True


def _is_like_a_move(word: str, rules: Rules) -> bool:
    """Say whether a word is one such as `Q0`, `Q10x`, `Q`, `QO` with a letter O, or `0Q`."""
    piece = f"[{''.join(rules.pieces)}]"
    return re.fullmatch(f"(?ai){piece}(-?[0-9].*|[ol]?)|[0-9]{piece}", word) is not None
