"""Hands many small files, each whole, to a function: in order, and on workers if that pays."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple, TypeVar

from tetrisbatch._errors import InputError
from tetrisbatch._input.reading import join_up_to, read_text
from tetrisbatch._input.sources import input_name
from tetrisbatch._merger import merge

R = TypeVar("R")
Failure = InputError | OSError

SECONDS_ALONE = 0.1  # A job that is done by then would not repay the start of workers.
BATCH_FILES = 32  # Most files take no longer than a message to a worker does.
BATCH_CHARACTERS = 1 << 17
BATCHES_EACH = 8  # With about so many batches or more for each worker, they all end together.


class _File(NamedTuple):
    text: str
    name: str


def map_texts(
    function: Callable[[str, str], R], locations: list[str], longest: int, workers: int
) -> Generator[R | Failure, None, None]:
    """Yield `function(text, name)` for each input, or its failure, which stops no other.

    Reading stops just past `longest` characters. It is done here, as a worker may not share this
    process's standard input.
    """
    files = (_read(location, longest) for location in locations)
    deadline = time.monotonic() + SECONDS_ALONE
    for remaining in range(len(locations), 0, -1):
        if workers > 1 and remaining > 1 and time.monotonic() > deadline:
            yield from _map_on_workers(function, files, remaining, workers)
            return
        yield _apply(function, next(files))


def _map_on_workers(
    function: Callable[[str, str], R], files: Iterator[_File | Failure], count: int, workers: int
) -> Iterator[R | Failure]:
    from tetrisbatch._workers.runners.pool import Pool  # It is slow to import.

    even_share = count // (BATCHES_EACH * workers)
    batches = _batches(files, most=max(1, min(even_share, BATCH_FILES)))
    with closing(Pool(workers)) as pool:
        calls = (partial(_apply_to_all, function, batch) for batch in batches)
        for outcomes in merge(pool, calls):
            yield from outcomes


def _read(location: str, longest: int) -> _File | Failure:
    try:
        with closing(read_text(location)) as blocks:
            return _File(join_up_to(blocks, longest), input_name(location))
    except (InputError, OSError) as error:
        return error


def _batches(files: Iterator[_File | Failure], most: int) -> Iterator[list[_File | Failure]]:
    batch: list[_File | Failure] = []
    characters = 0
    for file in files:
        batch.append(file)
        if isinstance(file, _File):
            characters += len(file.text)
        if len(batch) >= most or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _apply_to_all(
    function: Callable[[str, str], R], batch: list[_File | Failure]
) -> Iterator[list[R | Failure]]:
    """Yield the outcomes as one list. It is a generator, as a runner expects that of a call."""
    yield [_apply(function, file) for file in batch]


def _apply(function: Callable[[str, str], R], file: _File | Failure) -> R | Failure:
    if not isinstance(file, _File):
        return file
    try:
        return function(file.text, file.name)
    except InputError as error:
        return InputError(error.cause, file.name, error.line, error.column)
