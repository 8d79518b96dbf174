"""A pipe, a terminal, or a file that cannot be mapped, such as those of /proc."""

import io
import mmap
from collections.abc import Iterator

from tetrisbatch import _system
from tetrisbatch._errors import named
from tetrisbatch._input.sources import STREAM_BLOCK, Source

_BULK = 4096  # A read of so many bytes comes from a busy program, and not from a typist.
_REFILL_SECONDS = 0.002  # Such a program is given so long to write more.


class LocalStream(Source):
    def __init__(self, descriptor: int, name: str) -> None:
        self._file = io.FileIO(descriptor)
        self._is_writer_busy = False
        self.name = name

    def blocks(self) -> Iterator[bytes]:
        """Yield large blocks while the writer is ahead of us, and prompt ones when it is not."""
        _system.widen_pipe(self._file.fileno())
        # One buffer is reused, since `os.read` shrinks a new one each time and litters the heap.
        buffer = memoryview(mmap.mmap(-1, STREAM_BLOCK, access=mmap.ACCESS_COPY))
        filled = 0
        while True:
            count = self._read_into(buffer[filled:])
            filled += count
            self._is_writer_busy = count >= _BULK
            if count == 0:
                yield bytes(buffer[:filled])
                return
            # This only ends the block. Whoever takes it asks again, to learn if a wait is next.
            if filled == STREAM_BLOCK or not self.has_data_waiting():
                yield bytes(buffer[:filled])
                filled = 0

    def has_data_waiting(self) -> bool:
        patience = _REFILL_SECONDS if self._is_writer_busy else 0
        return _system.is_readable(self._file.fileno(), patience)

    def close(self) -> None:
        self._file.close()

    def _read_into(self, buffer: memoryview) -> int:
        while True:
            try:
                count: int | None = self._file.readinto(buffer)
            except OSError as error:
                raise named(error, self.name) from None
            if count is not None:
                return count
            _system.is_readable(self._file.fileno(), None)  # Its owner has made it non-blocking.
