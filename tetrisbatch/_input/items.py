"""Games that a program holds in a list, or in any other iterable, one game an item."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import cython

from tetrisbatch._errors import InputError
from tetrisbatch._input.lines import Lines

NAME = "<games>"
MOST_DRAWN = 1 << 14  # A batch has at most so many items.


class Items(NamedTuple):
    items: Iterator[Any]
    as_line: Callable[[Any], str]  # It raises InputError for an item that is not one line of text.


def read_items(source: Items, skip: int, size: int) -> Iterator[Lines]:
    """Yield the items in batches of about `size` bytes at most.

    The first batches are small, so that a slow iterable gets its first answers soon.
    """
    items = islice(source.items, skip, None)
    count = 1
    while True:
        batch: list[Any] = []
        try:
            _draw(islice(items, count), size, batch)
        except Exception:
            yield _lines_of(batch, source.as_line)  # The items before a failure are still answered.
            raise
        if not batch:
            return
        yield _lines_of(batch, source.as_line)
        count = min(2 * count, MOST_DRAWN)


def _draw(items: Iterable[Any], size: cython.Py_ssize_t, batch: list[Any]) -> None:
    """Add about `size` bytes of items to the caller's batch, which keeps them if one raises."""
    for item in items:
        batch.append(item)
        if isinstance(item, (str, bytes)):
            size -= len(item)
        if size <= 0:
            return


def _lines_of(batch: list[Any], as_line: Callable[[Any], str]) -> Lines:
    with suppress(TypeError):  # Nearly always, each item is already one line.
        text = "\n".join([*batch, ""])
        if text.count("\n") == len(batch) and "\r" not in text and "\x1a" not in text:
            return Lines(text.encode("utf-8", "surrogatepass"))
    lines, errors = [], {}
    for row, item in enumerate(batch):
        try:
            lines.append(f"{as_line(item)}\n")
        except InputError as error:
            lines.append("\n")
            errors[row] = error
    return Lines("".join(lines).encode("utf-8", "surrogatepass"), errors=errors)
