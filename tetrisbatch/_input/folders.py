"""Turns the folders and patterns among a command's inputs into the files that they stand for."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator

from tetrisbatch._input.locations import local_path
from tetrisbatch._input.sources import STANDARD_INPUT, input_name

PASSED_OVER = (".", "_")  # In a folder, such names are drafts and marks, as `_SUCCESS` is.


def files_of(locations: Iterable[str], output: os.stat_result | None = None) -> list[str]:
    """Return each location's files, in order of their paths. Raise OSError if one has none.

    The run's own `output` is never among those of a folder or a pattern.
    """
    files = []
    for location in locations:
        path = local_path(location)
        found = _files_in_store(location) if path is None else _local_files(path, output)
        if found is None:
            files.append(location)
        elif found:
            files += sorted(found)
        else:
            is_folder = not is_pattern(location) or os.path.isdir(path or "")
            cause = "this folder has no files to read" if is_folder else os.strerror(errno.ENOENT)
            raise OSError(errno.ENOENT, cause, input_name(location))
    return files


def is_pattern(location: str) -> bool:
    return any(mark in location for mark in "*?[")


def _local_files(path: str, output: os.stat_result | None) -> set[str] | None:
    """Return the files of a folder or a pattern, and None for any other path.

    `a[1].txt` is no pattern if a file has just that name.
    """
    if os.path.isdir(path):
        matches = [path]
    elif is_pattern(path) and not os.path.lexists(path):
        import glob

        matches = glob.glob(os.path.expanduser(path), recursive=True)
    else:
        return None
    walked = (file for match in matches for file in _walk(match, output, ancestors=()))
    found = (file.replace(os.sep, "/") for file in walked)  # Every system gives the same names.
    return {f"./{file}" if file == STANDARD_INPUT else file for file in found}


def _walk(
    path: str, output: os.stat_result | None, ancestors: tuple[os.stat_result, ...]
) -> Iterator[str]:
    """Yield the regular files at or under a path. Links are followed, but not in a circle."""
    status = os.stat(path)
    if stat.S_ISREG(status.st_mode) and not (output and os.path.samestat(status, output)):
        yield path
    is_circle = any(os.path.samestat(status, ancestor) for ancestor in ancestors)
    if stat.S_ISDIR(status.st_mode) and not is_circle:
        for name in os.listdir(path):
            if not name.startswith(PASSED_OVER):
                yield from _walk(os.path.join(path, name), output, (*ancestors, status))


def _files_in_store(location: str) -> set[str] | None:
    if location == STANDARD_INPUT or location.lower().startswith(("http://", "https://")):
        return None
    try:
        from tetrisbatch._input.remote.listing import files_at
    except ImportError:  # The attempt to open it says which extra is missing.
        return None
    return files_at(location)
