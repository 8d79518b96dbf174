"""Tells a title or a heading from a game, even from a mistyped one.

A line such as `Q3 results` may be either. `--header` does not pass over it, as a game that was
taken for a title would be lost without a word. `--skip-lines` does so without a warning, as it is
the only way to be rid of such a title.
"""

import re

from tetrisbatch._rules.moves import words
from tetrisbatch._rules.rules import Rules

_NUMBERED_LETTER = r"(?ai)[a-z]-?[0-9]"  # It matches the start of Q0, X12 or q-1.
_BINARY = r"[\x00-\x08\x0e-\x1a]"  # No text has these control characters.
_BETWEEN_FIELDS = r"[,;\t|:]"
_NAME = r'^("[^"]*"|[^,;\t]*)[,;\t]'  # It finds `alice,` in `alice,Q0`. A name may be in quotes.


def is_heading(line: str, rules: Rules) -> bool:
    """Say whether a line has words, and no field that may be a list of moves.

    So `id,moves` and `Results for Q3 2026` are headings, but `X0`, `QO,I4` and `alice,Q0` are not.
    """
    if re.search(_BINARY, line):
        return False
    if len(line.strip()) == 1 and line.strip().isalpha():  # It is a piece without a column.
        return False
    fields = [_words_of(field) for field in re.split(_BETWEEN_FIELDS, line)]
    return any(fields) and not any(_may_be_moves(field, rules) for field in fields if field)


def is_clearly_game(line: str, rules: Rules, has_names: bool) -> bool:
    """Say whether a line has moves, right or mistyped, and no other word but its name."""
    moves = _words_of(re.sub(_NAME, "", line) if has_names else line)
    return bool(moves) and all(
        re.match(_NUMBERED_LETTER, word) or _is_like_a_move(word, rules) for word in moves
    )


def _words_of(text: str) -> list[str]:
    return [word for _, word in words(text)]


def _may_be_moves(field: list[str], rules: Rules) -> bool:
    """Say whether words start or end with a move, or are mostly letters with numbers."""
    start = "".join(field[:2])  # It may be `Q 0`.
    numbered = [word for word in field if re.match(_NUMBERED_LETTER, word)]
    is_mostly_numbered = 2 * len(numbered) > len(field)
    return is_mostly_numbered or _is_like_a_move(start, rules) or _is_like_a_move(field[-1], rules)


def _is_like_a_move(word: str, rules: Rules) -> bool:
    piece = f"[{''.join(rules.pieces)}]"
    forms = (
        f"{piece}-?[0-9].*",  # Q0, Q-1 or Q10x
        f"{piece}[ol]?",  # Q alone, or with a letter that looks like 0 or 1
        f"[0-9]{piece}",  # 0Q
    )
    return re.fullmatch("|".join(forms), word, re.ASCII | re.IGNORECASE) is not None
