"""Tells a title or a heading from a game, even from a mistyped one.

When in doubt, a line counts as a game. It is then refused with its place, whereas a game that was
taken for a title would be lost without a word.
"""

import re

from tetrisbatch._rules.moves import words
from tetrisbatch._rules.rules import Rules

_NUMBERED_LETTER = r"(?ai)[a-z]-?[0-9]"


def is_heading(line: str, rules: Rules) -> bool:
    """Say whether a line has words, and no cell that may be a list of moves.

    So `id,moves` and `Results for Q3 2026` are headings, but `X0`, `QO,I4` and `alice,Q0` are not.
    """
    if re.search(r"[\x00-\x08\x0e-\x1a]", line):  # It is not text.
        return False
    if len(line.strip()) == 1 and line.strip().isalpha():  # It is a piece without a column.
        return False
    cells = [[word for _, word in words(cell)] for cell in re.split("[,;\t|:]", line)]
    return any(cells) and not any(_may_be_moves(cell, rules) for cell in cells if cell)


def _may_be_moves(cell: list[str], rules: Rules) -> bool:
    """Say whether words start or end with a move, or are mostly letters with numbers."""
    start = "".join(cell[:2])  # It may be `Q 0`.
    numbered = [word for word in cell if re.match(_NUMBERED_LETTER, word)]
    is_mostly_numbered = 2 * len(numbered) > len(cell)
    return is_mostly_numbered or _is_like_a_move(start, rules) or _is_like_a_move(cell[-1], rules)


def _is_like_a_move(word: str, rules: Rules) -> bool:
    """Say whether a word is one such as `Q0`, `Q10x`, `Q`, `QO` with a letter O, or `0Q`."""
    piece = f"[{''.join(rules.pieces)}]"
    return re.fullmatch(f"(?ai){piece}(-?[0-9].*|[ol]?)|[0-9]{piece}", word) is not None
