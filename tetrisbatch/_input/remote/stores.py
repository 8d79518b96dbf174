"""Reads s3:// and every other scheme of fsspec's: by ranges where it can, or else as one stream."""

import errno
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from tetrisbatch._errors import InputError, without_secrets
from tetrisbatch._input.remote.file_systems import (
    ShortReplyError,
    links,
    locate,
    retrying,
    scheme_of,
)
from tetrisbatch._input.remote.files import RemoteFile
from tetrisbatch._input.sources import CHANGED, STREAM_BLOCK, Source

_REQUEST_SIZE = 1 << 22
# Each store has names of its own for the details that change with a file's content.
_VALIDATORS = (
    "ETag",
    "etag",
    "generation",
    "LastModified",
    "Last-Modified",
    "modificationTime",
    "modify",
    "mtime",
    "created",
)


class _Version(NamedTuple):
    size: int | None
    validators: tuple[Any, ...]  # It is empty if the store does not tell versions apart.


def open_url(url: str) -> Source:
    """Return a file if the store tells its size and version, and otherwise a stream.

    A chain is always a stream. For each range, an archive would be unpacked from its start, and a
    cache would fetch all of the file once on every worker.
    """
    if len(links(url)) > 1:
        return _StoredStream(_without_unsafe_ranges(url), shown_url=url)
    version = retrying(url, lambda: _current_version(url))
    if version.size and version.validators:
        return _StoredFile(url, version)
    return _StoredStream(url, shown_url=url)


class _StoredFile(RemoteFile):
    """A file that is read by ranges. They come with no version, so it is asked for in between."""

    def __init__(self, url: str, version: _Version) -> None:
        assert version.size is not None
        self._url = url
        self.name = without_secrets(url)
        self.size = version.size
        self.version = version

    def fetch(self, start: int, end: int, block_size: int) -> Iterator[bytes]:
        for offset in range(start, end, _REQUEST_SIZE):
            if offset > start:
                self.check_unchanged()
            reply = self._request(offset, min(offset + _REQUEST_SIZE, end))
            for at in range(0, len(reply), block_size):
                yield reply[at : at + block_size]
            del reply  # Otherwise it would be held beside the next one.

    def check_unchanged(self) -> None:
        if retrying(self._url, lambda: _current_version(self._url)) != self.version:
            raise InputError(CHANGED, self.name)

    def _request(self, start: int, end: int) -> bytes:
        def ask() -> bytes:
            system, path = locate(self._url)
            reply: bytes = system.cat_file(path, start=start, end=end)
            if len(reply) != end - start:
                if _current_version(self._url) != self.version:
                    raise InputError(CHANGED, self.name)
                raise ShortReplyError(f"asked for {end - start} bytes, and got {len(reply)}")
            return reply

        try:
            return retrying(self._url, ask)
        except OSError as error:
            if error.errno == errno.EINVAL:  # S3 refuses a range past the end of a shorter version.
                self.check_unchanged()
            raise


class _StoredStream(Source):
    """A file that is read once from front to back, and opened again only after a break.

    `shown_url` is the one that the user gave. `url` may have a cache added to it.
    """

    def __init__(self, url: str, shown_url: str) -> None:
        self._url = url
        self._shown_url = shown_url
        self.name = without_secrets(shown_url)
        self._position = 0
        self._file: Any = None  # It is fsspec's open file, and None again after a break.
        self._version = retrying(shown_url, self._version_of_last_link)
        retrying(shown_url, self._open)

    def blocks(self) -> Iterator[bytes]:
        while True:
            block = retrying(self._shown_url, self._next_block)
            if not block:
                break
            self._position += len(block)
            yield block
        retrying(self._shown_url, self._check_unchanged)

    def close(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            with suppress(Exception):  # Its connection may be broken, and nothing is lost.
                file.close()

    def _open(self) -> None:
        # The file system is kept, as that of an archive closes its files when it is collected.
        self._system, path = locate(self._url)
        details = self._system.info(path)
        _refuse_a_folder(details)
        self.size = details.get("size") or None
        file = self._system.open(path, "rb")
        if self._position:
            file.seek(self._position)
        self._file = file

    def _next_block(self) -> bytes:
        if self._file is None:  # The last try broke off.
            self._check_unchanged()
            if self._position and not self._version.validators:
                raise ValueError("the connection broke, and this store tells no version to resume")
            self._open()
        try:
            block: bytes = self._file.read(STREAM_BLOCK)
            if not block and self._position < (self.size or 0):
                raise ShortReplyError(f"the file ended at byte {self._position} of {self.size}")
        except Exception:
            self.close()
            raise
        return block

    def _check_unchanged(self) -> None:
        if self._version_of_last_link() != self._version:
            raise InputError(CHANGED, self.name)

    def _version_of_last_link(self) -> _Version:
        """Return the version of what is really stored, which is cheap to ask for."""
        details = _details(links(self._url)[-1])
        if details["type"] == "directory":  # Its time changes with files that are not read.
            return _Version(size=None, validators=())
        return _version_in(details)


def _without_unsafe_ranges(chain: str) -> str:
    """Put a cache before a web server whose ranges may not be joined, so that it is read once.

    Thus `zip://a::https://host/b` may become `zip://a::simplecache::https://host/b`.
    """
    *first_links, last = links(chain)
    if scheme_of(last) not in ("http", "https") or first_links[-1] == "simplecache":
        return chain
    from tetrisbatch._input.remote import http  # Other chains do without urllib3.

    with http.open_url(last) as source:
        if isinstance(source, RemoteFile):  # Only a server with safe ranges gives a file.
            return chain
    return "::".join([*first_links, "simplecache", last])


def _current_version(url: str) -> _Version:
    details = _details(url)
    _refuse_a_folder(details)
    return _version_in(details)


def _details(url: str) -> dict[str, Any]:
    """Return what the store says now of a file or a folder, and not what fsspec remembers."""
    system, path = locate(url)
    system.invalidate_cache()
    return dict(system.info(path))


def _version_in(details: dict[str, Any]) -> _Version:
    validators = tuple(details[name] for name in _VALIDATORS if details.get(name))
    return _Version(details.get("size"), validators)


def _refuse_a_folder(details: dict[str, Any]) -> None:
    if details["type"] == "directory":
        raise IsADirectoryError(errno.EISDIR, "Is a directory")
