"""Reads http:// and https://: by ranges where that is safe, or else as one stream.

Ranges may be joined only if they have the same strong validator (RFC 9110, section 15.3.7.3). The
first reply fixes the version, and each later one is judged by its own headers.
"""

import weakref
from collections.abc import Iterator

from tetrisbatch._errors import without_secrets
from tetrisbatch._input.remote import connections
from tetrisbatch._input.remote.download import Restarting, Resuming
from tetrisbatch._input.remote.files import RemoteFile
from tetrisbatch._input.remote.replies import Reply, Version, ask
from tetrisbatch._input.remote.retries import new_retry
from tetrisbatch._input.sources import STREAM_BLOCK, Source


def open_url(url: str) -> Source:
    """Ask for the first byte, and choose by the reply how the rest is read."""
    first_byte = range(1)
    reply = ask(url, first_byte, new_retry())
    # A reply of one byte may be the range, from a server that does not mark it as one.
    is_whole_file = reply.span is None and reply.version.size != 1
    if is_whole_file:
        return _HttpStream(url, reply)
    reply.body.close()
    if reply.span is not None and reply.has_strong_validator:
        file = _HttpFile(url, reply.version)
        # Chunks share the file, so nobody closes it: the connections go when it is collected.
        # Its pickled copies get no finalizer, so a worker keeps its own for its next chunk.
        weakref.finalize(file, connections.close_idle)
        return file
    return _HttpStream(url, ask(url, span=None, retry=new_retry()))


class _HttpFile(RemoteFile):
    """A file whose server sends ranges, each with a strong validator."""

    version: Version

    def __init__(self, url: str, version: Version) -> None:
        assert version.size is not None
        self._url = url
        self.name = without_secrets(url)
        self.version = version
        self.size = version.size

    def fetch(self, start: int, end: int, block_size: int) -> Iterator[bytes]:
        return Resuming(self._url, self.version, start, end).blocks(block_size)

    def check_unchanged(self) -> None:
        # One byte is enough, as `fetch` checks the version of every reply.
        list(self.fetch(0, 1, block_size=1))


class _HttpStream(Source):
    """This reads on in the reply that opened it, since a URL may work only once."""

    def __init__(self, url: str, reply: Reply) -> None:
        self._url = url
        self._reply = reply
        self.name = without_secrets(url)
        self.size = reply.version.size

    def blocks(self) -> Iterator[bytes]:
        reply = self._reply
        if reply.has_strong_validator:
            return Resuming(self._url, reply.version, 0, self.size).blocks(STREAM_BLOCK, reply)
        return Restarting(self._url, reply.version).blocks(STREAM_BLOCK, reply)

    def close(self) -> None:
        self._reply.body.close()
        connections.close_idle()
