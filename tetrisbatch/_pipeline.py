"""One run, from its inputs to its output. This page wires the stages together:

    inputs ─► splitter ─► tasks ─► workers ─► results ─► merger ─► output

The splitter cuts the inputs into chunks, and hands them out as tasks. Workers play the tasks, and
the merger puts their results back in order. This process, the *parent*, splits and merges.

Each task has a *runner*, which is who plays it, and a *route*, which is how it gets there.
docs/architecture.md has a table of the routes, and a glossary.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from tetrisbatch._input.top import Top
from tetrisbatch._merger import Tally, merge
from tetrisbatch._rules.headings import is_clearly_game, is_heading
from tetrisbatch._rules.moves import is_move
from tetrisbatch._rules.rules import needs_main_module
from tetrisbatch._splitter.chunks import FileChunk, Locality, RowGroups, Segment, Task, WholeFile
from tetrisbatch._splitter.sizing import MOST_PENDING_OF_A_STREAM, Sizing, stream_buffers
from tetrisbatch._splitter.splitter import Given, Splitter
from tetrisbatch._workers.job import Job
from tetrisbatch._workers.results import Place, Result
from tetrisbatch._workers.runners.runner import CALLS_PER_CORE, Call, InProcess, Runner
from tetrisbatch._workers.runners.shared_buffers import SharedBuffers
from tetrisbatch._workers.task import play

if TYPE_CHECKING:
    from tetrisbatch._input.tables.columns import Columns
    from tetrisbatch._workers.runners.cluster import Cluster

Route = Callable[[Iterator[Task], Runner], Iterator[Result]]


class Output(NamedTuple):
    """What the format made of some consecutive lines. Use it before you ask for the next one."""

    file: str
    first_line: int
    content: Any  # It is None when the run has only made progress, as within a long line.


class Pipeline:
    """Iterate over `run()` for the output. Meanwhile `tally` tells how far the run has come.

    `_cli/games.py` hands each output to the format's writer, and `_api.py` to its caller.
    """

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
        self._buffers = SharedBuffers(*stream_buffers(workers, CALLS_PER_CORE))

        # The splitter sizes each chunk by how much output the tally has seen come back, so that
        # no task makes too much to send. With --output-dir none comes back: workers write it.
        self.tally = Tally(output_ratio=0 if job.parts else job.format.output_ratio)
        cluster_cores = cluster.cores if cluster else None
        sizing = Sizing(chunk_size, workers, cluster_cores, self.tally.output_ratio)

        # The splitter knows no Tetris, so it is told how to tell an input's titles from its games.
        top = Top(
            skip_lines,
            header,
            is_heading=partial(is_heading, rules=job.rules),
            is_move=partial(is_move, rules=job.rules) if job.has_names else None,
            is_clearly_game=partial(is_clearly_game, rules=job.rules, has_names=job.has_names),
        )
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
        if self.tally.keys:  # JSON lines have no header, so a missing column shows only now.
            self.tally.keys.check()

    def _results(self) -> Generator[Result, None, None]:
        """Play each group of neighbouring tasks that go the same way, to its end, in turn."""
        if self._cluster:
            self._cleanup.callback(self._cluster.close)
        for (route, runner), tasks in groupby(self.splitter.tasks(), self._route_and_runner):
            yield from route(tasks, runner)

    def _route_and_runner(self, task: Task) -> tuple[Route, Runner]:
        chunk, runner = task.chunks[0], self._runner(task.locality)
        if isinstance(chunk, Segment):  # Even the parent joins them, as that spares it a file.
            return self._play_long_lines, runner
        if task.locality is Locality.PARENT:
            return self._play_in_parent, runner
        if isinstance(chunk, FileChunk | WholeFile | RowGroups):
            return self._play_files, runner
        return self._play_stream, runner

    # The three runners

    def _runner(self, locality: Locality) -> Runner:
        if locality is Locality.PARENT:
            return self._in_process
        if locality is Locality.POOL:
            return self._pool
        return cast(Runner, self._cluster)

    @cached_property
    def _pool(self) -> Runner:
        """Make the pool when a task first needs it, so that a small run does not wait for it."""
        from tetrisbatch._workers.runners.pool import Pool

        pool = Pool(self._workers, needs_main_module(self._job.rules), self._buffers)
        return self._cleanup.enter_context(closing(pool))

    # The four routes. What only some runs need is in `_routes/`, and is imported only then.

    def _play_long_lines(self, tasks: Iterator[Task], runner: Runner) -> Iterator[Result]:
        """Each worker plays a segment of a line, and the parent joins them into one game.

        Only a plain file has segments. A stream's long line goes to `_play_in_parent` in pieces.
        """
        from tetrisbatch._routes import long_lines

        return long_lines.play_lines(self._job, self.tally, tasks, runner)

    def _play_in_parent(self, tasks: Iterator[Task], _: Runner) -> Iterator[Result]:
        """One engine plays all the tasks, so a line may go on from one into the next."""
        return play(self._job, self.tally.place, tasks)

    def _play_files(self, tasks: Iterator[Task], runner: Runner) -> Iterator[Result]:
        """Each worker reads its own part of a file. This is the usual route of a large run."""
        if self._job.format.needs_line_numbers:
            from tetrisbatch._routes import line_numbers

            if not self._cluster and line_numbers.can_leave_gaps(self._job, self._workers):
                return line_numbers.play_and_fill_gaps(self._job, self.tally, tasks, runner)
        return merge(runner, self._calls(tasks, line_counter=runner))

    def _play_stream(self, tasks: Iterator[Task], runner: Runner) -> Iterator[Result]:
        """The parent has read the text already, and each worker is handed some of it."""
        calls = self._calls(tasks, line_counter=self._in_process)
        return merge(runner, calls, MOST_PENDING_OF_A_STREAM)

    def _calls(self, tasks: Iterator[Task], line_counter: Runner) -> Iterator[Call[Result]]:
        """Make a call of `play` for each task. It is told its `Place` if the format shows that."""
        if self._job.format.needs_line_numbers:
            from tetrisbatch._routes import line_numbers

            placed = line_numbers.count_ahead(tasks, self.tally.place, line_counter)
            return (partial(play, self._job, place, [task]) for place, task in placed)
        return (partial(play, self._job, Place(), [task]) for task in tasks)
