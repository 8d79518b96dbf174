"""What `run`, `stats` and `tetris` do, once their options are known. It needs no typer.

A format that a plain run does not use is imported where it is chosen: together they would add a
quarter to its start-up.
"""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from tetrisbatch._cli.exits import FAILED, complain, describe
from tetrisbatch._cli.hints import with_hint
from tetrisbatch._cli.progress import Progress
from tetrisbatch._errors import InputError, printable
from tetrisbatch._input.sources import STANDARD_INPUT
from tetrisbatch._output.files import (
    HEIGHTS,
    JSON,
    REPORT,
    STANDARD_OUTPUT,
    OutputFile,
    files_to_read,
    refuse_misnaming,
    refuse_overwriting,
    suffix_of,
)
from tetrisbatch._output.format import Format
from tetrisbatch._output.heights import heights_format
from tetrisbatch._pipeline import Output, Pipeline
from tetrisbatch._rules.rules import STANDARD_RULES, Rules
from tetrisbatch._system import usable_cores
from tetrisbatch._workers.job import Job

USUAL_TOP = 10  # `stats` lists so many of the tallest games.


class RulesOptions(NamedTuple):
    """These are --rules and --movements."""

    rules: str | None = None
    movements: str | None = None

    def load(self) -> Rules:
        if self.rules is None and self.movements is not None:
            cause = "--movements needs --rules, with a file that gives each movement a letter"
            raise InputError(cause)
        return STANDARD_RULES if self.rules is None else Rules.load(self.rules, self.movements)

    def files(self) -> list[str]:
        return [path for path in (self.rules, self.movements) if path is not None]

    def as_arguments(self) -> list[str]:
        arguments = []
        if self.rules is not None:
            arguments += ["--rules", self.rules]
        if self.movements is not None:
            arguments += ["--movements", self.movements]
        return arguments


class RunOptions(NamedTuple):
    """`run` and `stats` share these options."""

    files: Sequence[str] = (STANDARD_INPUT,)
    has_names: bool = False  # This is --id.
    workers: int | None = None
    progress: bool | None = None
    chunk_size: int | None = None
    keep_going: bool = False  # This is --on-error mark.
    skip_blank: bool = False
    skip_lines: int = 0
    rules: RulesOptions = RulesOptions()
    scheduler: str | None = None
    header: bool = False
    moves: str | None = None
    keep: Sequence[str] = ()

    def with_files_for(self, output: str) -> "RunOptions":
        """Put files in place of folders and patterns. None of them may be the output."""
        refuse_overwriting(output, self.rules.files())
        return self._replace(files=files_to_read(self.files, output))

    def job(self, format: Format) -> Job:
        # Where games have names, nothing needs the output's lines to match the input's.
        skip_blank = self.skip_blank or self.has_names
        return Job(
            self.rules.load(),
            format,
            keep_going=self.keep_going,
            has_names=self.has_names,
            skip_blank=skip_blank,
        )


def format_for(options: RunOptions, name: str | None, columns: str | None, output: str) -> Format:
    """Choose the format of `run`, given its --format, its --columns and its output's name."""
    wants_table = name is not None or columns is not None or options.has_names or options.keep
    if not wants_table and suffix_of(output) in ("", *HEIGHTS.suffixes):
        return heights_format()  # `chosen_format` would agree, but it imports every table.
    from tetrisbatch._cli.formats import chosen_format

    return chosen_format(name, columns, options.keep, options.has_names, output)


def run(
    options: RunOptions, format: Format, path: str = STANDARD_OUTPUT, notes_blanks: bool = True
) -> int:
    """Play the games into a file or standard output, and return the exit status."""
    options = options.with_files_for(path)
    job = options.job(format)
    with _pipeline(options, job) as pipeline, OutputFile(path) as file:
        is_on_terminal = os.isatty(file.descriptor)
        if is_on_terminal and format.is_binary:
            raise InputError(f"a terminal cannot show this format: add -o FILE{format.suffix}")
        with format.writer(file.write) as write:
            _play(pipeline, options, lambda output: write(output.content), is_on_terminal)
    return _closing_notes(pipeline, options, notes_blanks and not job.skip_blank)


def run_into_folder(options: RunOptions, format: Format, location: str) -> int:
    """Play the games into the parts of --output-dir, and return the exit status."""
    from tetrisbatch._output.parts import Parts

    options = options.with_files_for(STANDARD_OUTPUT)
    parts = Parts(location, format)
    job = options.job(format)._replace(parts=parts.writer)
    with _pipeline(options, job) as pipeline, parts.claimed():
        _play(pipeline, options, lambda output: parts.publish(output.content))
    return _closing_notes(pipeline, options, notes_blanks=not job.skip_blank)


