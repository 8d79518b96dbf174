"""Plays one segment of a long line, and makes the result of a line whose segments are joined.

`_routes/long_lines.py` does the joining. A segment keeps only the top of its stack, so no
temporary file is needed.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from tetrisbatch._engine import BLOCK, Record, Records
from tetrisbatch._engine.segment import WARM_UP, PlayedSegment, play_segment
from tetrisbatch._errors import InputError
from tetrisbatch._input.lines import Lines
from tetrisbatch._input.names import NameSplitter
from tetrisbatch._input.sources import File
from tetrisbatch._rules.moves import SEPARATORS
from tetrisbatch._splitter.chunks import Segment, Task, opened
from tetrisbatch._workers.job import Job
from tetrisbatch._workers.results import Place, Recorder, Result
from tetrisbatch._workers.task import delivered

_SEARCHED = 1024  # A separator is sought so many bytes before a cut.
# It matches `Q0,I4,` in `Q0,I4,T`.
_UP_TO_LAST_SEPARATOR = f"(?s).*[{''.join(filter(str.isascii, SEPARATORS))}]".encode()


def play_alone(job: Job, segment: Segment) -> Iterator[tuple[PlayedSegment | None, Result]]:
    """Yield the played segment, or None if it cannot be joined to others.

    With it comes a result without lines, which moves the progress bar.
    """
    with opened(segment.file) as file:
        yield _play(job, segment, file), Result(segment.input, segment.end)


def _play(job: Job, segment: Segment, file: File) -> PlayedSegment | None:
    """Play a segment, after a warm-up on the moves before it to guess the top of the stack.

    A word that a cut goes through belongs to the later segment.
    """
    is_first = segment.start == segment.line_start
    # The splitter's shortest segment is longer than a warm-up, so this never leaves the line.
    assert is_first or segment.start - WARM_UP - _SEARCHED >= segment.line_start
    warm_up_start = segment.start if is_first else _word_start(file, segment.start - WARM_UP)
    start = segment.start if is_first else _word_start(file, segment.start)
    end = segment.end if segment.is_last else _word_start(file, segment.end)
    if warm_up_start is None or start is None or end is None:
        return None

    moves: Iterable[bytes] = file.read(start, end, BLOCK)
    if is_first and job.has_names:
        names = NameSplitter()
        moves = (bytes(names.split(block).moves) for block in moves)
    if segment.is_last:
        moves = chain(moves, [segment.late_addition(file)])
    return play_segment(job.rules, file.bytes_at(warm_up_start, start), moves)


def _word_start(file: File, cut: int) -> int | None:
    """Return the start of the word that the cut is in, or None if no separator is near."""
    before = re.match(_UP_TO_LAST_SEPARATOR, file.bytes_at(cut - _SEARCHED, cut))
    return cut - _SEARCHED + before.end() if before else None


def report(job: Job, place: Place, line: list[Task], record: Record) -> Iterator[Result]:
    """Yield the result of a line whose segments have been joined into this record."""
    last = line[-1].chunks[0]
    records = Records()
    records.append(record)
    recorder = Recorder(job, place)
    recorder.add(last.input, _name_of(line) if job.has_names else Lines(b""), records)
    return delivered(job, line[-1], iter([recorder.take(last.input, last.end)]))


def _name_of(line: list[Task]) -> Lines:
    """Read the line's name and its first error. A name is given out only where its line ends."""
    names = NameSplitter()
    errors: Mapping[int, InputError] = {}
    for task in line:
        for block in task.chunks[0].lines(BLOCK):
            lines = names.split(block.moves)
            errors = errors or lines.errors
    return lines._replace(errors=errors)
