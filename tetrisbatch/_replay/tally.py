"""What a worker sends back, and how it is gathered from an engine's records."""

from typing import Any, NamedTuple

from tetrisbatch._engine import BadMove, Records
from tetrisbatch._input.names import name_fault, name_width
from tetrisbatch._input.parts import Input, Part
from tetrisbatch._output.sink import Lines, Sink
from tetrisbatch._rules.rules import Rules

FAULTS_KEPT = 5


class BadLine(NamedTuple):
    offset: int  # from its result's first line
    column: int
    cause: str
    excerpt: bytes


class Result(NamedTuple):
    """Of some consecutive lines of one input."""

    input: Input
    position: int  # in the stored input, after them
    output: Any  # what the sink made of them
    size: int  # of that
    lines: int
    blank_lines: int
    bad_lines: int
    first_bad_lines: list[BadLine]

    def __sizeof__(self) -> int:
        return self.size


class Tally:
    """Passes one part's records to the sink, and counts what the parent needs to know."""

    def __init__(self, part: Part, sink: Sink, rules: Rules, keep_going: bool) -> None:
        self._part = part
        self._rules = rules
        self._keep_going = keep_going
        self._collector = sink.collector()
        self._line = self._first_line = part.first_line
        self._blank = self._bad = 0
        self._first_bad: list[BadLine] = []
        self._causes: dict[int, str] = {}
        self.must_stop = False

    @property
    def size(self) -> int:
        return self._collector.size

    def add(self, records: Records, names: bytes = b"", open_name: bytes | None = None) -> None:
        """With `--id`, `names` are those of the records, and `open_name` the unfinished line's."""
        if records.bad_moves:
            self._note_faults(records, None if open_name is None else names + open_name)
        if records:
            file = self._part.input.name
            self._collector.add(Lines(records, file, self._line, names, self._causes))
            blank, bad = records.count_blank_and_bad()
            self._blank += blank
            self._bad += bad
            self._line += len(records)
            if self._causes:  # only that of the unfinished line is still needed
                self._causes = {self._line: self._causes.get(self._line, "")}

    def take(self) -> Result:
        part, size, output = self._part, self.size, self._collector.take()
        counts = self._line - self._first_line, self._blank, self._bad
        result = Result(part.input, part.position, output, size, *counts, self._first_bad)
        self._first_line, self._blank, self._bad, self._first_bad = self._line, 0, 0, []
        return result

    def _note_faults(self, records: Records, names: bytes | None) -> None:
        raw_names = None if names is None else names.split(b"\n")
        for fault in records.bad_moves:
            column, cause = self._described(fault, raw_names[fault.row] if raw_names else None)
            self._causes[self._line + fault.row] = cause
            if len(self._first_bad) < FAULTS_KEPT:
                offset = self._line - self._first_line + fault.row
                self._first_bad.append(BadLine(offset, column, cause, fault.excerpt))
            if not self._keep_going:
                self.must_stop = True
                records.truncate(fault.row)
                break

    def _described(self, fault: BadMove, name: bytes | None) -> tuple[int, str]:
        if name and (cause := name_fault(name)):
            return 1, cause
        column = fault.column + (0 if name is None else name_width(name))
        return column, fault.explained(self._rules).cause
