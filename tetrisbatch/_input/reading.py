"""Reads an input from front to back, for the commands that need no splitter.

Nothing is read before it is asked for, so a reader with a limit just stops. With `is_path`, "-"
and URLs are names like any other.
"""

import codecs
import os
from collections.abc import Generator, Iterable
from itertools import chain

from tetrisbatch._errors import InputError
from tetrisbatch._input.decoding import decode, plain_text, without_first_lines
from tetrisbatch._input.line_ends import with_line_feeds
from tetrisbatch._input.locations import open_location
from tetrisbatch._input.sources import STANDARD_INPUT
from tetrisbatch._input.top import Top


def read_stored(location: str, *, is_path: bool = False) -> Generator[bytes, None, None]:
    """Yield the input's bytes as they are."""
    with open_location(location, is_path=is_path) as source:
        yield from filter(None, source.blocks())


def read_text(location: str, *, is_path: bool = False) -> Generator[str, None, None]:
    """Yield decoded text with LF for every line end. Bytes that are not UTF-8 stay as escapes."""
    with open_location(location, is_path=is_path) as source:
        blocks = with_line_feeds(decode(source.blocks(), source.name))
        yield from codecs.iterdecode(blocks, "utf-8-sig", "surrogateescape")


def join_up_to(blocks: Iterable[str], longest: int) -> str:
    """Join the blocks. One more character than `longest` tells that the text is too long."""
    text = ""
    for block in blocks:
        text += block
        if len(text) > longest:
            break
    return text[: longest + 1]


def read_line(location: str, number: int | None, top: Top) -> Generator[bytes, None, None]:
    """Yield one line in blocks, without its LF. With no `number`, it must be the input's only one.

    Raise InputError if there is no such line.
    """
    with open_location(location) as source:
        text = without_first_lines(top.checked(plain_text(source), source, 1), (number or 1) - 1)
        for block in filter(None, text):
            line, line_end, rest = block.partition(b"\n")
            yield line
            if line_end:
                break
        else:
            raise InputError("the input ends before this line", source.name, number or 1)
        is_typed = location == STANDARD_INPUT and os.isatty(0)
        if number is None and not is_typed and any(more.strip() for more in chain([rest], text)):
            raise InputError("this has several lines: choose one with --line N", source.name)
