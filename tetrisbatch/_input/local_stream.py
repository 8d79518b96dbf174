"""A pipe, a terminal, or a file that cannot be mapped, such as those of /proc."""

import io
import mmap
from collections.abc import Iterator

from tetrisbatch import _system
from tetrisbatch._errors import named
from tetrisbatch._input.sources import STREAM_BLOCK, Lend, Source

# A writer that has sent so many bytes without a pause is given so many seconds to send more.
_BUSY, _BUSY_SECONDS = 1 << 12, 0.002  # It is a program, and not a typist.
_FLOODING, _FLOODING_SECONDS = 1 << 22, 0.02  # It may be waiting for a core that a worker has.


class LocalStream(Source):
    def __init__(self, descriptor: int, name: str) -> None:
        self._file = io.FileIO(descriptor)
        self._burst = 0  # So many bytes have come since the writer last paused.
        self.name = name

    def blocks(self) -> Iterator[bytes]:
        # One buffer is reused, since `os.read` shrinks a new one each time and litters the heap.
        buffer = memoryview(mmap.mmap(-1, STREAM_BLOCK, access=mmap.ACCESS_COPY))
        return map(bytes, self.blocks_into(lambda: buffer))

    def blocks_into(self, lend: Lend) -> Iterator[memoryview]:
        """Yield large blocks while the writer is ahead of us, and prompt ones when it is not."""
        _system.widen_pipe(self._file.fileno())
        buffer, filled = lend(), 0
        while True:
            count = self._read_into(buffer[filled:])
            filled += count
            self._burst += count
            if count == 0:
                yield buffer[:filled]
                return
            # This only ends the block. Whoever takes it asks again, to learn if a wait is next.
            if filled == len(buffer) or not self.has_data_waiting():
                yield buffer[:filled]
                buffer, filled = lend(), 0

    def has_data_waiting(self) -> bool:
        if self._burst >= _FLOODING:
            patience = _FLOODING_SECONDS
        else:
            patience = _BUSY_SECONDS if self._burst >= _BUSY else 0
        has_data = _system.is_readable(self._file.fileno(), patience)
        if not has_data:
            self._burst = 0
        return has_data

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
