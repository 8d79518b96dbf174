"""A regular file on this machine, read as the one version that was opened."""

import io
import os
import time
import zlib
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from tetrisbatch import _system
from tetrisbatch._errors import InputError, OnlyInParentError, named
from tetrisbatch._input.line_ends import find_line_end
from tetrisbatch._input.sources import CHANGED, FILE_BLOCK, STREAM_BLOCK, File

# Samples of a file's content are compared, to catch a rewrite that its size and time do not show.
_SAMPLES = 16
_SAMPLE_SIZE = 4096
_APPEND_SECONDS = 0.05  # An append sets the file's time before it sets its size.
PATIENCE_SECONDS = 1.0  # A writer has so long to finish the line that we found unfinished.
UNFINISHED = "the file is still being written, and its last line is unfinished: try again later"


class Version(NamedTuple):
    """What a file was like when it was opened."""

    status: os.stat_result
    checksum: int

    @staticmethod
    def of(descriptor: int) -> "Version":
        status = os.fstat(descriptor)
        return Version(status, _checksum_of_samples(descriptor, status.st_size, FILE_BLOCK))

    def check(self, descriptor: int, name: str) -> None:
        """Raise InputError if the file has changed by anything but an append."""
        then, now = self.status, os.fstat(descriptor)
        is_written = now.st_mtime_ns != then.st_mtime_ns
        # On Windows, ctime is the time of creation, so it does not tell alone.
        if not is_written and (now.st_ctime_ns, now.st_size) == (then.st_ctime_ns, then.st_size):
            return
        if is_written and now.st_size == then.st_size:
            time.sleep(_APPEND_SECONDS)
            now = os.fstat(descriptor)
        if now.st_size < then.st_size:
            raise _truncated(name)
        is_overwritten = is_written and now.st_size == then.st_size
        if is_overwritten:
            raise InputError(CHANGED, name)
        if _checksum_of_samples(descriptor, then.st_size, FILE_BLOCK) != self.checksum:
            raise InputError(CHANGED, name)


class LocalFile(File):
    """It owns its descriptor. `path` is where a worker should first look for the same file."""

    def __init__(self, descriptor: int, name: str, path: str | None, version: Version) -> None:
        self._file = io.FileIO(descriptor)
        self._path = path
        self._version = version
        self.name = name
        self.size = version.status.st_size

    def blocks(self) -> Iterator[bytes]:
        for start in range(self.start, self.size, STREAM_BLOCK):
            yield from self.read(start, min(start + STREAM_BLOCK, self.size), STREAM_BLOCK)

    def read(self, start: int, end: int, block_size: int = FILE_BLOCK) -> Iterator[bytes]:
        while start < end:
            block = self._read_at(start, min(block_size, end - start))
            if not block:
                raise _truncated(self.name)
            start += len(block)
            if start == end:
                self.check_unchanged()
            yield block

    @contextmanager
    def window(self, start: int, end: int) -> Iterator[memoryview]:
        """Map the range alone, as mapped pages count as the process's memory."""
        try:
            with _system.view_of_file(self.fileno(), start, end) as window:
                yield window
        except (ValueError, EOFError):  # The pages had gone before the mapping, or went after it.
            raise _truncated(self.name) from None

    def rest_of_last_line(self) -> bytes:
        """Wait a little for a writer that is in the middle of that line, and refuse a slow one."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            appended = self._read_at(self.size, STREAM_BLOCK)
            if not appended:
                return b""
            line_end = find_line_end(appended, len(appended))
            if line_end:
                return appended[: line_end.start]
            if time.monotonic() > deadline:
                raise InputError(UNFINISHED, self.name)
            time.sleep(_APPEND_SECONDS)

    def check_unchanged(self) -> None:
        self._version.check(self.fileno(), self.name)

    def fingerprint(self) -> Hashable:
        return self.size, _checksum_of_samples(self.fileno(), self.size, _SAMPLE_SIZE)

    def fileno(self) -> int:
        return self._file.fileno()

    def close(self) -> None:
        self._file.close()

    __del__ = close

    def __reduce__(self) -> tuple[object, ...]:
        """A descriptor means nothing to another process, so a worker opens the file again."""
        paths = [self._path, _system.path_of_open_file(self.fileno())]
        return _open_again, (list(filter(None, paths)), self.name, self._version)

    def _read_at(self, start: int, size: int) -> bytes:
        try:
            return _system.read_at(self.fileno(), size, start)
        except OSError as error:
            raise named(error, self.name) from None


def _open_again(paths: list[str], name: str, version: Version) -> LocalFile:
    """Open the very file that the parent holds. If a log was rotated, its path leads to another."""
    for path in paths:
        with suppress(OSError):
            file = LocalFile(_system.open_without_waiting(path), name, path, version)
            if os.path.samestat(os.fstat(file.fileno()), version.status):
                return file
    raise OnlyInParentError


def _checksum_of_samples(descriptor: int, size: int, least_step: int) -> int:
    """Return a checksum of both ends of the file, and of even steps between them."""
    sample_size = min(size, _SAMPLE_SIZE)
    last_start = size - sample_size
    step = max(least_step, last_start // _SAMPLES)
    checksum = 0
    for start in (*range(0, last_start, step), last_start):
        checksum = zlib.crc32(_system.read_at(descriptor, sample_size, start), checksum)
    return checksum


def _truncated(name: str) -> InputError:
    return InputError("the file was truncated while it was being read", name)
