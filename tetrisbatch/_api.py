"""`height`, `heights` and `replay`."""

import operator
import os
import pickle
from array import array
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import IO, Any, Literal, TypedDict, Unpack, overload

from tetrisbatch._engine import borrowed
from tetrisbatch._errors import InputError, printable
from tetrisbatch._input.listed import Listed
from tetrisbatch._input.locations import file_object_source
from tetrisbatch._input.sources import Source
from tetrisbatch._output.arrays import COLUMNS, arrays
from tetrisbatch._replay.batch import Batch
from tetrisbatch._replay.job import Job
from tetrisbatch._rules.moves import one_line
from tetrisbatch._rules.rules import Rules, rules_or_standard
from tetrisbatch._run.cores import MOST_WORKERS, usable_cores
from tetrisbatch._run.dask import cluster_of

Games = str | os.PathLike[str] | IO[Any] | Iterable[str]
OnError = Literal["fail", "mark"]


class Options(TypedDict, total=False):
    workers: int
    rules: Rules | None
    skip_blank: bool
    skip_lines: int
    chunk_size: int | None
    executor: Executor | None


def height(moves: str, *, rules: Rules | None = None) -> int:
    """The final height of one game, such as "I0,I4,Q8". Raises InputError for a bad move."""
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

    `source` is a path, a URL, "-" for standard input, an open file, or an iterable of games. The
    options are those of `tetrisbatch run`; `executor` plays in place of our own workers. A bad
    game raises InputError after the heights before it, or with on_error="mark" gives None. An
    unreadable file raises OSError. Closing or dropping the iterator stops its workers.
    """
    options = workers, rules, skip_blank, skip_lines, chunk_size, executor, on_error
    return _heights(_batch(source, 1, *options))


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
    """Every game's `height`, rows `cleared` and `moves`, as arrays of 64-bit integers.

    It takes what `heights` does. A marked game is -1 in all three.
    """
    options = workers, rules, skip_blank, skip_lines, chunk_size, executor, on_error
    columns: dict[str, array[int]] = {name: Column("q") for name in COLUMNS}
    with closing(_batch(source, len(COLUMNS), *options)().run()) as answers:
        for answer in answers:
            for column, more in zip(columns.values(), answer.output, strict=True):
                column.frombytes(more)
    return columns


class Column(array):  # type: ignore[type-arg]  # not generic before Python 3.12
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """Without this, pandas would read it number by number."""
        import numpy  # the caller's

        return (numpy.array if copy else numpy.asarray)(memoryview(self), dtype)


def _heights(start: Callable[[], Batch]) -> Generator[int | None, None, None]:
    with closing((batch := start()).run()) as answers:
        for answer in answers:
            found = memoryview(answer.output[0]).cast("q")
            yield from (None if n < 0 else n for n in found) if batch.bad_lines else found


def _batch(
    source: Games,
    columns: int,
    workers: int,
    rules: Rules | None,
    skip_blank: bool,
    skip_lines: int,
    chunk_size: int | None,
    executor: Executor | None,
    on_error: OnError,
) -> Callable[[], Batch]:
    """Check the arguments now. A file is looked for only when the batch is made."""
    if on_error not in ("fail", "mark"):
        raise ValueError(f"on_error must be 'fail' or 'mark', not {on_error!r}")
    job = Job(rules_or_standard(rules), arrays(columns, skip_blank), on_error == "mark")
    workers = _count("workers", workers, 1, MOST_WORKERS)
    skip_lines = _count("skip_lines", skip_lines, 0)
    if executor is not None:
        if not hasattr(executor, "submit"):
            raise TypeError(f"executor must be an Executor or None, not {type(executor).__name__}")
        pickle.dumps(job.rules)  # inside an executor, a movement's TypeError would be lost
    input: str | Source
    if isinstance(source, str | bytes | os.PathLike):
        input = os.fsdecode(source)
    elif callable(getattr(source, "read", None)):
        input = file_object_source(source)  # type: ignore[arg-type]
    else:
        input = Listed(source, partial(_as_line, job.keep_going, skip_lines))
    return partial(
        Batch,
        [input],
        job,
        workers=workers,
        chunk_size=None if chunk_size is None else _count("chunk_size", chunk_size, 1),
        skip_lines=skip_lines,
        cluster=None if executor is None else cluster_of(executor, max(workers, usable_cores())),
    )


def _as_line(keep_going: bool, skip_lines: int, game: Any, number: int) -> str:
    try:
        return one_line(game.decode("utf-8", "replace") if isinstance(game, bytes) else game)
    except InputError as error:
        cause = error.cause
    except TypeError:  # such as the NaN that pandas makes of an empty cell
        cause = f"a game is a str, not {printable(repr(game), 24)}"
    if keep_going or number <= skip_lines:
        return "?"  # any bad word will do
    raise InputError(cause, Listed.name, number)


def _count(name: str, value: int, least: int, most: int | None = None) -> int:
    count = operator.index(value) if hasattr(value, "__index__") else least - 1
    if count < least or (most is not None and count > most):
        allowed = f"from {least} to {most}" if most else f"of {least} or more"
        raise ValueError(f"{name} must be a whole number {allowed}, not {value!r}")
    return count
