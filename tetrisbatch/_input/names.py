# cython: boundscheck=False, wraparound=False
"""Takes the name off the front of each line, for `--id`, and leaves the moves.

A name ends at the first tab, comma or semicolon, or is quoted as in CSV. A *raw* name is as it
was written, quotes and all. Most lines are *simple*, and take a short cut: they lie within one
block, and have a good name and no quote.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import cython
from cython.cimports.cpython.bytearray import PyByteArray_FromStringAndSize, PyByteArray_Resize
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memchr, memcmp, memcpy
from cython.cimports.tetrisbatch._input.line_ends import LF, STRIDE, lowest_bit, matches_in_stride
from cython.cimports.tetrisbatch._input.quotes import QuoteCheck

from tetrisbatch._errors import InputError, Mistake
from tetrisbatch._input.lines import Lines
from tetrisbatch._input.sources import Block

LONGEST_NAME = 4096  # A name may have so many bytes.
_LONGEST_NAME = cython.declare(cython.Py_ssize_t, LONGEST_NAME)
_QUOTED = b'"((?:[^"]|"")*)"'  # It matches "Smith, Al" and "the ""best"" game".
_NOT_FOUND = cython.declare(cython.Py_ssize_t, -1)
# The short cut copies a name up to such a byte. The last of them starts a byte-order mark.
_STOPS_SIMPLE_NAME = cython.declare(
    cython.uchar[256], [byte in b",;\t\n\0\xef" for byte in range(256)]
)


def name_text(raw: bytes) -> str:
    """Return a name without its quotes. Bytes that are not UTF-8 stay as escapes."""
    if raw.startswith(b'"'):
        quoted = re.fullmatch(_QUOTED, raw)
        raw = quoted[1].replace(b'""', b'"') if quoted else raw
    return raw.decode("utf-8", "surrogateescape")


def is_nameless(raw: bytes) -> bool:
    """Say whether a name is empty, or is the `sep=;` with which a spreadsheet's file may start."""
    return re.fullmatch(rb' *"?(sep=.?)?"? *', raw) is not None and raw.count(b'"') != 1


def name_width(raw: bytes) -> int:
    """Count the characters that a name and its delimiter take."""
    return len(raw.decode("utf-8", "surrogateescape")) + 1


def without_name(line: Iterable[bytes]) -> Iterator[bytes]:
    """Yield one line, with spaces in place of its name. Raise InputError if it is a bad one."""
    splitter = NameSplitter()
    is_past_name = False
    for block in chain(line, [b"\n"]):
        lines = splitter.split(block)
        moves = bytes(lines.moves).removesuffix(b"\n")
        if moves and not is_past_name:
            is_past_name = True
            yield b" " * name_width(lines.names.partition(b"\n")[0])
        yield moves
        if lines.errors:
            raise lines.errors[0]


