"""What every open input offers: `Source`, and for those that can be read at any offset, `File`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Generic, Self, TypeVar

from tetrisbatch._errors import without_secrets

STANDARD_INPUT = "-"
FILE_BLOCK = 1 << 17  # So many bytes are still in the cache when the engine reads them.
STREAM_BLOCK = 1 << 21
CHANGED = "the file changed while it was being read"

Block = bytes | bytearray | memoryview
AnyBlock = TypeVar("AnyBlock", bound=Block)  # A step passes on the blocks that it need not change.
# It returns a free buffer that the workers can see, so a block that is read into it needs no copy.
Lend = Callable[[], memoryview]


def is_url(location: str) -> bool:
    """Say whether this starts with a scheme, or with a chain of them as `simplecache::s3://`."""
    schemes, found, _ = location.partition("://")
    is_drive = len(schemes) == 1  # It is so in C://games.txt.
    return bool(found and not is_drive) and all(
        scheme[:1].isalpha() and scheme.replace("+", "").isalnum() for scheme in schemes.split("::")
    )


def input_name(location: str) -> str:
    """Return what messages call an input."""
    return "<stdin>" if location == STANDARD_INPUT else without_secrets(location)


class Source(ABC):
    """An open input."""

    name: str
    size: int | None = None

    @abstractmethod
    def blocks(self) -> Iterator[bytes]:
        """Yield the stored bytes, from where the input stands to its end."""

    def blocks_into(self, lend: Lend) -> Iterator[Block]:
        """Yield the same, but read each block straight into a lent buffer, if this source can."""
        return self.blocks()

    def has_data_waiting(self) -> bool:
        """Say whether the next block can be had without waiting for a writer or a typist."""
        return True

    def rest_of_last_line(self) -> bytes:
        """Return what a writer has added to an unfinished last line since the input was opened."""
        return b""

    def close(self) -> None:  # noqa: B027  # Not every source holds something.
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class File(Source):
    """An input that can be read at any offset, as the one version that was opened.

    It can be pickled for a worker on this machine. It need not be closed: it lets go of what it
    holds when nothing refers to it any more.
    """

    size: int
    start = 0  # Standard input may have been read in part already.

    @abstractmethod
    def read(self, start: int, end: int, block_size: int = ...) -> Iterator[bytes]:
        """Yield all of a range. Raise InputError if the file has changed."""

    @abstractmethod
    def window(self, start: int, end: int) -> AbstractContextManager[Block]:
        """Lend a range to `line_ends.find_line_end`, in the cheapest way there is."""

    @abstractmethod
    def check_unchanged(self) -> None:
        """Raise InputError if the file is no longer the version that was opened."""

    @abstractmethod
    def fingerprint(self) -> Hashable:
        """Return a value that tells another machine whether it sees the same file."""

    def bytes_at(self, start: int, end: int) -> bytes:
        """Return a short range, or as much of it as the file has."""
        return b"".join(self.read(start, min(end, self.size)))


class CountedBlocks(Generic[AnyBlock]):
    """It yields a source's stored blocks, and its `position` tells how far they have come."""

    def __init__(self, blocks: Iterable[AnyBlock]) -> None:
        self._blocks = blocks
        self.position = 0

    def __iter__(self) -> Iterator[AnyBlock]:
        for block in self._blocks:
            self.position += len(block)
            yield block
