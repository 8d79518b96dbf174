"""The interface of every runner, and the plainest one."""

from collections.abc import Callable, Iterator
from typing import Protocol, TypeVar

T = TypeVar("T")
Call = Callable[[], Iterator[T]]  # It can be pickled, and is usually a `partial` of a generator.

CALLS_PER_CORE = 3  # One runs, and enough are queued to last while its results travel.


class Runner(Protocol):
    def submit(self, call: Call[T]) -> Iterator[T]:
        """Start a call, and return its future.

        That is an iterator which waits for the call, and then yields and raises what the call did.
        """

    def max_pending(self) -> int:
        """Return how many calls it takes to keep every worker busy."""

    def close(self) -> None:
        """Abandon the pending calls."""


class InProcess:
    """It runs each call in this process, when the results are wanted."""

    def submit(self, call: Call[T]) -> Iterator[T]:
        return call()

    def max_pending(self) -> int:
        return 1

    def close(self) -> None:
        pass