def stats(
    options: RunOptions, top: int = USUAL_TOP, as_json: bool = False, path: str = STANDARD_OUTPUT
) -> int:
    """Play the games, write a report of their totals, and return the exit status."""
    from tetrisbatch._output.summary import Summary, as_text
    from tetrisbatch._output.totals import totals_format

    options = options.with_files_for(path)
    if as_json:
        refuse_misnaming(path, JSON)
    else:
        refuse_misnaming(path, REPORT, "add --json for a .json file")
    summary = Summary(top, options.has_names)
    job = options.job(totals_format(top))._replace(skip_blank=True)
    with _pipeline(options, job) as pipeline, OutputFile(path) as file:
        _play(pipeline, options, lambda output: summary.add(*output))
        report = summary.report(pipeline.tally.blank_lines, pipeline.tally.bad_lines)
        encoding = sys.stdout.encoding if path == STANDARD_OUTPUT else "utf-8"
        # The report says how to `show` each tall game, but `show` cannot read a table.
        show_arguments = options.rules.as_arguments() if options.moves is None else None
        file.write(as_text(report, as_json, encoding, show_arguments))
    return _closing_notes(pipeline, options, notes_blanks=False)


@contextmanager
def _pipeline(options: RunOptions, job: Job) -> Iterator[Pipeline]:
    """Make the pipeline, and keep any connection to a cluster open while it is in use."""
    with ExitStack() as stack:
        cluster = columns = None
        if options.moves is not None:
            from tetrisbatch._input.tables.columns import Columns

            columns = Columns.wanted(options.moves, options.keep)
        if options.scheduler is not None:
            from tetrisbatch._workers.runners.dask import connect

            cluster = stack.enter_context(connect(options.scheduler, say=complain))
        yield Pipeline(
            options.files,
            job,
            workers=options.workers or usable_cores(),
            chunk_size=options.chunk_size,
            skip_lines=options.skip_lines,
            header=options.header,
            cluster=cluster,
            columns=columns,
        )


def _play(
    pipeline: Pipeline,
    options: RunOptions,
    take: Callable[[Output], object],
    is_on_terminal: bool = False,
) -> None:
    """Run the pipeline, show its progress, and hand each output to `take`.

    `is_on_terminal` says that `take` writes to a terminal, where the bar may be too.
    """
    show_progress = options.progress
    if show_progress is None and STANDARD_INPUT in options.files and os.isatty(0):
        show_progress = False  # Someone is typing.
    try:
        with closing(pipeline.run()) as outputs, Progress(show_progress) as progress:
            for output in outputs:
                if output.content:
                    if is_on_terminal:  # The bar makes way for the output.
                        progress.clear()
                    take(output)
                progress.update(pipeline.tally.bytes_done, pipeline.splitter.total_bytes)
    except BrokenPipeError:  # The reader has had enough, so the run ends without a word.
        raise
    except (InputError, OSError) as error:
        if options.keep_going:  # The lines that were marked before this are still told of.
            _closing_notes(pipeline, options, notes_blanks=False)
        if isinstance(error, InputError):
            raise with_hint(error, options.has_names, options.header) from None
        raise


def _closing_notes(pipeline: Pipeline, options: RunOptions, notes_blanks: bool) -> int:
    """Tell of the marked, blank and skipped lines, and return the exit status."""
    tally = pipeline.tally
    for error in tally.errors:
        complain(describe(with_hint(error, options.has_names, options.header)))
    if tally.bad_lines:
        lines = "line" if tally.bad_lines == 1 else "lines"
        complain(f"{tally.bad_lines} bad {lines} marked as error")
    if tally.blank_lines and notes_blanks:
        lines_were, them = ("line was", "it") if tally.blank_lines == 1 else ("lines were", "them")
        complain(
            f"{tally.blank_lines} blank {lines_were} answered 0: --skip-blank leaves {them} out"
        )
    skipped = pipeline.splitter.skipped_games
    if skipped:
        name, line = skipped[0]
        inputs = "1 input" if len(skipped) == 1 else f"{len(skipped)} inputs"
        where = f"in {inputs}, first at {printable(name)}:{line}"
        complain(f"--skip-lines passed over games {where}: --header passes over only headings")
    if tally.keys and tally.keys.gameless_records:  # Only JSON lines have keys.
        count = tally.keys.gameless_records
        records, were = ("record has", "was") if count == 1 else ("records have", "were")
        complain(
            f"{count} {records} no key '{printable(options.moves or '')}', and {were} left out"
        )
    return FAILED if tally.bad_lines else 0
