"""Turns an input, as it was saved, into plain text, so that later stages know only one form.

*Plain text* is not compressed, has ASCII as single bytes, and ends every line in LF. A UTF-8
byte-order mark stays in, as joined files may have one on any line: it counts as a separator.

Each step here takes blocks and yields blocks. It yields at least once, if only an empty block, for
each that it takes. So its caller can always deal with what has come before the next read waits.
A block that needs no change is passed on as it is, and not copied.
"""

import codecs
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain

from tetrisbatch._errors import InputError
from tetrisbatch._input.compression import compression_of, decompress
from tetrisbatch._input.line_ends import count_lines, with_line_feeds
from tetrisbatch._input.local_file import UNFINISHED
from tetrisbatch._input.sources import AnyBlock, Block, File, Source

HEAD_SIZE = 265  # So many bytes tell every form. The last of them are tar's mark.
CTRL_Z = b"\x1a"  # DOS tools end a file with it.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # It comes before UTF-16, whose mark it starts with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_TAR_MARKS = (b"ustar\x0000", b"ustar  \0")
_REFUSED_FORMS = {  # Each key lists the bytes that such a file may start with.
    (b"PK\3\4", b"PK\5\6", b"PK\7\x08"): (
        "a zip archive: unpack it with `unzip FILE`, or if it is a spreadsheet, save it as CSV"
    ),
    (b"\xd0\xcf\x11\xe0",): "an Office document: save it as CSV or as plain text",
    (b"7z\xbc\xaf",): "a 7z archive: unpack it with `7z x FILE`",
    (b"Rar!\x1a\7",): "a rar archive: unpack it with `unrar x FILE`",
    (b"\4\x22\x4d\x18", b"\2\x21\x4c\x18"): "lz4 data: pipe it in from `lz4 -dc FILE`",
    (b"\x1f\x9d",): "compress (.Z) data: pipe it in from `gzip -dc FILE`",
    (b"LZIP\1",): "lzip data: pipe it in from `lzip -dc FILE`",
    (b"\x5d\0\0",): "lzma data: pipe it in from `xz -dc FILE`",
    (b"\x89LZO",): "lzop data: pipe it in from `lzop -dc FILE`",
}


def plain_text(source: Source) -> Iterator[bytes]:
    """Yield a whole input as plain text."""
    return plain_text_of(source.blocks(), source)


def plain_text_of(stored: Iterable[AnyBlock], source: Source) -> Iterator[AnyBlock | bytes]:
    """Do the same, for a caller that reads the source's blocks in a way of its own."""
    blocks = decode(stored, source.name)
    text = with_line_feeds(blocks, is_live=source.size is None)
    return _with_last_line_ended(text, lambda: _rest_of_last_line(source))


def plain_range(file: File, start: int, end: int, block_size: int) -> Iterator[bytes]:
    """Yield some whole lines of a file that `can_be_cut`, as plain text."""
    text = with_line_feeds(file.read(start, end, block_size))
    return _with_last_line_ended(text, file.rest_of_last_line)


def can_be_cut(file: File) -> bool:
    """Say whether the file can be read from any line on, as an archive or UTF-16 cannot."""
    head = file.bytes_at(file.start, file.start + HEAD_SIZE)
    return not (compression_of(head) or _refused_form(head) or _wide_encoding(head))


def without_first_lines(text: Iterable[AnyBlock], count: int) -> Iterator[AnyBlock | bytes]:
    block: AnyBlock | bytes
    for block in text:
        if count:
            line_ends = count_lines([block])
            block = bytes(block).split(b"\n", count)[-1] if line_ends >= count else b""
            count = max(0, count - line_ends)
        yield block


def decode(blocks: Iterable[AnyBlock | bytes], name: str) -> Iterator[AnyBlock | bytes]:
    """Decompress, turn UTF-16 and UTF-32 into UTF-8, and drop a final Ctrl-Z."""
    head, blocks = yield from _peek(blocks)
    compression = compression_of(head)
    if compression:
        head, blocks = yield from _peek(decompress(blocks, name))
        if compression_of(head):
            cause = f"this is compressed twice: pipe it in from `{compression.name} -dc FILE`"
            raise InputError(cause, name)
    if form := _refused_form(head):
        raise InputError(f"this is not text, but {form}", name)
    if encoding := _wide_encoding(head):
        blocks = _as_utf8(blocks, encoding)
    yield from _without_final_ctrl_z(blocks)


def _peek(
    blocks: Iterable[AnyBlock],
) -> Generator[bytes, None, tuple[bytes, Iterable[AnyBlock | bytes]]]:
    """Return the first bytes, and all the blocks again. Call it with `yield from`.

    It yields an empty block whenever it must read on, as every step must. It stops at a line end,
    since the writer of a pipe may send no more until that line is answered.
    """
    blocks = iter(blocks)
    head = b""
    for block in blocks:
        head += block
        if len(head) >= HEAD_SIZE or b"\n" in head or b"\r" in head or compression_of(head):
            break
        yield b""
    return head[:HEAD_SIZE], chain([head], blocks)


def _refused_form(head: bytes) -> str | None:
    """Say what a file is that we cannot read, and what to do with it."""
    if head[257:HEAD_SIZE] in _TAR_MARKS:
        return "a tar archive: unpack it with `tar -xf FILE`"
    return next((form for marks, form in _REFUSED_FORMS.items() if head.startswith(marks)), None)


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, ASCII in UTF-16 still shows, as every other byte is zero.
    zeros = tuple(byte == 0 for byte in head[:4])
    if head[:4].isascii() and zeros in ((False, True) * 2, (True, False) * 2):
        return "utf-16-be" if zeros[0] else "utf-16-le"
    return None


def _as_utf8(blocks: Iterable[Block], encoding: str) -> Iterator[bytes]:
    # What cannot be decoded becomes U+FFFD, which is refused later, with its place.
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    for block in blocks:
        yield decoder.decode(block).encode()
    yield decoder.decode(b"", final=True).encode()


def _without_final_ctrl_z(blocks: Iterable[AnyBlock]) -> Iterator[AnyBlock | bytes]:
    held = b""  # A Ctrl-Z waits here until it is known not to be the last byte.
    for block in blocks:
        if not held and block[-1:] != CTRL_Z:
            yield block
            continue
        text = held + block
        held = CTRL_Z if text.endswith(CTRL_Z) else b""
        yield text.removesuffix(held)


def _with_last_line_ended(
    text: Iterable[AnyBlock], rest: Callable[[], bytes]
) -> Iterator[AnyBlock | bytes]:
    """Give the last line its LF if it has none, after the `rest` of it that has since arrived."""
    ending = b"\n"  # These are the last four bytes, which is room for an LF and a byte-order mark.
    for block in text:
        ending = (ending + block[-4:])[-4:]
        yield block
    # A byte-order mark alone is no line: it is all that an editor saves for an empty file.
    if not ending.removesuffix(codecs.BOM_UTF8).endswith(b"\n"):
        yield rest() + b"\n"


def _rest_of_last_line(source: Source) -> bytes:
    rest = source.rest_of_last_line()
    if rest and isinstance(source, File) and not can_be_cut(source):
        raise InputError(UNFINISHED, source.name)  # These bytes cannot be decoded by themselves.
    return rest
