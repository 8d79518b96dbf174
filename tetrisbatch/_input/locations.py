"""Opens what the user names: a path, a URL, or "-" for standard input."""

import errno
import os
import stat
import sys

from tetrisbatch import _system
from tetrisbatch._errors import named
from tetrisbatch._input.local_file import LocalFile, Version
from tetrisbatch._input.local_stream import LocalStream
from tetrisbatch._input.sources import STANDARD_INPUT, Source, input_name, is_url

# If these were opened anew, they would repeat what has already been read.
_PATHS_OF_STANDARD_INPUT = ("/dev/stdin", "/dev/fd/0")
NAMES_OF_STANDARD_INPUT = (STANDARD_INPUT, *_PATHS_OF_STANDARD_INPUT)


def open_location(location: str, *, is_path: bool = False) -> Source:
    """Open an input. With `is_path`, "-" and URLs are names like any other."""
    path = location if is_path else local_path(location)
    if path is None and location != STANDARD_INPUT:
        return _open_url(location)
    name = input_name(location) if path is None else path
    try:
        if path is None or path in _PATHS_OF_STANDARD_INPUT:
            return _source_of(os.dup(_standard_input()), name, None)
        return _source_of(_system.open_descriptor(path, os.O_RDONLY), name, path)
    except OSError as error:
        raise named(error, name) from None


def local_path(location: str) -> str | None:
    """Return the path that a location names, or None for standard input and remote URLs.

    `file://a%20b` names the file `a%20b` if there is one, and otherwise `a b`.
    """
    scheme, _, path = location.partition("://")
    if not (path and scheme.lower() in ("file", "local")):
        return None if location == STANDARD_INPUT or is_url(location) else location
    as_typed = os.path.expanduser(path)
    if os.path.lexists(as_typed):
        return as_typed
    from urllib.parse import unquote_to_bytes  # It is slow to import.

    path = path.removeprefix("localhost") if path.startswith("localhost/") else path
    if os.path.splitdrive(path[1:])[0]:  # It is so in file:///C:/games.txt, on Windows.
        path = path.removeprefix("/")
    return os.path.expanduser(os.fsdecode(unquote_to_bytes(os.fsencode(path))))


def absolute(path: str) -> str:
    """Return a path that holds in any folder. `os.path.abspath` would misread `link/..`."""
    return path if os.path.isabs(path) else os.path.join(os.getcwd(), path)


def local_status(location: str) -> os.stat_result | None:
    """Return a local input's status, and None for a remote URL or what cannot be opened."""
    place = 0 if location == STANDARD_INPUT else local_path(location)
    try:
        return None if place is None else os.stat(place)
    except (OSError, ValueError):
        return None


def stored_size(location: str) -> int | None:
    """Return a regular file's size, and None for anything else.

    It raises the OSError that opening would, but opens no pipe and no connection.
    """
    path = local_path(location)
    try:
        if location in NAMES_OF_STANDARD_INPUT:
            status = os.stat(_standard_input())
        elif path is None:
            return None
        else:
            status = os.stat(path)
            if not os.access(path, os.R_OK, effective_ids=os.access in os.supports_effective_ids):
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if stat.S_ISDIR(status.st_mode):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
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


def _source_of(descriptor: int, name: str, path: str | None) -> Source:
    try:
        if not _can_map(descriptor):
            return LocalStream(descriptor, name)
        version = Version.of(descriptor)
        start = os.lseek(descriptor, 0, os.SEEK_CUR)
        # A program that shares our standard input must find that we have read it.
        os.lseek(descriptor, version.status.st_size, os.SEEK_SET)
        path_for_workers = None if path is None or _system.is_private_path(path) else absolute(path)
    except BaseException:
        os.close(descriptor)
        raise
    file = LocalFile(descriptor, name, path_for_workers, version)
    file.start = min(start, file.size)
    return file


def _standard_input() -> int:
    if sys.__stdin__ is None:  # Descriptor 0 may by now be a file of our own.
        raise OSError(errno.EBADF, "standard input is closed")
    return 0


def _can_map(descriptor: int) -> bool:
    """Say whether this can be mapped into memory, and so be read as a `File`.

    Streams and empty files cannot, nor can those of /proc and /sys, whose sizes are untrue.
    """
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        return False
    try:
        _system.view_of_file(descriptor, 0, 1)
    except (OSError, ValueError):
        return False
    return True
