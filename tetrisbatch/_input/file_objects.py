"""An open file that a Python program hands to us, text or binary."""

import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from tetrisbatch import _system
from tetrisbatch._errors import InputError
from tetrisbatch._input.local_file import UNFINISHED, Version
from tetrisbatch._input.sources import STREAM_BLOCK, Source


class FileObject(Source):
    """It is read through its own methods, since it may have read ahead, and is left open."""

    def __init__(self, file: IO[Any], name: str | None = None) -> None:
        self._file = file
        own_name = getattr(file, "name", None)
        self.name = name or (own_name if own_name and isinstance(own_name, str) else "<file>")
        self._version: Version | None = None  # A regular file is watched for changes.
        self._is_live = False  # A pipe or a terminal is answered promptly.
        with suppress(AttributeError, OSError):  # `read` is all that a file must have.
            mode = os.fstat(file.fileno()).st_mode
            if stat.S_ISREG(mode):
                file.flush()  # Its owner's last writes are no change.
                self._version = Version.of(file.fileno())
            elif not file.seekable():
                self._is_live = stat.S_ISFIFO(mode) or file.isatty()

    def blocks(self) -> Iterator[bytes]:
        return self._prompt_blocks() if self._is_live else self._full_blocks()

    def has_data_waiting(self) -> bool:
        return not self._is_live or _system.is_readable(self._file.fileno(), 0)

    def rest_of_last_line(self) -> bytes:
        """It was read to its very end. So if it has grown, its writer is within that line."""
        if self._version and os.fstat(self._file.fileno()).st_size > self._version.status.st_size:
            raise InputError(UNFINISHED, self.name)
        return b""

    def _full_blocks(self) -> Iterator[bytes]:
        while True:
            block = self._file.read(STREAM_BLOCK)
            if block is None:
                raise OSError(errno.EAGAIN, "this file must be set to blocking", self.name)
            if self._version:
                self._version.check(self._file.fileno(), self.name)
            if not block:
                return
            yield _encoded(block)

    def _prompt_blocks(self) -> Iterator[bytes]:
        gathered = bytearray()
        while True:
            more = self._read_some()
            gathered += more
            if not more or len(gathered) >= STREAM_BLOCK or not self.has_data_waiting():
                yield bytes(gathered)
                gathered.clear()
            if not more:
                return

    def _read_some(self) -> bytes:
        """Wait only until there is something to read, and return nothing at the end."""
        file = self._file
        is_text = isinstance(file, io.TextIOBase)
        read = file.readline if is_text else getattr(file, "read1", file.read)
        some = read(STREAM_BLOCK)
        if not some and not _system.is_blocking(file.fileno()):  # "Not yet" looks like the end.
            _system.is_readable(file.fileno(), None)
            some = read(STREAM_BLOCK)
        return _encoded(some or b"")


def standard_input_of_program() -> FileObject:
    """Return `sys.stdin` from where it stands, as bytes unless the program has read it as text."""
    file: Any = sys.stdin
    if file is None:
        raise OSError(errno.EBADF, "standard input is closed", "<stdin>")
    with suppress(AttributeError, io.UnsupportedOperation):
        file.reconfigure(errors=file.errors)  # Python refuses this once some text has been read.
        file = file.buffer
    return FileObject(file, "<stdin>")


def _encoded(block: bytes | str) -> bytes:
    if not isinstance(block, str):
        return block
    try:
        return block.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # A lone surrogate is then refused with its place, as any bad word.
        return block.encode("utf-8", "surrogatepass")
