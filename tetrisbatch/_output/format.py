"""What every format of output provides.

A format has two halves. Its *sink* runs beside the engine, in the worker, and turns records into
pieces of output. Its *writer* makes one file of those pieces: in the parent, or with --output-dir
in the worker. Pieces of text need only be joined, but Parquet's must be gathered and encoded.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple, Protocol

from tetrisbatch._engine import Records
from tetrisbatch._errors import InputError
from tetrisbatch._input.sources import Block

Write = Callable[[Block], object]
# A writer is opened on a file's `write`, and gives the function that takes each piece in order.
Writer = Callable[[Write], AbstractContextManager[Write]]


class PlayedLines(NamedTuple):
    """The lines that ended in one block, a row each. They are good only during `Sink.add`."""

    records: Records  # Their `peak` is right only for a format that `needs_peak`.
    file: str
    first_line: int  # It is right only for a format that `needs_line_numbers`.
    names: bytes  # With `--id`, each row's raw name and an LF stand here.
    errors: Mapping[int, InputError]  # They are all there only for a format that `needs_errors`.
    is_left_out: bytearray  # It has a byte for each row, which is 1 if it is to have no output.
    # With `--keep`, this is a `pyarrow.RecordBatch` of those columns, with a row for each record.
    # A field with the metadata {b"json": b"1"} holds the JSON text of each value.
    kept: Any = None


class Sink(Protocol):
    """It receives played lines, and holds their output until that is taken."""

    @property
    def size(self) -> int:
        """Return about how many bytes of output it holds."""

    def add(self, lines: PlayedLines) -> None: ...

    def take(self) -> object:
        """Hand over the output since the last `take`. Bulk travels fastest as a memoryview."""


@contextmanager
def text_writer(write: Write, header: bytes = b"") -> Iterator[Write]:
    """Write the header, and then each piece as it is."""
    write(header)
    yield write


class Filler(Protocol):
    """It runs in the parent, and writes the line numbers into the gaps that a sink has left."""

    def filled(self, piece: Any, first_line: int) -> object: ...


class LateNumbers(NamedTuple):
    """A way to show line numbers that the sink is not told: see `gaps.py`."""

    new_sink: Callable[[], Sink]  # It leaves a gap for each number.
    new_filler: Callable[[], Filler]


class Format(NamedTuple):
    """A format's two halves, and what they need of a run. It is pickled for the workers."""

    new_sink: Callable[[], Sink]
    output_ratio: float  # This is a first guess at the bytes of output for each byte of input.
    suffix: str = ""  # It ends the name of a part.
    is_binary: bool = False  # It is not written to a terminal.
    writer: Writer = text_writer
    needs_line_numbers: bool = False
    # Without this, line numbers cost one more reading of the file, to count its lines.
    late_numbers: LateNumbers | None = None
    needs_errors: bool = False
    needs_peak: bool = False

    def showing(self, columns: Sequence[str]) -> "Format":
        """Return the same format, with the needs that these columns have."""
        return self._replace(
            needs_line_numbers="line" in columns,
            needs_errors="error" in columns,
            needs_peak="peak" in columns,
        )
