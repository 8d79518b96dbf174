"""Users' text as a cell of CSV, which must stay text in a spreadsheet and on a terminal."""

import re
from functools import lru_cache

from tetrisbatch._errors import printable

FORMULA_STARTS = "=+-@\t\uff1d\uff0b\uff0d\uff20"  # The last four are the first in full width.
_CONTROLS = (*range(9), *range(10, 32), *range(0x7F, 0xA0))  # A tab, which is 9, is harmless.
_ESCAPES = {code: printable(chr(code)) for code in _CONTROLS}
_PLAIN_NUMBER = r"[-+][0-9]+(\.[0-9]+)?"
# Some spreadsheets split a line at every semicolon or tab, so a formula may start after those too.
_BEFORE_FORMULA = f'(?:^|(?<=[;\t]))(?=[ "]*[{re.escape(FORMULA_STARTS)}])'


@lru_cache(maxsize=1024)  # The causes of bad lines repeat themselves.
def text_cell(text: str) -> bytes:
    """Spell a cell. Bytes that were not UTF-8 go out as they came, since we cannot know better."""
    text = text.translate(_ESCAPES)
    if not re.fullmatch(_PLAIN_NUMBER, text):
        text = re.sub(_BEFORE_FORMULA, "'", text)
    # Quotes are used only where they must be: a reader that has seen none may take them for text.
    if "," in text or text.lstrip(" ").startswith('"'):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode("utf-8", "surrogateescape")
