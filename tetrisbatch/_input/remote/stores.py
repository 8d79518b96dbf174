"""Reads s3:// and every other scheme of fsspec's."""

import errno
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

import fsspec

from tetrisbatch._errors import InputError, without_secrets
from tetrisbatch._input.remote import files
from tetrisbatch._input.remote.files import RemoteFile, failure, gave_up
from tetrisbatch._input.sources import CHANGED, STREAM_BLOCK, Source

T = TypeVar("T")

_REQUEST_SIZE = 1 << 23
_VERSION_KEYS = ("size", "ETag", "etag", "generation", "LastModified", "mtime", "created", "CRC")
_NEVER_CHAINED = ("s3", "s3a", "gs", "gcs")  # in these, "::" is part of a name


def open_url(url: str) -> Source:
    details = _details(url)
    if details["type"] == "directory":
        raise failure(url, errno.EISDIR, "Is a directory")
    return _StoredFile(url, details) if details.get("size") else _StoredStream(url)


class _StoredFile(RemoteFile):
    def __init__(self, url: str, details: dict[str, Any]) -> None:
        self._url = url
        self.name = without_secrets(url)
        self.size = details["size"]
        self.version = _version(details)

    def fetch(self, start: int, end: int, block_size: int) -> Iterator[bytes]:
        for offset in range(start, end, _REQUEST_SIZE):
            if offset > start:
                self.check_unchanged()
            reply = self._request(offset, min(offset + _REQUEST_SIZE, end))
            yield from (reply[at : at + block_size] for at in range(0, len(reply), block_size))

    def check_unchanged(self) -> None:
        if _version(_details(self._url)) != self.version:
            raise InputError(CHANGED, self.name)

    def _request(self, start: int, end: int) -> bytes:
        def ask(system: Any, path: str) -> bytes:
            reply: bytes = system.cat_file(path, start=start, end=end)
            if len(reply) != end - start:
                raise EOFError(f"asked for {end - start} bytes at {start}, and got {len(reply)}")
            return reply

        try:
            return _retry(self._url, ask)
        except OSError:
            self.check_unchanged()  # which would be the true cause
            raise


class _StoredStream(Source):
    """A file whose size is not told."""

    def __init__(self, url: str) -> None:
        self._url = url
        self.name = without_secrets(url)

    def blocks(self) -> Iterator[bytes]:
        with _retry(self._url, lambda system, path: system.open(path, "rb")) as file:
            try:
                while block := file.read(STREAM_BLOCK):
                    yield block
            except Exception as error:
                raise failure(self._url, errno.EIO, str(error)) from None


def _details(url: str) -> dict[str, Any]:
    def ask(system: Any, path: str) -> dict[str, Any]:
        system.invalidate_cache(path)
        return dict(system.info(path))

    return _retry(url, ask)


def _version(details: dict[str, Any]) -> Hashable:
    return tuple(details.get(key) for key in _VERSION_KEYS)


def _retry(url: str, action: Callable[[Any, str], T]) -> T:
    """The file system is looked up each time, as fsspec keeps one for each process."""
    scheme = url.partition("://")[0]
    for attempt in range(files.TRIES):
        time.sleep(attempt and files.BACKOFF_SECONDS * 2 ** (attempt - 1))
        try:
            if scheme in _NEVER_CHAINED:
                return action(fsspec.filesystem(scheme), url)
            return action(*fsspec.core.url_to_fs(url))
        except FileNotFoundError:
            raise failure(url, errno.ENOENT, "No such file") from None
        except PermissionError:
            raise failure(url, errno.EACCES, "Permission denied") from None
        except Exception as error:  # each of fsspec's back ends has classes of its own
            cause = str(error) or type(error).__name__
            if isinstance(error, ImportError | ValueError) or "Credentials" in type(error).__name__:
                raise failure(url, errno.EINVAL, cause) from None
    raise gave_up(url, cause)
