"""gzip, bzip2, xz and zstd. Each is a row of COMPRESSIONS, and is imported when it is first used.

An *archive* is a compressed input. It is a series of *members*, each compressed by itself, as
`cat a.gz b.gz` makes. BGZF is a form of gzip whose last member is always empty.

The libraries' decompressors are driven directly, because their file objects take a damaged later
member for trailing garbage, and end early without a word.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from tetrisbatch._errors import InputError, printable
from tetrisbatch._input.sources import STREAM_BLOCK, Block

# When a member ends, the library copies the input that is left over. So it is fed in small slices.
_SLICE = 1 << 14
_MOST_OUTPUT = 1 << 17  # One call of a decompressor gives at most so many bytes.
_PADDING = b"\0\t\n\r \x1a"  # Tapes, editors and `echo` leave these after an archive.
_WINDOW_BITS = 28  # `xz -9` needs 26, and `zstd --long` 27, but a header can ask for gigabytes.
_SHORTEST_HEADER, _LONGEST_HEADER = 16, 1 << 20
_BGZF_FIELD = b"BC\2\0"  # It starts the extra field of each gzip header in BGZF.
_TOO_WIDE = f"needs a window over the limit of {2**_WINDOW_BITS >> 20} MiB: pipe it in from"
# These errors do not mean that the archive is damaged. Only the library's message tells them apart.
_CAUSES_BY_MESSAGE = {
    "Memory usage limit": f"{_TOO_WIDE} `xz -dc FILE`",
    "too much memory": f"{_TOO_WIDE} `zstd -dc --long=31 FILE`",
    "Dictionary mismatch": "needs its dictionary: pipe it in from `zstd -dc -D DICTIONARY FILE`",
}


class Decompressor(Protocol):
    """It reads one member, as `bz2.BZ2Decompressor` does."""

    @property
    def eof(self) -> bool: ...
    @property
    def needs_input(self) -> bool: ...
    @property
    def unused_data(self) -> bytes | None: ...
    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


class Compressor(Protocol):
    def compress(self, data: Block, /) -> bytes: ...
    def flush(self) -> bytes: ...


class Compression(NamedTuple):
    name: str
    suffix: str
    starts: tuple[bytes, ...]  # Its data starts with one of these.
    decompressor: Callable[[], Decompressor]
    compressor: Callable[[], Compressor]


def _gzip_decompressor() -> Any:
    from isal import igzip_lib

    return igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP)


def _gzip_compressor() -> Any:
    from isal import isal_zlib

    return isal_zlib.compressobj(wbits=31)  # This number asks for gzip's header and trailer.


def _bzip2_decompressor() -> Decompressor:
    import bz2

    return bz2.BZ2Decompressor()


def _bzip2_compressor() -> Compressor:
    import bz2

    return bz2.BZ2Compressor()


def _xz_decompressor() -> Decompressor:
    import lzma

    return lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=2**_WINDOW_BITS + 2**20)


def _xz_compressor() -> Compressor:
    import lzma

    return lzma.LZMACompressor(preset=1)  # The default takes 94 MB.


def _zstd_decompressor() -> Any:
    zstd = _zstd()
    return zstd.ZstdDecompressor(options={zstd.DecompressionParameter.window_log_max: _WINDOW_BITS})


def _zstd_compressor() -> Any:
    zstd = _zstd()
    return zstd.ZstdCompressor(options={zstd.CompressionParameter.checksum_flag: 1})


def _zstd() -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd


# "BZh" alone may start a game's name, so two more bytes are wanted: the level, and then "1" if a
# block follows, or 0x17 if the member is empty.
_BZIP2_STARTS = tuple(b"BZh%d%b" % (n, block) for n in range(1, 10) for block in (b"1", b"\x17"))
# zstd data may start with any of 16 kinds of skippable frame.
_ZSTD_STARTS = (b"\x28\xb5\x2f\xfd", *(b"%c\x2a\x4d\x18" % kind for kind in range(0x50, 0x60)))
GZIP = Compression("gzip", ".gz", (b"\x1f\x8b",), _gzip_decompressor, _gzip_compressor)
COMPRESSIONS = (
    GZIP,
    Compression("bzip2", ".bz2", _BZIP2_STARTS, _bzip2_decompressor, _bzip2_compressor),
    Compression("xz", ".xz", (b"\xfd7zXZ\0",), _xz_decompressor, _xz_compressor),
    Compression("zstd", ".zst", _ZSTD_STARTS, _zstd_decompressor, _zstd_compressor),
)


def compression_of(head: bytes) -> Compression | None:
    return next((each for each in COMPRESSIONS if head.startswith(each.starts)), None)


def compression_named_by(path: str) -> Compression | None:
    return next((each for each in COMPRESSIONS if path.lower().endswith(each.suffix)), None)


@contextmanager
def refusing_if_missing(compression: Compression, name: str) -> Iterator[None]:
    """A Python that was compiled without a compression's library lacks its module."""
    try:
        yield
    except ImportError as error:
        cause = f"this Python was built without {compression.name} ({error}): use another Python"
        raise InputError(cause, name) from None


