"""One run, from its inputs to its output. This page wires the stages together:

    inputs ─► splitter ─► tasks ─► workers ─► results ─► merger ─► output

Neighbouring tasks that take the same route form a group. A group is finished, with all its output
handed on, before the next begins. docs/architecture.md has the table of routes.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cached_property, partial
from itertools import chain, groupby, tee
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from tetrisbatch._input.top import Top
from tetrisbatch._merger import Tally, merge
from tetrisbatch._rules.headings import is_clearly_game, is_heading
from tetrisbatch._rules.moves import is_move
from tetrisbatch._rules.rules import needs_main_module
from tetrisbatch._splitter.chunks import FileChunk, Locality, RowGroups, Segment, Task, WholeFile
from tetrisbatch._splitter.sizing import Sizing
from tetrisbatch._splitter.splitter import Given, Splitter
from tetrisbatch._workers.job import Job
from tetrisbatch._workers.results import Place, Result
from tetrisbatch._workers.runners.runner import CALLS_PER_CORE, Call, InProcess, Runner
from tetrisbatch._workers.runners.shared_buffers import SharedBuffers
from tetrisbatch._workers.task import count_lines_of, play

if TYPE_CHECKING:
    from tetrisbatch._input.tables.columns import Columns
    from tetrisbatch._output.format import LateNumbers
    from tetrisbatch._workers.runners.cluster import Cluster

# A stream's tasks hold their text, and one stream cannot feed more workers than so many do.
MOST_PENDING_OF_A_STREAM = 12
PENDING_TEXT = 24 << 20  # They share so many bytes. Few tasks are thus large, which costs less.
SPARE_BUFFERS = 4  # The splitter holds a few blocks too.
ONE_WORKER_BUFFER = 1 << 19  # A pipe holds more, so its writer can go on while we play.
MOST_WORKERS_NUMBERED_LATE = 4  # More would wait for the parent to put in their line numbers.

Route = Callable[[Iterator[Task], Runner], Iterator[Result]]


class Output(NamedTuple):
    """What the format made of some consecutive lines. It is good until the next one is drawn."""

    file: str
    first_line: int
    content: Any  # It is None when the run has only made progress, as within a long line.


class Pipeline:
    """Draw the outputs from `run`. Meanwhile `tally` tells how far the run has come."""

    def __init__(
        self,
        inputs: Sequence[Given],
        job: Job,
        *,
        workers: int = 1,
        chunk_size: int | None = None,
        skip_lines: int = 0,
        header: bool = False,
        cluster: "Cluster | None" = None,
        columns: "Columns | None" = None,  # If they are given, each input is a table.
    ) -> None:
        self._job = job
        self._workers = workers
        self._cluster = cluster
        self._in_process = InProcess()
        self._cleanup = ExitStack()
        self._buffers = _buffers_for_streams(workers)
        self.tally = Tally(0 if job.parts else job.format.output_ratio)
        # Only the output ratio flows backwards: it keeps a task's output small enough to send.
        cluster_cores = cluster.cores if cluster else None
        sizing = Sizing(chunk_size, workers, cluster_cores, self.tally.output_ratio)
        checks_names = partial(is_move, rules=job.rules) if job.has_names else None
        is_game = partial(is_clearly_game, rules=job.rules, has_names=job.has_names)
        top = Top(skip_lines, header, partial(is_heading, rules=job.rules), checks_names, is_game)
        self.splitter = Splitter(inputs, top, sizing, self._buffers.lend, job.keep_going, columns)

    def run(self) -> Generator[Output, None, None]:
        """Yield the output in order. Unless the job keeps going, a bad line raises InputError."""
        with self._cleanup, closing(self._results()) as results:
            for result in results:
                first_line = self.tally.place.line_in(result.input)
                self.tally.add(result)
                yield Output(result.input.name, first_line, result.output)
                if self.tally.errors and not self._job.keep_going:
                    raise self.tally.errors[0]
        if self.tally.keys:
            self.tally.keys.check()

    def _results(self) -> Generator[Result, None, None]:
        if self._cluster:
            self._cleanup.callback(self._cluster.close)
        for (route, runner), tasks in groupby(self.splitter.tasks(), self._route_and_runner):
            yield from route(tasks, runner)

    def _route_and_runner(self, task: Task) -> tuple[Route, Runner]:
        chunk, runner = task.chunks[0], self._runner(task.locality)
        if isinstance(chunk, Segment):
            return self._play_long_lines, runner
        if task.locality is Locality.PARENT:
            return self._play_in_parent, runner
        if isinstance(chunk, FileChunk | WholeFile | RowGroups):
            return self._play_files, runner
        return self._play_stream, runner

    def _runner(self, locality: Locality) -> Runner:
        if locality is Locality.CLUSTER:
            return cast(Runner, self._cluster)
        return self._pool if locality is Locality.POOL else self._in_process

    @cached_property
    def _pool(self) -> Runner:
        from tetrisbatch._workers.runners.pool import Pool  # Small runs do not wait for this.

        pool = Pool(self._workers, needs_main_module(self._job.rules), self._buffers)
        return self._cleanup.enter_context(closing(pool))

    # The four routes

    def _play_in_parent(self, tasks: Iterator[Task], _: Runner) -> Iterator[Result]:
        """One `play` takes the whole group, so all fragments of a line reach the same engine."""
        return play(self._job, self.tally.place, tasks)

    def _play_files(self, tasks: Iterator[Task], runner: Runner) -> Iterator[Result]:
        late = self._late_numbers()
        if late:
            return self._play_and_number(tasks, runner, late)
        placed = self._with_places(tasks, counter=runner)
        return merge(runner, (partial(play, self._job, place, [task]) for place, task in placed))

    def _play_stream(self, tasks: Iterator[Task], runner: Runner) -> Iterator[Result]:
        placed = self._with_places(tasks, counter=self._in_process)  # The text is here already.
        calls = (partial(play, self._job, place, [task]) for place, task in placed)
        return merge(runner, calls, MOST_PENDING_OF_A_STREAM)

    def _play_long_lines(self, tasks: Iterator[Task], runner: Runner) -> Iterator[Result]:
        for first in tasks:  # Each pass draws all the segments of one line from `tasks`.
            yield from self._play_long_line(_segments_of_line(chain([first], tasks)), runner)

    def _play_long_line(self, line: Iterator[Task], runner: Runner) -> Iterator[Result]:
        """Join the line's segments as the workers play them. If a join fails, play it in order."""
        from tetrisbatch._engine.segment import NO_MOVES, PlayedSegment
        from tetrisbatch._workers import long_line

        # `from_start` yields all the line's tasks again, also those that are not yet cut.
        for_workers, from_start = tee(line)
        game: PlayedSegment | None = NO_MOVES  # It becomes None when a join fails.

        def calls() -> Iterator[Call[tuple[PlayedSegment | None, Result]]]:
            for task in for_workers:
                if game is None:  # The loop below has set it. Pending segments are just drained.
                    return
                yield partial(long_line.play_alone, self._job, _segment(task))

        for played, progress in merge(runner, calls()):
            game = None if game is None or played is None else game.join(played)
            yield progress
        if game is None:
            yield from play(self._job, self.tally.place, from_start)
        else:
            yield from long_line.report(self._job, self.tally.place, list(from_start), game.record)

    # Two ways to line numbers, which a worker cannot know by itself

    def _late_numbers(self) -> "LateNumbers | None":
        """Return the format's way to have the parent put them in, if that serves this run."""
        has_few_workers = not self._cluster and self._workers <= MOST_WORKERS_NUMBERED_LATE
        if self._job.format.needs_line_numbers and has_few_workers and not self._job.parts:
            return self._job.format.late_numbers
        return None

    def _play_and_number(
        self, tasks: Iterator[Task], runner: Runner, late: "LateNumbers"
    ) -> Iterator[Result]:
        job = self._job._replace(format=self._job.format._replace(new_sink=late.new_sink))
        filler = late.new_filler()
        for result in merge(runner, (partial(play, job, Place(), [task]) for task in tasks)):
            first_line = self.tally.place.line_in(result.input)
            yield result._replace(output=filler.filled(result.output, first_line))

    def _with_places(self, tasks: Iterator[Task], counter: Runner) -> Iterator[tuple[Place, Task]]:
        """Tell each task its first line's number, if the format shows it, by counting ahead."""
        if not self._job.format.needs_line_numbers:
            yield from ((Place(), task) for task in tasks)  # This format will not look at it.
            return
        being_counted: deque[Task] = deque()

        def counting_calls() -> Iterator[Call[int]]:
            for task in tasks:
                being_counted.append(task)
                yield partial(count_lines_of, task)

        place = self.tally.place
        for lines in merge(counter, counting_calls()):
            task = being_counted.popleft()
            yield place, task
            place = place.after(task.chunks[-1].input, lines)


def _buffers_for_streams(workers: int) -> SharedBuffers:
    if workers == 1:
        return SharedBuffers(SPARE_BUFFERS, ONE_WORKER_BUFFER)
    pending = min(CALLS_PER_CORE * workers, MOST_PENDING_OF_A_STREAM)
    return SharedBuffers(pending + SPARE_BUFFERS, PENDING_TEXT // pending)


def _segments_of_line(tasks: Iterator[Task]) -> Iterator[Task]:
    """Yield the tasks up to the last segment of the first line, and draw no further one."""
    for task in tasks:
        yield task
        if _segment(task).is_last:
            return


def _segment(task: Task) -> Segment:
    return cast(Segment, task.chunks[0])