@cython.final
@cython.cclass
class NameSplitter:
    """Call `split` with each block of plain text in turn."""

    unread: bytes  # A line that broke off within its name waits here.
    name: bytes  # This is the unfinished line's, once it has been read.
    is_past_name: cython.bint
    is_bad: cython.bint  # The unfinished line has a bad name, so its moves are dropped.
    quotes: QuoteCheck
    # This count lets a test see that the short cut is taken.
    simple_lines = cython.declare(cython.Py_ssize_t, visibility="readonly")

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Forget the unfinished line."""
        self.unread = self.name = b""
        self.is_past_name = self.is_bad = False
        self.quotes = QuoteCheck()

    def split(self, block: Block) -> Lines:
        """Copy the block's names into one text and its moves into another, with an LF for each row.

        `names` and `moves` point to where the next byte of each text goes.
        """
        joined: bytes = self.unread + bytes(block)
        self.unread = b""
        text: cython.p_const_uchar = joined
        size: cython.Py_ssize_t = len(joined)
        # These are not filled with zeros first, as that would take as long as copying the lines.
        all_moves = PyByteArray_FromStringAndSize(cython.NULL, size)
        all_names = PyByteArray_FromStringAndSize(cython.NULL, len(self.name) + size)
        first_move: cython.p_char = all_moves
        first_name: cython.p_char = all_names
        memcpy(first_name, cython.cast(cython.p_char, self.name), len(self.name))
        moves: cython.p_char = first_move
        names: cython.p_char = first_name + len(self.name)
        name: cython.p_char = first_name  # The current line's name starts here.
        errors = {}
        row: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t = 0
        next_quote: cython.Py_ssize_t = _NOT_FOUND  # Most logs have none, so it is rarely sought.
        name_size: cython.Py_ssize_t
        moves_size: cython.Py_ssize_t
        while at < size:
            if next_quote < at:
                next_quote = _find(text, at, size, ord('"'))
            # Take the short cut, if the line is simple.
            if not self.is_past_name:
                name_size, moves_size = _copy_simple_line(text + at, next_quote - at, names, moves)
                if moves_size:
                    names = name = names + name_size
                    moves += moves_size
                    at += name_size + moves_size
                    row += 1
                    self.simple_lines += 1
                    continue
            # Any other line takes three steps: its name, its moves, and its end if that is here.
            end: cython.Py_ssize_t = _find(text, at, size, ord("\n"))
            if not self.is_past_name:
                if end - at >= 3 and memcmp(text + at, b"\xef\xbb\xbf", 3) == 0:
                    at += 3  # A byte-order mark is no part of a name.
                length: cython.Py_ssize_t = _name_length(text + at, end - at)
                if length == _NOT_FOUND:
                    if end == size and end - at <= _LONGEST_NAME:
                        self.unread = joined[at:]
                        break
                    length = min(end - at, _LONGEST_NAME + 1)
                    error = _name_error(joined[at : at + length])
                    if error:
                        errors[row] = error
                        self.is_bad = True
                memcpy(names, text + at, length)
                names += length
                at = min(at + length + 1, end)
                self.is_past_name = True
            if not self.is_bad:
                if next_quote < at:
                    next_quote = _find(text, at, size, ord('"'))
                may_span_blocks: cython.bint = row == 0 or end == size
                if next_quote < end or may_span_blocks:
                    self.quotes.read(text + at, end - at)
                memcpy(moves, text + at, end - at)
                moves += end - at
            if end < size:
                if self.quotes.has_read:
                    error = self.quotes.end_line()
                    if error:
                        errors[row] = error
                moves[0] = names[0] = ord("\n")
                moves += 1
                names += 1
                name = names
                row += 1
                self.is_past_name = self.is_bad = False
            at = end + 1
        self.name = name[: names - name]
        PyByteArray_Resize(all_moves, moves - first_move)
        return Lines(all_moves, first_name[: names - first_name], errors)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _copy_simple_line(
    line: cython.p_const_uchar, size: cython.Py_ssize_t, name: cython.p_char, moves: cython.p_char
) -> tuple[cython.Py_ssize_t, cython.Py_ssize_t]:
    """Copy a line's two parts while seeking their ends, within `size` bytes that have no quote.

    Return their sizes, each with the byte that ends it. Both are 0 if the line is not simple.
    """
    length: cython.Py_ssize_t = 0
    longest: cython.Py_ssize_t = min(size - 1, _LONGEST_NAME)
    while length < longest and not _STOPS_SIMPLE_NAME[line[length]]:
        name[length] = line[length]
        length += 1
    if line[length] in b",;\t":
        name[length] = LF
        rest: cython.p_const_uchar = line + length + 1
        start: cython.Py_ssize_t = 0
        while length + 1 + start + STRIDE <= size:
            memcpy(moves + start, rest + start, STRIDE)
            line_ends: uint64_t = matches_in_stride(rest + start, LF)
            if line_ends:
                return length + 1, start + lowest_bit(line_ends) + 1
            start += STRIDE
    return 0, 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _name_length(line: cython.p_const_uchar, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Measure a good name, which a delimiter follows. Anything else is _NOT_FOUND."""
    is_quoted: cython.bint = size > 0 and line[0] == ord('"')
    is_in_quotes: cython.bint = False
    at: cython.Py_ssize_t
    for at in range(min(size, _LONGEST_NAME + 1)):
        byte: cython.uchar = line[at]
        if byte == 0:
            break
        if is_quoted and byte == ord('"'):
            is_in_quotes = not is_in_quotes  # A doubled quote closes and opens again.
        elif not is_in_quotes:
            if byte in b",;\t" or (is_quoted and byte == ord(" ")):
                return at
            if is_quoted:
                break
    return _NOT_FOUND


def _name_error(start: bytes) -> InputError | None:
    """Say why the start of a line is not a name and a delimiter. A blank line has no error."""
    if is_nameless(start) and len(start) <= LONGEST_NAME:
        return None
    mistake = Mistake.BAD_NAME
    is_quoted = start.startswith(b'"')
    has_closing_quote = is_quoted and b'"' in start[1:]
    if b"\0" in start:
        cause = "this name has NUL bytes, as a rotated log may: remove them with `tr -d '\\0'`"
    elif len(start) > LONGEST_NAME and b'"' not in start[1:LONGEST_NAME]:
        cause = f"this name is too long: the limit is {LONGEST_NAME:,} bytes"
    elif is_quoted and not re.fullmatch(_QUOTED, start):
        cause = 'a quoted name needs a closing " and then a comma: write "" for a quote inside it'
        if not has_closing_quote:  # The cell may go on in the next line.
            mistake = Mistake.TABLE_ROW
    else:
        cause = "this line is not a name and moves, as it has no tab, comma or semicolon"
    return InputError(cause, column=1, mistake=mistake)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _find(
    text: cython.p_const_uchar, at: cython.Py_ssize_t, size: cython.Py_ssize_t, byte: cython.int
) -> cython.Py_ssize_t:
    """Return the offset of the next such byte, or `size` if there is none."""
    found = cython.cast(cython.p_const_uchar, memchr(text + at, byte, size - at))
    return found - text if found else size
