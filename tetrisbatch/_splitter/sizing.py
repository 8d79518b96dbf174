"""How large a chunk should be.

It should be large, so that the parent has little to do for each byte. But it must be small enough
that its output can be sent back, and that the workers finish together.
"""

from collections.abc import Callable
from typing import NamedTuple

from tetrisbatch._input.sources import STREAM_BLOCK

# A file's chunks have so many bytes, unless --chunk-size or a dense output says otherwise.
LEAST, MOST = 4 << 20, 96 << 20
LEAST_ON_CLUSTER, MOST_ON_CLUSTER = 32 << 20, 2 << 30

USUAL_OUTPUT = 8 << 20  # A chunk is sized for so much output, which is half of `MOST_SENT`.
QUICK_OUTPUT = 3 << 20  # So much fits in the part of a slot that stays mapped: see `SlotFile`.
SHARES_PER_WORKER = 3  # What is left is cut into so many, so that no worker ends far behind.
SHRINKING_ENDS = 48  # Chunks stop shrinking in the last 48th of a run, where it gains nothing.

# A stream's tasks hold their text, and one stream cannot feed more workers than so many do.
MOST_PENDING_OF_A_STREAM = 12
PENDING_TEXT = 24 << 20  # They share so many bytes. Few tasks are thus large, which costs less.
SPARE_BUFFERS = 4  # The splitter holds a few blocks too.
ONE_WORKER_BUFFER = 1 << 19  # A pipe holds more, so its writer can go on while we play.


def stream_buffers(workers: int, tasks_per_worker: int) -> tuple[int, int]:
    """Return the number and the size of the buffers that a stream is read into."""
    if workers == 1:
        return SPARE_BUFFERS, ONE_WORKER_BUFFER
    pending = min(tasks_per_worker * workers, MOST_PENDING_OF_A_STREAM)
    return pending + SPARE_BUFFERS, PENDING_TEXT // pending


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
        """Return the size to which a streamed table's rows, or Python items, are gathered."""
        return min(self.least, STREAM_BLOCK)

    def text_chunk(self) -> int:
        """Return the size to which a longer block of a stream's games is cut."""
        return max(1, min(self.least, self._input_for(USUAL_OUTPUT)))

    def file_chunk(self, total: int, left: int) -> int:
        """Return the size of the next chunk, when so much is `left` of the run's `total`."""
        if self.cluster_cores:
            # A task costs milliseconds here, but the client holds the output of all pending ones.
            equal_share = total // self.cluster_cores() + 1
            share = min(equal_share, MOST_ON_CLUSTER, self._input_for(USUAL_OUTPUT) // 4)
        else:
            part_of_rest = max(left, total // SHRINKING_ENDS) // (SHARES_PER_WORKER * self.workers)
            share = min(part_of_rest, MOST, self._input_for(QUICK_OUTPUT))
        size = self.wanted or max(share, self.least)
        return max(1, min(size, self._input_for(USUAL_OUTPUT)))  # Its output must fit in any case.

    def can_go_whole(self, size: int) -> bool:
        """Say whether there is a worker to decode a whole archive, and room for its output."""
        has_workers = self.cluster_cores is not None or self.workers > 1
        return has_workers and size <= self._input_for(USUAL_OUTPUT)

    def _input_for(self, output: int) -> int:
        """Return how many bytes of input are expected to make so many of output.

        For plain heights that is eight times as many at first. It then follows what is seen.
        """
        return int(output / max(self.output_ratio(), 1e-9))


class Volume:
    """It counts a run's bytes of input, as the splitter learns of them and hands them out."""

    def __init__(self, sizes: list[int | None], sizing: Sizing) -> None:
        self._sizing = sizing
        self._known = sum(filter(None, sizes))
        self._unknown_sizes = sizes.count(None)
        self.assigned = 0  # So many of the known bytes are in chunks already.
        self.streamed = 0  # So many bytes of streams have come fast enough for a worker.

    @property
    def total(self) -> int | None:
        return None if self._unknown_sizes else self._known

    def correct(self, expected: int | None, found: int | None) -> None:
        """Put in an input's true size. A URL tells it only when it is opened."""
        if expected is None:
            self._unknown_sizes -= 1
        if found is None:
            self._unknown_sizes += 1
        self._known += (found or 0) - (expected or 0)

    def chunk_size(self) -> int:
        return self._sizing.file_chunk(self._known, left=self._known - self.assigned)

    def repays_the_pool(self) -> bool:
        """Say whether there is enough input to start worker processes for."""
        return self._sizing.workers > 1 and self._known + self.streamed > 2 * self._sizing.least
