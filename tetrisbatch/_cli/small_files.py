"""Hands many small files, each whole, to a function: in order, and on workers if that pays."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from typing import TypeVar

from tetrisbatch._errors import InputError
from tetrisbatch._input.reading import join_up_to, read_text
from tetrisbatch._input.sources import input_name
from tetrisbatch._merger import merge

R = TypeVar("R")
Failure = InputError | OSError
Saved = tuple[str, str] | Failure  # This is a file's text and name, or why it has none.

SECONDS_ALONE = 0.1  # A job that is done by then would not repay the start of workers.
BATCH_FILES = 32  # Most files take no longer than a message to a worker does.
BATCH_CHARACTERS = 1 << 17


def map_texts(
    function: Callable[[str, str], R], locations: list[str], longest: int, workers: int
) -> Generator[R | Failure, None, None]:
    """Yield `function(text, name)` for each input, or its failure, which stops no other.

    Reading stops just past `longest` characters. It is done here, as a worker may not share this
    process's standard input.
    """
    files = (_read(location, longest) for location in locations)
    deadline = time.monotonic() + SECONDS_ALONE
    for left in range(len(locations), 0, -1):
        if workers > 1 and left > 1 and time.monotonic() > deadline:
            from tetrisbatch._workers.runners.pool import Pool  # It is slow to import.

            batches = _batches(files, min(BATCH_FILES, left // (8 * workers)))
            with closing(Pool(workers)) as pool:
                calls = (partial(_apply_to_all, function, batch) for batch in batches)
                for outcomes in merge(pool, calls):
                    yield from outcomes
            return
        yield _apply(function, next(files))


def _read(location: str, longest: int) -> Saved:
    try:
        with closing(read_text(location)) as blocks:
            return join_up_to(blocks, longest), input_name(location)
    except (InputError, OSError) as error:
        return error


def _batches(files: Iterator[Saved], most: int) -> Iterator[list[Saved]]:
    batch: list[Saved] = []
    characters = 0
    for file in files:
        batch.append(file)
        characters += 0 if isinstance(file, Exception) else len(file[0])
        if len(batch) >= most or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _apply_to_all(
    function: Callable[[str, str], R], batch: list[Saved]
) -> Iterator[list[R | Failure]]:
    yield [_apply(function, file) for file in batch]


def _apply(function: Callable[[str, str], R], file: Saved) -> R | Failure:
    if isinstance(file, Exception):
        return file
    try:
        return function(*file)
    except InputError as error:
        return InputError(error.cause, file[1], error.line, error.column)
