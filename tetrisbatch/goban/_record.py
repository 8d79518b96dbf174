"""The text of an SGF record. sgfmill parses it; this adds the places that its errors lack."""

import contextlib
import re
from collections.abc import Iterable
from itertools import islice

from sgfmill import sgf_grammar

from tetrisbatch._errors import InputError, printable

MAX_CHARACTERS = 10_000_000

Node = dict[str, list[bytes]]  # each property's name, and its values

_START = re.compile(r"\(\s*;")
_CHARSET = re.compile(r"CA\s*\[([\w-]+)\]", re.ASCII)
_UNDECODED = re.compile("[\udc80-\udcff]")
_MORE_SGF = re.compile(r"\(\s*;|\A\s*[;()]|\b[BW]\[")
# Each of these two matches a [value] first, so as not to look inside it.
_VALUE = r"\[[^\\\]]*(?:\\.[^\\\]]*)*\]"
_NODE = re.compile(rf"{_VALUE} | (?P<found>;)", re.VERBOSE | re.DOTALL)
_MISPLACED = re.compile(
    rf"""{_VALUE} | (?P<found>
        \( (?!\s*;)                            # a variation that starts with no node
      | \) (?=\s*[^()\s])                      # anything but a variation after a variation
      | ; (?=\s*\[)                            # a value with no property
      | (?<![A-Za-z]) [A-Za-z]+ (?![A-Za-z]|\s*\[)  # a property with no value
    )""",
    re.VERBOSE | re.DOTALL,
)


class Record:
    """One game. `main_line` holds the nodes of its first variation at every branch."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._text = _in_own_charset(_join(blocks))
        start = _START.search(self._text)
        if not start:
            raise self._error("broken SGF record: it must start with (;", self._text.find("("))
        self._start = start.start()
        # Only comments and names can be other than ASCII. One byte each keeps offsets the same.
        data = self._text.encode("ascii", "replace")
        end = sgf_grammar.tokenise(data)[1]
        try:
            tree = sgf_grammar.parse_sgf_game(data)
        except ValueError as error:
            raise self._syntax_error(str(error), end) from None
        if more := _MORE_SGF.search(self._text[end:]):
            cause = "the game has ended, but more SGF follows: a file must hold one game"
            raise self._error(cause, end + more.end() - len(more[0].lstrip()))
        self.main_line: list[Node] = list(sgf_grammar.main_sequence_iter(tree))

    def error_in_node(self, cause: str, index: int) -> InputError:
        # First variations are written first, so the main line's nodes are the first in the file.
        nodes = (m for m in _NODE.finditer(self._text, self._start) if m["found"])
        return self._error(cause, next(islice(nodes, index, None)).start())

    def _syntax_error(self, cause: str, end: int) -> InputError:
        """Explain a failed parse, which could split the text into tokens as far as `end`."""
        if not cause.startswith("unexpected end"):  # sgfmill's words for running out of tokens
            for match in _MISPLACED.finditer(self._text, self._start, end):
                if match["found"]:
                    return self._error(f"broken SGF record: {cause}", match.start())
        rest = self._text[end:].lstrip()
        if not rest:
            return self._error("broken SGF record: it ends before its closing )", end)
        cause = "this [ is never closed" if rest[0] == "[" else f"unexpected '{printable(rest[0])}'"
        return self._error(f"broken SGF record: {cause}", len(self._text) - len(rest))

    def _error(self, cause: str, offset: int) -> InputError:
        line = self._text.count("\n", 0, offset) + 1
        return InputError(cause, line=line, column=offset - self._text.rfind("\n", 0, offset))


def _join(blocks: Iterable[str]) -> str:
    text = ""
    for block in blocks:
        text += block
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"the record is too long: the limit is {MAX_CHARACTERS:,} characters")
    return text


def _in_own_charset(text: str) -> str:
    """Obey CA[] where UTF-8 failed: in Shift JIS, GBK and Big5, half a character can be ] or \\."""
    if _UNDECODED.search(text) and (charset := _CHARSET.search(text)):
        with contextlib.suppress(LookupError, UnicodeError):
            return text.encode("utf-8", "surrogateescape").decode(charset[1], "replace")
    return text
