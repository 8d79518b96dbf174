"""Plays tasks. Whoever runs this, a worker or the parent, does the same with every chunk:

chunk ─► blocks of plain text ─► engine ─► records ─► sink ─► results
"""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from tetrisbatch._engine import BLOCK, Engine, borrowed
from tetrisbatch._errors import InputError, Mistake, printable
from tetrisbatch._input.line_ends import count_lines
from tetrisbatch._input.lines import Lines, TableRows
from tetrisbatch._splitter.chunks import (
    Chunk,
    FileChunk,
    ItemChunk,
    RowGroups,
    StreamChunk,
    Task,
    UnreadInput,
    WholeFile,
)
from tetrisbatch._workers.job import Job
from tetrisbatch._workers.results import ERRORS_KEPT, Place, Recorder, Result

if TYPE_CHECKING:
    from tetrisbatch._engine.movements.moving_engine import MovingEngine
    from tetrisbatch._input.names import NameSplitter

RESULT_SIZE = 1 << 20  # A result is handed on as soon as it has so many bytes of output.


def play(job: Job, place: Place, tasks: Iterable[Task]) -> Iterator[Result]:
    """Play tasks on one engine, so that a line may go on from one into the next.

    Each task's results are yielded before the next task is drawn. `place` tells the number of the
    first line, for a format that shows it. Errors do not need it, as the merger numbers them.
    """
    recorder = Recorder(job, place)
    names = _new_name_splitter() if job.has_names else None
    with borrowed(job.rules, needs_peak=job.format.needs_peak) as engine:
        engine.bad_moves_kept = sys.maxsize if job.format.needs_errors else ERRORS_KEPT
        for task in tasks:
            results = _play_task(task, engine, recorder, names, job.keep_going)
            yield from delivered(job, task, results)
            if recorder.has_failed:
                return


def _new_name_splitter() -> "NameSplitter":
    from tetrisbatch._input.names import NameSplitter  # A plain run does not wait for this.

    return NameSplitter()


def _play_task(
    task: Task,
    engine: "Engine | MovingEngine",
    recorder: Recorder,
    names: "NameSplitter | None",
    keep_going: bool,
) -> Iterator[Result]:
    for chunk in task.chunks:
        try:
            for lines in _lines_of(chunk, names, keep_going):
                recorder.add(chunk.input, lines, engine.play(lines.moves))
                if recorder.has_failed:
                    yield recorder.take(chunk.input)
                    return
                if recorder.output_size >= RESULT_SIZE:
                    yield recorder.take(chunk.input)
        except Exception:
            yield recorder.take(chunk.input)  # The lines before the damage are still answered.
            raise
        yield recorder.take(chunk.input, chunk.end)


def delivered(job: Job, task: Task, results: Iterator[Result]) -> Iterator[Result]:
    """Pass a task's results on. With --output-dir, write their output to a part instead.

    One more result then tells the parent of that part.
    """
    if job.parts is None:
        yield from results
        return
    with job.parts.draft(task.number) as draft:
        for result in results:
            draft.write(result.output)
            yield result._replace(output=None, output_size=0)
    yield Result(task.chunks[-1].input, output=draft.finished)


def count_lines_of(task: Task) -> Iterator[int]:
    """Yield by how many lines the task moves its input's line number on, without playing it."""
    chunk = task.chunks[-1]
    if isinstance(chunk, FileChunk | StreamChunk):
        yield count_lines(chunk.blocks(BLOCK))
    elif isinstance(chunk, ItemChunk):
        yield count_lines([chunk.items.moves])
    elif isinstance(chunk, RowGroups):
        yield chunk.rows
    else:  # The next task starts another input, so a whole file need not be counted.
        yield 0


def _lines_of(chunk: Chunk, names: "NameSplitter | None", keep_going: bool) -> Iterator[Lines]:
    """Read a chunk. If the run keeps going, an input that breaks off ends in one bad line."""
    rows_read = 0
    try:
        for lines in chunk.lines(BLOCK):
            if isinstance(chunk, RowGroups):
                rows_read += count_lines([lines.moves])
            yield names.split(lines.moves) if names else lines
    except (InputError, OSError) as error:
        if not (keep_going and isinstance(chunk, WholeFile | UnreadInput | RowGroups)):
            raise
        if names:
            names.reset()
        # Later row groups go on, so the rows that are lost must still be counted.
        yield _one_bad_line(error, chunk.rows - rows_read if isinstance(chunk, RowGroups) else 1)


def _one_bad_line(error: InputError | OSError, rows: int) -> Lines:
    """Return so many rows without moves, of which the first is bad and the rest are left out."""
    cause = error.cause if isinstance(error, InputError) else error.strerror or str(error)
    errors = {0: InputError(printable(cause), mistake=Mistake.BAD_FILE)}
    line_ends = b"\n" * max(rows, 1)
    return Lines(line_ends, line_ends, errors, TableRows(left_out=range(1, rows)))
