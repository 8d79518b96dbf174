"""Users' text as a cell of CSV, which must stay text in a spreadsheet and on a terminal."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tetrisbatch._errors import printable

FORMULA_STARTS = "=+-@\t\uff1d\uff0b\uff0d\uff20"  # The last four are wide forms of =+-@.
_CONTROLS = (*range(9), *range(10, 32), *range(0x7F, 0xA0))  # A tab, which is 9, is harmless.
_ESCAPES = {code: printable(chr(code)) for code in _CONTROLS}
_ESCAPES_BUT_LINE_BREAK = {code: escape for code, escape in _ESCAPES.items() if code != ord("\n")}
# A number such as -5 or +1.5e3 starts as a formula does, but is harmless.
_PLAIN_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
# Some spreadsheets split at every semicolon, tab or line break, so a formula may start there too.
# This matches the empty place before each `=` in `=1;=2`.
_BEFORE_FORMULA = re.compile(f'(?:^|(?<=[;\t\n]))(?=[ "]*[{re.escape(FORMULA_STARTS)}])')
_MAY_NEED_CARE = re.compile(f'^[ {re.escape(FORMULA_STARTS)}]|[",;\0-\x1f\x7f-\x9f]')


@lru_cache(maxsize=1024)  # The causes of bad lines repeat themselves.
def text_cell(text: str) -> bytes:
    """Spell a cell on one line. Bytes that were not UTF-8 go out as they came."""
    return _guarded(text.translate(_ESCAPES))


def kept_cells(texts: Iterable[str | None]) -> list[bytes]:
    """Spell the cells of a column of the input. They keep their line breaks."""
    cells = []
    for text in texts:
        if text is None:
            cells.append(b"")
        elif _MAY_NEED_CARE.search(text):
            cells.append(_guarded(text.translate(_ESCAPES_BUT_LINE_BREAK)))
        else:
            cells.append(text.encode())
    return cells


def _guarded(text: str) -> bytes:
    """Put an apostrophe before each formula, which makes it text, and quote the cell if need be."""
    if not _PLAIN_NUMBER.fullmatch(text):
        text = _BEFORE_FORMULA.sub("'", text)
    # Quotes are used only where they must be: a reader that has seen none may take them for text.
    if "," in text or "\n" in text or text.lstrip(" ").startswith('"'):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode("utf-8", "surrogateescape")