def decompress(blocks: Iterable[Block], name: str) -> Iterator[bytes]:
    """Yield an archive's text. Raise InputError unless it is whole members and padding."""
    archive = _Archive(name)
    for block in blocks:
        yield from _gathered(archive.feed(block))
    yield from _gathered(archive.finish())


def _gathered(texts: Iterator[bytes]) -> Iterator[bytes]:
    """Join small texts into blocks that are worth a worker's while. Yield at least once."""
    gathered = bytearray()
    try:
        for text in texts:
            gathered += text
            if len(gathered) >= STREAM_BLOCK:
                yield bytes(memoryview(gathered)[:STREAM_BLOCK])
                del gathered[:STREAM_BLOCK]
    except InputError:
        yield bytes(gathered)  # The games before the damage are still answered.
        raise
    yield bytes(gathered)


class _Archive:
    """Call `feed` with each block of an archive, and then `finish`. Both yield its text."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._unread = b""
        self._member: Decompressor | None = None  # There is none between members.
        self._kind = ""  # This names the latest member's compression.
        self._is_bgzf = False
        self._member_has_text = False

    def feed(self, block: Block) -> Iterator[bytes]:
        for start in range(0, len(block), _SLICE):
            self._unread += block[start : start + _SLICE]
            yield from self._texts(is_final=False)

    def finish(self) -> Iterator[bytes]:
        yield from self._texts(is_final=True)
        if self._member:
            raise self._error("ends too soon: the file is truncated")
        if self._is_bgzf and self._member_has_text:  # BGZF ends in an empty member.
            cause = "the BGZF data lacks its end marker: the file is truncated"
            advice = "if it never had one, pipe it in from `gzip -dc FILE`"
            raise InputError(f"{cause} ({advice})", self._name)

    def _texts(self, is_final: bool) -> Iterator[bytes]:
        """Yield all the text that can be had without more input."""
        while True:
            if self._member is None:
                self._unread = self._unread.lstrip(_PADDING)
                if not self._unread or not (is_final or self._has_whole_header()):
                    return
                self._member = self._start_member()
            if self._member.needs_input and not self._unread:
                return
            text = self._decompress_some(self._member)
            self._member_has_text = self._member_has_text or bool(text)
            yield text
            if self._member.eof:
                self._unread, self._member = self._member.unused_data or b"", None

    def _start_member(self) -> Decompressor:
        compression = compression_of(self._unread)
        if compression is None:
            excerpt = printable(self._unread[:13].decode("ascii", "surrogateescape"), 12)
            raise self._error(f"is followed by other bytes: '{excerpt}'")
        self._kind = compression.name
        self._is_bgzf = compression is GZIP and self._unread[12:16] == _BGZF_FIELD
        self._member_has_text = False
        with refusing_if_missing(compression, self._name):
            return compression.decompressor()

    def _decompress_some(self, member: Decompressor) -> bytes:
        data, self._unread = self._unread, b""
        try:
            return member.decompress(data, _MOST_OUTPUT)
        except MemoryError:
            raise
        except Exception as error:  # Each library has a class of its own.
            causes = (cause for words, cause in _CAUSES_BY_MESSAGE.items() if words in str(error))
            raise self._error(next(causes, f"is corrupt: {error}")) from None

    def _has_whole_header(self) -> bool:
        """Say whether the next member can start. `isal` calls a gzip header in pieces corrupt."""
        data = self._unread
        if len(data) > _LONGEST_HEADER:
            raise InputError("a gzip header is longer than the limit of 1 MiB", self._name)
        if len(data) < _SHORTEST_HEADER:
            return False
        return not data.startswith(GZIP.starts) or _is_whole_gzip_header(data)

    def _error(self, complaint: str) -> InputError:
        return InputError(f"the {self._kind} data {complaint}", self._name)


def _is_whole_gzip_header(data: bytes) -> bool:
    """A header has ten bytes, and then the optional fields that its flags announce (RFC 1952)."""
    flags = data[3]
    has_extra_field, has_name, has_comment = flags & 4, flags & 8, flags & 16
    end = 10
    if has_extra_field:
        end += 2 + int.from_bytes(data[10:12], "little")
    for has_string in has_name, has_comment:
        if has_string:
            zero = data.find(0, end)
            if zero < 0:
                return False
            end = zero + 1
    return end + 2 <= len(data)  # It may end in a checksum of two bytes.
