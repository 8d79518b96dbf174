"""`fillit FILE`: the 42 school's program, byte for byte. It imports little, to start fast."""

import sys
from itertools import chain, islice
from typing import NoReturn

from tetrisbatch._cli.exits import FAILED, WRONG_USAGE, complain, describe, run_and_exit
from tetrisbatch._cli.fillit_notice import ProofNotice
from tetrisbatch._cli.progress import Progress
from tetrisbatch._errors import InputError
from tetrisbatch._input.reading import read_stored
from tetrisbatch.fillit._reader import MOST_PIECES, read_strict
from tetrisbatch.fillit._square import smallest_square

PIECE_BYTES = 21  # A piece is four rows of four, their newlines, and an empty line.
ENOUGH_BYTES = (MOST_PIECES + 1) * PIECE_BYTES  # Any longer file has an error by then.


def main() -> NoReturn:
    run_and_exit(lambda: _print_square(sys.argv[1:]))


def _print_square(arguments: list[str]) -> int:
    if len(arguments) != 1:
        print("usage: fillit FILE")
        return WRONG_USAGE
    try:
        stored = chain.from_iterable(read_stored(arguments[0], is_path=True))
        text = bytes(islice(stored, ENOUGH_BYTES)).decode("utf-8", "surrogateescape")
        shapes = read_strict(text)
    except InputError as error:
        return _refuse(InputError(error.cause, arguments[0], error.line, error.column))
    except OSError as error:
        return _refuse(error)
    with Progress(None) as bar:
        square = smallest_square(shapes, ProofNotice(bar).tell)
    print(square)
    return 0


def _refuse(error: Exception) -> int:
    print("error", flush=True)
    if sys.stderr is not None and sys.stderr.isatty():  # Some testers compare both streams.
        complain(describe(error))
    return FAILED
