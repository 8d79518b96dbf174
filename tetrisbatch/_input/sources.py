"""Sources of blocks of bytes: files, read at any offset, and streams, read from front to back."""

import fcntl
import mmap
import os
import select
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Self

from tetrisbatch._errors import InputError, named, without_secrets
from tetrisbatch._input.line_ends import line_start

STANDARD_INPUT = "-"
# A stream yields this before it waits, so that all answers so far are written. Any empty block
# has that effect, which is harmless.
PAUSE = b""
FILE_BLOCK = 1 << 17  # small enough to be still in the cache when the engine reads it
STREAM_BLOCK = 1 << 21
CHANGED = "the file changed while it was being read"

_SAMPLES, _SAMPLE_SIZE = 16, 4096
_APPEND_SECONDS = 0.05
_WIDEST_PIPE = 1 << 20  # that Linux allows by default
_SELECTABLE = 1024  # descriptors, by FD_SETSIZE


def is_url(location: str) -> bool:
    """Say whether this starts with a scheme, or with a chain of them as `simplecache::s3://`."""
    schemes, found, _ = location.partition("://")
    return bool(found) and all(
        scheme[:1].isalpha() and scheme.replace("+", "").isalnum() for scheme in schemes.split("::")
    )


def input_name(location: str) -> str:
    """What messages call an input."""
    return "<stdin>" if location == STANDARD_INPUT else without_secrets(location)


class Source(ABC):
    """An open input."""

    name: str
    size: int | None = None

    @abstractmethod
    def blocks(self) -> Iterator[bytes]:
        """The stored bytes, from where the input stands to its end."""

    def close(self) -> None:  # noqa: B027  # not every source holds something
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class File(Source):
    """An input that can be read at any offset, as the one version that was opened."""

    size: int
    start = 0  # standard input may be part-read

    @abstractmethod
    def read(self, start: int, end: int, block_size: int = ...) -> Iterator[bytes]:
        """All of a range, or InputError if the file has changed."""

    @abstractmethod
    def line_start(self, start: int, end: int) -> int:
        """The offset after the first line end in the window, or 0. A final CR does not count."""

    @abstractmethod
    def check_unchanged(self) -> None:
        """Raises InputError if the file is no longer the version that was opened."""

    @abstractmethod
    def fingerprint(self) -> Hashable:
        """Tells another machine whether it sees the same file."""


class LocalFile(File):
    """Without a `status`, as for a file of our own, changes are not looked for."""

    def __init__(
        self, descriptor: int, name: str, size: int, status: os.stat_result | None = None
    ) -> None:
        self.descriptor = descriptor
        self.name = name
        self.size = size
        self._status = status
        self._checksum = self._sample() if status else 0

    def blocks(self) -> Iterator[bytes]:
        step = 2 * STREAM_BLOCK  # UTF-16 halves as it is decoded
        for start in range(self.start, self.size, step):
            yield from self.read(start, min(start + step, self.size), step)

    def read(self, start: int, end: int, block_size: int = FILE_BLOCK) -> Iterator[bytes]:
        while start < end:
            if not (block := self._read_at(start, min(block_size, end - start))):
                raise self._truncated()
            start += len(block)
            if start == end:
                self.check_unchanged()
            yield block

    def line_start(self, start: int, end: int) -> int:
        # Only this window is mapped, as mapped pages count as resident memory.
        base = start - start % mmap.ALLOCATIONGRANULARITY
        try:
            with (
                mmap.mmap(self.descriptor, end - base, prot=mmap.PROT_READ, offset=base) as mapped,
                memoryview(mapped)[start - base :] as window,
            ):
                found = line_start(window)
        except (ValueError, EOFError):
            raise self._truncated() from None
        return found and start + found

    def check_unchanged(self) -> None:
        """A write that left the file longer, and its samples as they were, was an append."""
        now = os.fstat(self.descriptor)
        if self._status is None or now.st_ctime_ns == self._status.st_ctime_ns:
            return
        is_written = now.st_mtime_ns != self._status.st_mtime_ns
        if is_written and now.st_size == self.size:
            time.sleep(_APPEND_SECONDS)  # an append sets the time before it sets the size
            now = os.fstat(self.descriptor)
        if now.st_size < self.size:
            raise self._truncated()
        if (is_written and now.st_size == self.size) or self._sample() != self._checksum:
            raise InputError(CHANGED, self.name)

    def fingerprint(self) -> Hashable:
        return self.size, self._sample(_SAMPLE_SIZE)  # all of a small file

    def close(self) -> None:
        os.close(self.descriptor)

    def _sample(self, least_step: int = FILE_BLOCK) -> int:
        """A checksum of both ends, and of even steps between them."""
        last = max(0, self.size - _SAMPLE_SIZE)
        checksum = 0
        for start in (*range(0, last, max(least_step, last // _SAMPLES)), last):
            checksum = zlib.crc32(self._read_at(start, self.size - last), checksum)
        return checksum

    def _read_at(self, start: int, size: int) -> bytes:
        try:
            return os.pread(self.descriptor, size, start)
        except OSError as error:
            raise named(error, self.name) from None

    def _truncated(self) -> InputError:
        return InputError("the file was truncated while it was being read", self.name)


class LocalStream(Source):
    """A pipe, a terminal, or a file that cannot be mapped."""

    def __init__(self, descriptor: int, name: str, read_ahead: bytes = b"") -> None:
        self._read_ahead = read_ahead
        self._descriptor = descriptor
        self.name = name

    def blocks(self) -> Iterator[bytes]:
        """Blocks are large when the writer is ahead of us, and prompt when it is not."""
        if self._read_ahead:
            yield self._read_ahead
        # Reused, since `os.read` shrinks a new buffer each time, which fragments the heap.
        buffer = memoryview(mmap.mmap(-1, STREAM_BLOCK, mmap.MAP_PRIVATE))
        size = last_read = 0
        widened = False
        while True:
            in_flow = last_read >= 4096
            if size == STREAM_BLOCK or not is_ready(self._descriptor, 0.002 if in_flow else 0):
                if size:
                    yield bytes(buffer[:size])
                size = 0
                if not is_ready(self._descriptor, 0.002 if in_flow else 0):
                    yield PAUSE
            if in_flow and not widened:
                with suppress(AttributeError, OSError):  # not a Linux pipe: only speed is lost
                    fcntl.fcntl(self._descriptor, fcntl.F_SETPIPE_SZ, _WIDEST_PIPE)
                widened = True
            if not (last_read := self._read_into(buffer[size:])):
                break
            size += last_read
        if size:
            yield bytes(buffer[:size])

    def close(self) -> None:
        os.close(self._descriptor)

    def _read_into(self, buffer: memoryview) -> int:
        while True:
            try:
                return os.readv(self._descriptor, [buffer])
            except BlockingIOError:
                is_ready(self._descriptor, None)
            except OSError as error:
                raise named(error, self.name) from None


def is_ready(descriptor: int, seconds: float | None) -> bool:
    """Wait until a read would not. On macOS `poll` misses terminals and a named pipe's end."""
    if descriptor < _SELECTABLE:
        return bool(select.select([descriptor], [], [], seconds)[0])
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return bool(poll.poll(None if seconds is None else 1000 * seconds))
