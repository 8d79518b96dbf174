"""The twin of `pair_scanner` and `word_scanner`, which turn text into codes."""

import re
from collections.abc import Mapping
from typing import NamedTuple

NO_MOVE = 0
# In `Q0, I4\n` it finds `Q0` and a comma, an empty word and a space, and `I4` and a line end.
_WORD_AND_DELIMITER = re.compile(rb"""([^,; \t"'\n]*)([,; \t"'\n])""")


class Code(NamedTuple):
    number: int  # Each legal move has its own.
    ends_line: bool


def scan(text: bytes, numbers: Mapping[bytes, int]) -> list[Code] | None:
    """Return the codes of a text that ends in a delimiter, or None if some word is not a move.

    `numbers` lists the legal moves by their spellings in capitals.
    """
    codes = []
    for word, delimiter in _WORD_AND_DELIMITER.findall(text):
        ends_line = delimiter == b"\n"
        if word.upper() in numbers:
            codes.append(Code(numbers[word.upper()], ends_line))
        elif word:
            return None
        elif ends_line:  # The line is blank, or ends in a separator.
            codes.append(Code(NO_MOVE, ends_line))
    return codes
