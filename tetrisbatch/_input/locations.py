"""Opens what the user names: a path, a URL, standard input, or a Python file object."""

import errno
import io
import mmap
import os
import stat
import sys
from contextlib import suppress
from typing import IO, Any

from tetrisbatch._errors import named
from tetrisbatch._input.file_objects import FileObject, take_read_ahead
from tetrisbatch._input.sources import (
    STANDARD_INPUT,
    LocalFile,
    LocalStream,
    Source,
    input_name,
    is_url,
)

_STANDARD_INPUT_PATHS = ("/dev/stdin", "/dev/fd/0")  # opened anew, they would repeat what was read


def open_location(location: str, *, is_path: bool = False) -> Source:
    """With `is_path`, "-" and URLs are names like any other."""
    path = location if is_path else local_path(location)
    if path is None and location != STANDARD_INPUT:
        return _open_url(location)
    name = input_name(location) if path is None else path
    try:
        if path is None or path in _STANDARD_INPUT_PATHS:
            return _open_standard_input(name)
        return _open_descriptor(os.open(path, os.O_RDONLY), name)
    except OSError as error:
        raise named(error, name) from None


def file_object_source(file: IO[Any]) -> Source:
    """An open binary or text file, read from where it stands. It is left open."""
    if file is sys.stdin and _is_on_standard_input(file):
        return open_location(STANDARD_INPUT)
    return FileObject(file)


def local_path(location: str) -> str | None:
    """None for standard input and for remote URLs."""
    scheme, _, path = location.partition("://")
    if not (path and scheme.lower() in ("file", "local")):
        return None if location == STANDARD_INPUT or is_url(location) else location
    if os.path.lexists(as_typed := os.path.expanduser(path)):
        return as_typed
    from urllib.parse import unquote_to_bytes  # slow to import

    path = path.removeprefix("localhost") if path.startswith("localhost/") else path
    return os.path.expanduser(os.fsdecode(unquote_to_bytes(os.fsencode(path))))


def local_status(location: str) -> os.stat_result | None:
    """None for a remote URL, and for what cannot be opened."""
    place = 0 if location == STANDARD_INPUT else local_path(location)
    try:
        return None if place is None else os.stat(place)
    except (OSError, ValueError):
        return None


def stored_size(location: str) -> int | None:
    """Raises the OSError that opening would, but opens no pipe and no connection."""
    path = local_path(location)
    if path is None and location != STANDARD_INPUT:
        return None
    try:
        is_shared = path is None or path in _STANDARD_INPUT_PATHS
        status = os.stat(_standard_input() if path is None or is_shared else path)
        if stat.S_ISDIR(status.st_mode):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if path and not is_shared and not os.access(path, os.R_OK, effective_ids=True):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    except OSError as error:
        raise named(error, input_name(location) if path is None else path) from None
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def _open_url(url: str) -> Source:
    try:
        if url.lower().startswith(("http://", "https://")):
            from tetrisbatch._input.remote.http import open_url
        else:
            from tetrisbatch._input.remote.stores import open_url
    except ImportError as error:
        cause = f'{error}: URLs need the "remote" extra (pip install ".[remote]" in the checkout)'
        raise OSError(errno.ENOSYS, cause, input_name(url)) from None
    return open_url(url)


def _open_standard_input(name: str) -> Source:
    """It stands where the program's last `input()` or `sys.stdin.read` left it."""
    descriptor, read_ahead = _standard_input(), b""
    if _is_on_standard_input(sys.stdin):
        if not isinstance(sys.stdin, io.TextIOWrapper) or sys.stdin.newlines:
            return FileObject(sys.stdin)  # it has changed line ends, which cannot be undone
        read_ahead = take_read_ahead(sys.stdin)
    return _open_descriptor(os.dup(descriptor), name, read_ahead)


def _open_descriptor(descriptor: int, name: str, read_ahead: bytes = b"") -> Source:
    try:
        status = os.fstat(descriptor)
        if stat.S_ISREG(status.st_mode) and _can_map(descriptor):
            start = os.lseek(descriptor, 0, os.SEEK_CUR) - len(read_ahead)
            if not read_ahead or os.pread(descriptor, len(read_ahead), max(start, 0)) == read_ahead:
                file = LocalFile(descriptor, name, status.st_size, status)
                file.start = min(start, file.size)
                os.lseek(descriptor, file.size, os.SEEK_SET)  # whoever shares it finds it read
                return file
        return LocalStream(descriptor, name, read_ahead)
    except BaseException:
        os.close(descriptor)
        raise


def _is_on_standard_input(file: IO[Any]) -> bool:
    with suppress(AttributeError, OSError, ValueError):  # it may be None, closed, or in memory
        return file.fileno() == 0
    return False


def _standard_input() -> int:
    if sys.__stdin__ is None:  # descriptor 0 may by now be a file of our own
        raise OSError(errno.EBADF, "standard input is closed")
    return 0


def _can_map(descriptor: int) -> bool:
    """False for empty files, and for those of /proc and /sys, whose stated sizes are untrue."""
    try:
        mmap.mmap(descriptor, 1, prot=mmap.PROT_READ).close()
    except (OSError, ValueError):
        return False
    return True
