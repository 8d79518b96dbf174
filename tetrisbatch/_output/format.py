"""What every format of output provides.

A format's sink runs beside the engine, in the worker. So the parent has only to join the pieces.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from tetrisbatch._engine import Records
from tetrisbatch._errors import InputError


class PlayedLines(NamedTuple):
    """The lines that ended in one block, a row each. They are good only during `Sink.add`."""

    records: Records  # Their `peak` is right only for a format that `needs_peak`.
    file: str
    first_line: int  # It is right only for a format that `needs_line_numbers`.
    names: bytes  # With `--id`, each row's raw name and an LF stand here.
    errors: Mapping[int, InputError]  # They are all there only for a format that `needs_errors`.
    is_left_out: bytearray  # It has a byte for each row, which is 1 for a skipped blank line.


class Sink(Protocol):
    """It receives played lines, and holds their output until that is taken."""

    @property
    def size(self) -> int:
        """Return about how many bytes of output it holds."""

    def add(self, lines: PlayedLines) -> None: ...

    def take(self) -> object:
        """Hand over the output since the last `take`. Bulk travels fastest as a memoryview."""


class Format(NamedTuple):
    new_sink: Callable[[], Sink]  # It is pickled for the workers.
    output_ratio: float  # This is a first guess at the bytes of output for each byte of input.
    suffix: str = ""  # It ends the name of a part.
    header: bytes = b""
    needs_line_numbers: bool = False  # On several workers, they cost a second reading.
    needs_errors: bool = False
    needs_peak: bool = False
