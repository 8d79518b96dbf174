"""`height`, `heights`, `replay` and `table`.

`height` plays its one game on an engine. Each of the others chooses a format, checks its arguments
into a `_Run`, and collects what that run's pipeline puts out.
"""

import operator
import os
import pickle
import sys
from array import array
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from importlib.util import find_spec
from typing import IO, TYPE_CHECKING, Any, Final, Literal, NamedTuple, TypedDict, Unpack, overload

from tetrisbatch._engine import borrowed
from tetrisbatch._errors import InputError, Mistake, printable
from tetrisbatch._input.file_objects import FileObject, standard_input_of_program
from tetrisbatch._input.folders import files_of
from tetrisbatch._input.items import Items
from tetrisbatch._input.locations import NAMES_OF_STANDARD_INPUT
from tetrisbatch._input.tables.columns import Columns, require_libraries
from tetrisbatch._output.arrays import arrays_format
from tetrisbatch._output.columns import chosen_headings, listed_names
from tetrisbatch._output.format import Format
from tetrisbatch._pipeline import Pipeline
from tetrisbatch._rules.moves import one_line
from tetrisbatch._rules.rules import Rules, rules_or_standard
from tetrisbatch._splitter.splitter import Given
from tetrisbatch._system import MOST_WORKERS, usable_cores
from tetrisbatch._workers.job import Job
from tetrisbatch._workers.runners.dask import cluster_of

if TYPE_CHECKING:
    import pyarrow

Games = str | os.PathLike[str] | IO[Any] | Iterable[str]
OnError = Literal["fail", "mark"]
_REPLAY_COLUMNS = ("height", "cleared", "moves")  # Programs unpack exactly these three.
_INT64: Final = "q"  # This is the type code of `array` and `memoryview`.


class Options(TypedDict, total=False):
    """These are the options of `heights`, but for `on_error`, for type checkers."""

    workers: int
    rules: Rules | None
    skip_blank: bool
    skip_lines: int
    chunk_size: int | None
    executor: Executor | None


def height(moves: str, *, rules: Rules | None = None) -> int:
    """Return the final height of one game, such as "I0,I4,Q8". Raise InputError for a bad move."""
    rules = rules_or_standard(rules)
    with borrowed(rules) as engine:
        records = engine.play(one_line(moves).encode("utf-8", "surrogatepass") + b"\n")
        if records.bad_moves:
            raise records.bad_moves[0].explained(rules).at(line=1)
        return int(records[0].height)


@overload
def heights(
    source: Games, *, on_error: Literal["fail"] = ..., **options: Unpack[Options]
) -> Generator[int, None, None]: ...
@overload
def heights(
    source: Games, *, on_error: OnError, **options: Unpack[Options]
) -> Generator[int | None, None, None]: ...
def heights(
    source: Games,
    *,
    workers: int = 1,
    rules: Rules | None = None,
    skip_blank: bool = False,
    skip_lines: int = 0,
    chunk_size: int | None = None,
    executor: Executor | None = None,
    on_error: OnError = "fail",
) -> Generator[int | None, None, None]:
    """Lazily yield the height of each game.

    `source` is a path, a URL, "-" for standard input, an open file, an iterable of games, or an
    Arrow or Polars column. The options are those of `tetrisbatch run`. An `executor` plays in place
    of our own workers.

    A bad game raises InputError after the heights before it, or with on_error="mark" gives None.
    An unreadable file raises OSError. Closing or dropping the iterator stops its workers.
    """
    job = _job(arrays_format(["height"]), rules, skip_blank, on_error)
    return _heights(_Run.checked(source, job, workers, chunk_size, skip_lines, executor))


def replay(
    source: Games,
    *,
    workers: int = 1,
    rules: Rules | None = None,
    skip_blank: bool = False,
    skip_lines: int = 0,
    chunk_size: int | None = None,
    executor: Executor | None = None,
    on_error: OnError = "fail",
) -> dict[str, "array[int]"]:
    """Return every game's `height`, rows `cleared` and `moves`, as arrays of 64-bit integers.

    It takes what `heights` does. A marked game is -1 in all three.
    """
    job = _job(arrays_format(_REPLAY_COLUMNS), rules, skip_blank, on_error)
    run = _Run.checked(source, job, workers, chunk_size, skip_lines, executor)
    columns: dict[str, array[int]] = {name: Column(_INT64) for name in _REPLAY_COLUMNS}
    with closing(_contents(run.pipeline())) as contents:
        for buffers in contents:
            for column, more in zip(columns.values(), buffers, strict=True):
                column.frombytes(more)
    return columns


def table(
    source: Games,
    *,
    columns: str | Sequence[str] = "height",
    moves: str | None = None,
    keep: str | Sequence[str] = (),
    workers: int = 1,
    rules: Rules | None = None,
    skip_blank: bool = False,
    skip_lines: int = 0,
    chunk_size: int | None = None,
    executor: Executor | None = None,
    on_error: OnError = "fail",
) -> "pyarrow.Table":
    """Return the table that `tetrisbatch run --format parquet` writes.

    `columns` names our columns. If the source is a table, `moves` names its column of games, and
    `keep` those to copy to the front. The rest is as for `replay`. A marked game has nulls.
    """
    require_libraries()
    from tetrisbatch._output.arrow import arrow_format, table_of

    keep = listed_names(keep)
    if keep and moves is None:
        raise ValueError("keep needs moves, which names the column that holds the games")
    chosen = chosen_headings(listed_names(columns), keep, has_names=False)
    job = _job(arrow_format(chosen).showing(chosen.ours), rules, skip_blank, on_error)
    run = _Run.checked(source, job, workers, chunk_size, skip_lines, executor)
    if moves is not None and not isinstance(run.input, str | FileObject):
        raise TypeError("with moves, the source is a file: give a table in memory as its column")
    input_columns = None if moves is None else Columns.wanted(moves, keep)
    with closing(_contents(run.pipeline(input_columns))) as contents:
        return table_of(chosen, contents)


