"""Plays tasks. Whoever runs this, a worker or the parent, does the same with every chunk:

chunk ─► blocks of plain text ─► engine ─► records ─► sink ─► results
"""

import sys
from collections.abc import Iterable, Iterator

from tetrisbatch._engine import BLOCK, borrowed
from tetrisbatch._input.line_ends import count_lines
from tetrisbatch._input.lines import Lines
from tetrisbatch._input.names import NameSplitter
from tetrisbatch._splitter.chunks import Chunk, ItemChunk, Task, WholeFile
from tetrisbatch._workers.job import Job
from tetrisbatch._workers.results import ERRORS_KEPT, Place, Recorder, Result

RESULT_SIZE = 1 << 20  # A result is handed on as soon as it has so many bytes of output.


def play(job: Job, place: Place, tasks: Iterable[Task]) -> Iterator[Result]:
    """Play tasks on one engine, so that a line may go on from one into the next.

    Each task's results are yielded before the next task is drawn. `place` numbers the first line.
    """
    recorder = Recorder(job, place)
    names = NameSplitter() if job.has_names else None

    def results_of(task: Task) -> Iterator[Result]:
        for chunk in task.chunks:
            try:
                for lines in _lines_of(chunk, names):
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

    with borrowed(job.rules, needs_peak=job.format.needs_peak) as engine:
        engine.bad_moves_kept = sys.maxsize if job.format.needs_errors else ERRORS_KEPT
        for task in tasks:
            yield from delivered(job, task, results_of(task))
            if recorder.has_failed:
                return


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
    """Yield how many lines of its input the task has that later tasks come after."""
    chunk = task.chunks[-1]
    yield 0 if isinstance(chunk, WholeFile) else count_lines(chunk.blocks(BLOCK))


def _lines_of(chunk: Chunk, names: NameSplitter | None) -> Iterable[Lines]:
    if isinstance(chunk, ItemChunk):
        return [chunk.lines]
    return map(names.split if names else Lines, chunk.blocks(BLOCK))
