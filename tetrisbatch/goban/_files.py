"""Open a saved board, and hand it to the reader for its form."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from tetrisbatch._errors import InputError
from tetrisbatch._text import wide_encoding
from tetrisbatch.goban._board import Goban
from tetrisbatch.goban._drawing import BLOCK_SIZE, read_blocks

_LOOKS_LIKE_SGF = re.compile(r"\A\s*\(|\(\s*;")  # a record may follow a mail's heading


def load(path: str | os.PathLike[str], move: int | None = None) -> Goban:
    """Read a drawing, or replay an SGF record: all of it, or its first `move` moves.

    Raises InputError for a bad file, and OSError for one that cannot be read.
    """
    with open(path, "rb") as stream:
        return read_stream(stream, os.fsdecode(path), move)


def read_stream(stream: BinaryIO, name: str, move: int | None) -> Goban:
    if move is not None and move < 0:
        raise ValueError(f"move must be 0 or more, not {move}")
    try:
        return _read(_text_blocks(stream), move)
    except InputError as error:
        raise InputError(error.cause, name, error.line, error.column) from None


def _read(blocks: Iterator[str], move: int | None) -> Goban:
    first = next(blocks)
    blocks = chain([first], blocks)
    if _LOOKS_LIKE_SGF.search(first):
        from tetrisbatch.goban._replay import replay  # only a record pays for importing sgfmill

        return replay(blocks, move)
    if move is not None:
        raise InputError("this is a drawing, not an SGF record: it has no moves to stop at")
    grid = read_blocks(blocks)
    if not grid.height:
        raise InputError("there is no board here: expected rows of #, o and . or an SGF record")
    return Goban._from_grid(grid)


def _text_blocks(stream: BinaryIO) -> Iterator[str]:
    """Decode a block at a time, so that a file past the limit is never read to its end."""
    block = stream.read(BLOCK_SIZE)
    wide = wide_encoding(block)
    codec = codecs.getincrementaldecoder(wide or "utf-8-sig")
    errors = "replace" if wide else "surrogateescape"
    decoder = io.IncrementalNewlineDecoder(codec(errors), translate=True)
    # A short block is the last. Reading on would make a terminal wait for a second Ctrl-D.
    while len(block) == BLOCK_SIZE:
        yield decoder.decode(block)
        block = stream.read(BLOCK_SIZE)
    yield decoder.decode(block, final=True)
