"""What remote inputs have in common. http.py reads the web, and stores.py every other scheme."""

import errno
import re
from abc import abstractmethod
from collections.abc import Hashable, Iterator
from urllib.parse import unquote

from tetrisbatch._errors import printable, without_secrets
from tetrisbatch._input.line_ends import line_start
from tetrisbatch._input.sources import STREAM_BLOCK, File

TRIES = 4
BACKOFF_SECONDS = 0.3  # doubled for each further try


class RemoteFile(File):
    """It holds no connection of its own, so it can be sent to a worker."""

    version: Hashable  # as the server tells it

    @abstractmethod
    def fetch(self, start: int, end: int, block_size: int) -> Iterator[bytes]:
        """All of a range, tried again where that may help."""

    def blocks(self) -> Iterator[bytes]:
        return self.read(0, self.size, 2 * STREAM_BLOCK)  # UTF-16 halves as it is decoded

    def read(self, start: int, end: int, block_size: int = STREAM_BLOCK) -> Iterator[bytes]:
        for block in self.fetch(start, end, block_size):
            start += len(block)
            if start == end:  # a file may be overwritten under a reply
                self.check_unchanged()
            yield block

    def line_start(self, start: int, end: int) -> int:
        found = line_start(b"".join(self.fetch(start, end, STREAM_BLOCK)))
        return found and start + found

    def fingerprint(self) -> Hashable:
        return self.size, self.version


def failure(url: str, number: int, cause: str) -> OSError:
    """An error that is fit to show. A library's words may hold the URL, or parts of it."""
    cause = re.sub(r"\w+://\S+", lambda found: without_secrets(found[0]), cause)
    address, _, query = url.partition("://")[2].partition("?")
    for secret in re.split(r"[:/@&=#]", f"{address.rpartition('@')[0]}&{query}"):
        if len(secret) > 3:
            cause = cause.replace(secret, "***").replace(unquote(secret), "***")
    return OSError(number, printable(cause, 200), without_secrets(url))


def gave_up(url: str, cause: str) -> OSError:
    return failure(url, errno.EIO, f"gave up after {TRIES} tries: {cause}")
