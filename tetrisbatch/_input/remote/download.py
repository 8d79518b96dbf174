"""Gets a run of bytes over HTTP, through as many replies as that takes.

urllib3 tries a request again until a reply begins. A reply that breaks off later is dealt with
here, in one of two ways: `Resuming` asks for the rest, and `Restarting` asks for everything again.
"""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing

from urllib3 import Retry
from urllib3.exceptions import HTTPError, MaxRetryError

from tetrisbatch._errors import InputError, without_secrets
from tetrisbatch._input.remote.replies import Reply, Version, ask
from tetrisbatch._input.remote.retries import last_error, new_retry
from tetrisbatch._input.sources import CHANGED, STREAM_BLOCK


class Download(ABC):
    """The bytes from `start` to `end` of one version of a file. `end` is None if it is unknown."""

    def __init__(self, url: str, version: Version, start: int, end: int | None) -> None:
        self._url = url
        self._version = version
        self._position = start
        self._end = end

    def blocks(self, block_size: int, first_reply: Reply | None = None) -> Iterator[bytes]:
        """Yield all the bytes, beginning with those of a reply that is already at hand."""
        retry = new_retry()
        reply = first_reply
        while self._position != self._end:
            reply = reply or ask(self._url, self._span_to_ask_for(), retry)
            try:
                for block in self._read(reply, block_size):
                    # A full block restores the tries, as breaks hours apart must not add up.
                    if len(block) == block_size:
                        retry = new_retry()
                    yield block
            except HTTPError as error:
                retry = self._wait_after(error, retry)
            reply = None

    @abstractmethod
    def _span_to_ask_for(self) -> range | None:
        """Return the range of the next request, or None for the whole file."""

    @abstractmethod
    def _catch_up(self, reply: Reply) -> None:
        """Read a reply up to the position, and raise InputError if it is of another version."""

    def _advance(self, block: bytes) -> None:
        self._position += len(block)

    def _read(self, reply: Reply, block_size: int) -> Iterator[bytes]:
        """Yield what is new in one reply. A server may send more or less than was asked for."""
        stop = self._end  # This reply is read up to here, which may be short of the end.
        if reply.span and stop is not None:
            stop = min(stop, reply.span.stop)
        with closing(reply.body) as body:
            self._catch_up(reply)
            while self._position != stop:
                wanted = block_size if stop is None else min(block_size, stop - self._position)
                block = body.read(wanted)
                if block:
                    self._advance(block)
                    yield block
                elif stop is None:  # The size was unknown, so the file ends where the reply does.
                    self._end = self._position
                    return
                else:
                    raise HTTPError(f"the reply ended at byte {self._position} of {stop}")

    def _skip_to_position(self, reply: Reply) -> int:
        """Pass over the bytes that come before the position, and return their checksum."""
        lacking = f"the reply lacks byte {self._position}, which was asked for"
        if reply.span and self._position not in reply.span:
            raise HTTPError(lacking)
        reply_start = reply.span.start if reply.span else 0
        left = self._position - reply_start
        checksum = 0
        while left:
            block = reply.body.read(min(left, STREAM_BLOCK))
            if not block:
                raise HTTPError(lacking)
            left -= len(block)
            checksum = zlib.crc32(block, checksum)
        return checksum

    def _wait_after(self, error: HTTPError, retry: Retry) -> Retry:
        """Count a broken reply as a try, and return the tries that are left."""
        try:
            retry = retry.increment("GET", error=error)
        except MaxRetryError:
            raise last_error(self._url, error) from None
        retry.sleep()
        return retry

    def _changed(self) -> InputError:
        return InputError(CHANGED, without_secrets(self._url))


class Resuming(Download):
    """This joins ranges, which is safe only if the version has a strong validator."""

    def _span_to_ask_for(self) -> range | None:
        return None if self._end is None else range(self._position, self._end)

    def _catch_up(self, reply: Reply) -> None:
        if reply.version != self._version:
            raise self._changed()
        self._skip_to_position(reply)


class Restarting(Download):
    """This needs no validator: a new reply must repeat all the bytes that were given so far."""

    def __init__(self, url: str, version: Version) -> None:
        super().__init__(url, version, 0, version.size)
        self._checksum = 0  # It is that of all the bytes before the position.

    def _span_to_ask_for(self) -> None:
        return None

    def _catch_up(self, reply: Reply) -> None:
        if reply.version.size != self._version.size:
            raise self._changed()
        repeated = self._skip_to_position(reply)
        if repeated != self._checksum:
            raise self._changed()

    def _advance(self, block: bytes) -> None:
        super()._advance(block)
        self._checksum = zlib.crc32(block, self._checksum)
