"""Reads http:// and https://: by ranges where the server allows it, or else as a stream.

The first reply fixes the size and the version, and each later one is judged by its own headers.
"""

import errno
import re
import ssl
import zlib
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import HTTPError, MaxRetryError, ProxyError

from tetrisbatch._errors import InputError, without_secrets
from tetrisbatch._input.remote import connections, files
from tetrisbatch._input.remote.files import RemoteFile, failure, gave_up
from tetrisbatch._input.sources import CHANGED, STREAM_BLOCK, Source

LONGEST_WAIT = 60  # seconds, that a Retry-After may ask for


class _Version(NamedTuple):
    size: int | None
    tag: str | None
    encoding: str


class _Reply(NamedTuple):
    body: BaseHTTPResponse
    version: _Version
    span: range | None  # None if this is the whole file


def open_url(url: str) -> Source:
    reply = _Tries(url).get(range(1))
    if reply.span is None and reply.version.size == 1:  # the file, or the range left unmarked?
        reply.body.close()
        reply = _Tries(url).get(None)
    if reply.span is None:
        return _HttpStream(url, reply)
    reply.body.close()
    return _HttpFile(url, reply.version)


class _HttpFile(RemoteFile):
    version: _Version

    def __init__(self, url: str, version: _Version) -> None:
        self._url = url
        self.name = without_secrets(url)
        self.version = version
        self.size = version.size or 0

    def fetch(self, start: int, end: int, block_size: int) -> Iterator[bytes]:
        return _download(self._url, self.version, start, end, block_size)

    def check_unchanged(self) -> None:
        list(self.fetch(0, 1, 1))

    def close(self) -> None:
        connections.close_idle()


class _HttpStream(Source):
    """The first reply is read on, since a URL may work only once."""

    def __init__(self, url: str, reply: _Reply) -> None:
        self._url = url
        self._reply = reply
        self.name = without_secrets(url)
        self.size = reply.version.size

    def blocks(self) -> Iterator[bytes]:
        return _download(self._url, self._reply.version, 0, self.size, STREAM_BLOCK, self._reply)

    def close(self) -> None:
        self._reply.body.close()
        connections.close_idle()


def _download(
    url: str, version: _Version, start: int, end: int | None, size: int, reply: _Reply | None = None
) -> Iterator[bytes]:
    """Yield blocks of `size`, from `reply` if there is one. After a break, ask for the rest."""
    tries = _Tries(url)
    # With no tag to go by, a whole file shows that it is the same by repeating what was given.
    is_summed, given = not (version.tag or start), 0
    while start != end:
        reply = reply or tries.get(range(start, end) if end else None)
        with closing(reply.body) as body:
            if reply.version != version:
                raise InputError(CHANGED, without_secrets(url))
            try:
                repeated = _skip_to(start, reply)
                if is_summed and not reply.span and repeated != given:
                    raise InputError(CHANGED, without_secrets(url))
                stop = min(reply.span.stop, end) if reply.span and end else end
                while start != stop:
                    if not (block := body.read(min(size, stop - start) if stop else size)):
                        if end is None:
                            return
                        raise HTTPError(f"the reply ended at byte {start} of {stop}")
                    start += len(block)
                    given = zlib.crc32(block, given) if is_summed else 0
                    if len(block) == size:  # so that breaks hours apart do not add up
                        tries = _Tries(url)
                    yield block
            except HTTPError as error:
                tries.wait_after(error)
        reply = None


def _skip_to(start: int, reply: _Reply) -> int:
    """Returns the checksum of the bytes passed over."""
    at, checksum = reply.span.start if reply.span else 0, 0
    while at < start and (block := reply.body.read(min(STREAM_BLOCK, start - at))):
        at, checksum = at + len(block), zlib.crc32(block, checksum)
    if at != start or (reply.span and start not in reply.span):
        raise HTTPError(f"the reply lacks byte {start}, which was asked for")
    return checksum


class _Tries:
    """Counts failures, and waits between them."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._retry = Retry(files.TRIES - 1, backoff_factor=files.BACKOFF_SECONDS)

    def get(self, span: range | None) -> _Reply:
        """A reply with some of the file. If a range cannot be had, it has all."""
        while True:
            headers = {"Range": f"bytes={span[0]}-{span[-1]}"} if span else {}
            try:
                body = connections.get(self._url, headers)  # which asks for no Content-Encoding
                if reply := _understood(body):
                    return reply
                body.close()
                if span and body.status in (200, 206, 416, 501):
                    span = None
                else:
                    self._wait_or_refuse(body)
            except ValueError:  # whose words may hold half a password
                cause = "this URL, a redirect or the proxy is not a valid HTTP address"
                raise failure(self._url, errno.EINVAL, cause) from None
            except HTTPError as error:
                self.wait_after(error)

    def wait_after(self, error: HTTPError, body: BaseHTTPResponse | None = None) -> None:
        root: BaseException = error  # urllib3 wraps the plain cause in several layers
        while isinstance(root, HTTPError) and isinstance(root.args[-1], Exception):
            root = root.args[-1]
        root = root.__cause__ or root
        words = getattr(root, "strerror", None) or str(root)
        cause = "the proxy failed: " * isinstance(error, ProxyError) + words
        if isinstance(root, ssl.SSLCertVerificationError):
            raise failure(self._url, errno.EINVAL, cause) from None
        try:
            self._retry = self._retry.increment("GET", error=error)
        except MaxRetryError:
            raise gave_up(self._url, cause) from None
        self._retry.sleep(body)

    def _wait_or_refuse(self, body: BaseHTTPResponse) -> None:
        cause = f"HTTP status {body.status}"
        if body.status in (404, 410):
            raise failure(self._url, errno.ENOENT, "No such file")
        if body.status in (401, 403):
            raise failure(self._url, errno.EACCES, "Permission denied")
        if body.get_redirect_location():
            cause = f"more redirects than the limit of {connections.MOST_REDIRECTS}"
        elif body.status == 200 and (encoding := body.headers.get("Content-Encoding")):
            cause = f"Content-Encoding {encoding} is not read: pipe it in from `curl --compressed`"
        elif body.status < 500 and body.status not in (408, 429):
            cause += f" ({body.reason}) in place of the file"
        elif (self._retry.get_retry_after(body) or 0) > LONGEST_WAIT:
            cause += f", and a longer wait than the limit of {LONGEST_WAIT} seconds: try later"
        else:
            return self.wait_after(HTTPError(cause), body)
        raise failure(self._url, errno.EIO, cause)


def _understood(body: BaseHTTPResponse) -> _Reply | None:
    """None unless the reply is a whole file, or a range that has a sure place in one."""
    headers = body.headers
    tag = headers.get("ETag") or headers.get("Last-Modified")
    encoding = headers.get("Content-Encoding", "").lower() or "identity"
    if encoding in ("br", "deflate"):  # `decode` knows the others by their content
        return None
    if body.status in (200, 203) and "Content-Range" not in headers:
        return _Reply(body, _Version(body.length_remaining, tag, encoding), None)
    place = re.fullmatch(r"bytes (\d+)-(\d+)/(\d+)", headers.get("Content-Range", ""))
    if body.status in (200, 206) and place and encoding == "identity":
        first, last, size = map(int, place.groups())
        if first <= last < size:
            return _Reply(body, _Version(size, tag, encoding), range(first, last + 1))
    return None
