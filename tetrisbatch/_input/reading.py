"""The one way in for a reader that takes its input from front to back.

Nothing is read before it is asked for, so a reader with a limit just stops. With `is_path`, "-"
and URLs are names like any other.
"""

import codecs
import io
from collections.abc import Generator, Iterable
from contextlib import closing

from tetrisbatch._errors import InputError
from tetrisbatch._input.decoding import decode, skip_lines
from tetrisbatch._input.line_ends import before_line_end
from tetrisbatch._input.locations import open_location


def read_stored(location: str, *, is_path: bool = False) -> Generator[bytes, None, None]:
    """The input's bytes as they are."""
    with open_location(location, is_path=is_path) as source:
        yield from filter(None, source.blocks())


def read_blocks(location: str, *, is_path: bool = False) -> Generator[bytes, None, None]:
    """Decompressed, with UTF-16 and UTF-32 turned into UTF-8, and without a final Ctrl-Z."""
    with open_location(location, is_path=is_path) as source:
        yield from filter(None, decode(source.blocks(), source.name))


def read_text(location: str, *, is_path: bool = False) -> Generator[str, None, None]:
    """Blocks of text with plain newlines. Bytes that are not UTF-8 stay, for a parser to place."""
    codec = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(codec, translate=True)
    with closing(read_blocks(location, is_path=is_path)) as blocks:
        yield from map(decoder.decode, blocks)
    yield decoder.decode(b"", final=True)


def join_up_to(blocks: Iterable[str], longest: int) -> str:
    """Join the blocks. One more character than `longest` tells that the text is too long."""
    text = ""
    for block in blocks:
        text += block
        if len(text) > longest:
            break
    return text[: longest + 1]


def read_line(location: str, number: int) -> Generator[bytes, None, None]:
    """One line in blocks, without its end. Raises InputError if there is no such line."""
    exists = False
    with open_location(location) as source:
        for block in filter(None, skip_lines(decode(source.blocks(), source.name), number - 1)):
            exists = True
            yield (text := before_line_end(block))
            if len(text) < len(block):
                return
    if not exists:
        raise InputError("the input ends before this line", source.name, number)