class Column(array):  # type: ignore[type-arg]  # It is not generic before Python 3.12.
    """One of the arrays that `replay` returns. Stored pickles name this class."""

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """Without this, pandas would read it number by number."""
        import numpy  # Only a caller that has numpy comes here.

        return (numpy.array if copy else numpy.asarray)(memoryview(self), dtype)


class _Run(NamedTuple):
    """These arguments have been checked. A file is looked for only when the pipeline is made."""

    input: Given  # It is a path or URL as a str, or else what `_input_of` has wrapped.
    job: Job
    workers: int
    chunk_size: int | None
    skip_lines: int
    executor: Executor | None

    @staticmethod
    def checked(
        source: Games,
        job: Job,
        workers: int,
        chunk_size: int | None,
        skip_lines: int,
        executor: Executor | None,
    ) -> "_Run":
        workers = _checked_count("workers", workers, 1, MOST_WORKERS)
        skip_lines = _checked_count("skip_lines", skip_lines, 0)
        if chunk_size is not None:
            chunk_size = _checked_count("chunk_size", chunk_size, 1)
        if executor is not None:
            if not hasattr(executor, "submit"):
                kind = type(executor).__name__
                raise TypeError(f"executor must be an Executor or None, not {kind}")
            pickle.dumps(job.rules)  # A movement that cannot be sent raises its TypeError now.
        return _Run(_input_of(source), job, workers, chunk_size, skip_lines, executor)

    def pipeline(self, columns: Columns | None = None) -> Pipeline:
        cluster = None
        if self.executor is not None:
            cluster = cluster_of(self.executor, max(self.workers, usable_cores()))
        return Pipeline(
            files_of([self.input]) if isinstance(self.input, str) else [self.input],
            self.job,
            workers=self.workers,
            chunk_size=self.chunk_size,
            skip_lines=self.skip_lines,
            cluster=cluster,
            columns=columns,
        )


def _heights(run: _Run) -> Generator[int | None, None, None]:
    pipeline = run.pipeline()
    with closing(_contents(pipeline)) as contents:
        for [buffer] in contents:  # There is a buffer for each column, and we asked for one.
            found = buffer.cast(_INT64)
            if pipeline.tally.bad_lines:  # A marked game has a height of -1.
                yield from (None if height < 0 else height for height in found)
            else:
                yield from found


def _contents(pipeline: Pipeline) -> Generator[Any, None, None]:
    """Run the pipeline, and yield what its format makes. An error at a title gets a hint."""
    try:
        with closing(pipeline.run()) as outputs:
            yield from (output.content for output in outputs if output.content)
    except InputError as error:
        # The same lines would be skipped in a folder's other files, which may have no title.
        if not error.may_be_title or pipeline.splitter.input_count > 1:
            raise
        hint = f"if this line is a title or header, use skip_lines={error.line}"
        raise error.with_hint(hint) from None


def _job(format: Format, rules: Rules | None, skip_blank: bool, on_error: OnError) -> Job:
    if on_error not in ("fail", "mark"):
        raise ValueError(f"on_error must be 'fail' or 'mark', not {on_error!r}")
    keep_going = on_error == "mark"
    return Job(rules_or_standard(rules), format, keep_going, skip_blank=skip_blank)


def _input_of(source: Any) -> Given:
    """Return a location as a str, and wrap any other source as an input of the splitter."""
    if isinstance(source, str | bytes | os.PathLike):
        location = os.fsdecode(source)
        return standard_input_of_program() if location in NAMES_OF_STANDARD_INPUT else location
    if source is sys.stdin:
        return standard_input_of_program()
    if callable(getattr(source, "read", None)):
        return FileObject(source)
    if _is_arrow_column(source):
        import pyarrow

        from tetrisbatch._input.tables.arrow import ArrowColumn, holds_games

        cells = pyarrow.chunked_array([source] if isinstance(source, pyarrow.Array) else source)
        if holds_games(cells.type):
            return ArrowColumn(cells, lambda game: _as_line(game).encode())
    return Items(iter(source), _as_line)


def _is_arrow_column(source: Any) -> bool:
    """Say whether this is a column of pyarrow or Polars, without importing either."""
    pyarrow, polars = sys.modules.get("pyarrow"), sys.modules.get("polars")
    if polars and isinstance(source, polars.Series):
        return find_spec("pyarrow") is not None  # Without it, a series is an iterable like others.
    return pyarrow is not None and isinstance(source, pyarrow.Array | pyarrow.ChunkedArray)


def _as_line(game: Any) -> str:
    if isinstance(game, bytes):
        game = game.decode("utf-8", "replace")
    if not isinstance(game, str):  # pandas makes a NaN of an empty cell.
        cause = f"a game is a str, not {printable(repr(game), 24)}"
        raise InputError(cause, mistake=Mistake.NOT_A_LINE)
    return one_line(game)


def _checked_count(name: str, value: int, least: int, most: int | None = None) -> int:
    count = operator.index(value) if hasattr(value, "__index__") else None
    if count is None or count < least or (most is not None and count > most):
        allowed = f"from {least} to {most}" if most else f"of {least} or more"
        raise ValueError(f"{name} must be a whole number {allowed}, not {value!r}")
    return count
