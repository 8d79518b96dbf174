"""How large a chunk should be.

It should be large, so that the parent has little to do for each byte. But it must be small enough
that its output can be sent back, and that the workers finish together.
"""

from collections.abc import Callable
from typing import NamedTuple

from tetrisbatch._input.sources import STREAM_BLOCK

LEAST, MOST = 4 << 20, 96 << 20
LEAST_ON_CLUSTER, MOST_ON_CLUSTER = 1 << 25, 1 << 31
USUAL_OUTPUT = 1 << 23  # A chunk is sized for so many bytes of output: half of what can be sent.


class Sizing(NamedTuple):
    wanted: int | None  # This is --chunk-size.
    workers: int
    cluster_cores: Callable[[], int] | None  # It is asked each time, as a cluster may grow.
    output_ratio: Callable[[], float]  # It tells the bytes of output for each of input, lately.

    @property
    def least(self) -> int:
        """Return the size up to which a file is not cut."""
        usual = LEAST_ON_CLUSTER if self.cluster_cores else LEAST
        return min(self.wanted or usual, usual)

    @property
    def stream_chunk(self) -> int:
        return min(self.least, STREAM_BLOCK)

    def file_chunk(self, total: int, left: int) -> int:
        """Return the size of the next chunk, when so much is `left` of the run's `total`."""
        if self.cluster_cores:
            # A task costs milliseconds here, but the client holds the output of all pending ones.
            equal_share = total // self.cluster_cores() + 1
            share = min(equal_share, MOST_ON_CLUSTER, self._most_sendable() // 4)
        else:
            # Chunks shrink towards the end, but beyond the last twelfth that gains nothing.
            share = min(max(left, total // 12) // (3 * self.workers), MOST)
        return max(1, min(self.wanted or max(share, self.least), self._most_sendable()))

    def repays_the_pool(self, total: int) -> bool:
        """Say whether so many bytes are worth starting worker processes for."""
        return self.workers > 1 and total > 2 * self.least

    def can_go_whole(self, size: int) -> bool:
        """Say whether there is a worker to decode a whole archive, and room for its output."""
        has_workers = self.cluster_cores is not None or self.workers > 1
        return has_workers and size <= self._most_sendable()

    def _most_sendable(self) -> int:
        return int(USUAL_OUTPUT / max(self.output_ratio(), 1e-9))
