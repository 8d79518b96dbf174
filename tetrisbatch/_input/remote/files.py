"""What the readers of the web and of stores have in common."""

import errno
import re
from abc import abstractmethod
from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, nullcontext
from urllib.parse import unquote

from tetrisbatch._errors import printable, without_secrets
from tetrisbatch._input.sources import STREAM_BLOCK, File

TRIES = 4
BACKOFF_SECONDS = 0.3  # It is doubled for each further try.

_URL = re.compile(r"\w+://\S+")  # It finds `ftp://host/a` in "cannot open ftp://host/a just now".
_WORD = re.compile(r"[^:/@?&=#]{4,}")  # It finds `pass` and `host` in `ftp://me:pass@host/a`.


class RemoteFile(File):
    """A file at a URL. It holds no connection of its own, so it can be pickled for a worker."""

    version: Hashable  # It changes whenever the file's content does.

    @abstractmethod
    def fetch(self, start: int, end: int, block_size: int) -> Iterator[bytes]:
        """Yield all of a range, and try again where that may help.

        `read` adds a last check that the file is unchanged, which costs one more request.
        """

    def blocks(self) -> Iterator[bytes]:
        # The size is doubled, so that a block of UTF-16 has the usual size once it is decoded.
        return self.read(0, self.size, 2 * STREAM_BLOCK)

    def read(self, start: int, end: int, block_size: int = STREAM_BLOCK) -> Iterator[bytes]:
        position = start
        for block in self.fetch(start, end, block_size):
            position += len(block)
            if position == end:  # A file may be overwritten while a reply is on its way.
                self.check_unchanged()
            yield block

    def window(self, start: int, end: int) -> AbstractContextManager[bytes]:
        return nullcontext(b"".join(self.fetch(start, end, STREAM_BLOCK)))

    def fingerprint(self) -> Hashable:
        return self.size, self.version


def failure(url: str, error_number: int, cause: str) -> OSError:
    """Return an error that is fit to show, though a library's `cause` may quote the URL."""
    name = without_secrets(url)
    cause = _URL.sub(lambda found: without_secrets(found[0]), cause)
    # A password may also be quoted by itself. The longest go first, as one may hold another.
    secrets = _words(url) - _words(name)
    for secret in sorted(secrets, key=len, reverse=True):
        cause = cause.replace(secret, "***").replace(unquote(secret), "***")
    return OSError(error_number, printable(cause, 200), name)


def gave_up(url: str, cause: str) -> OSError:
    """Return the error of a request that has failed at every try."""
    return failure(url, errno.EIO, f"gave up after {TRIES} tries: {cause}")


def _words(url: str) -> set[str]:
    """Return a URL's words, but for those so short that any message may hold them by chance."""
    return set(_WORD.findall(url))
