"""Offers the functions of a user's .py file to a rules file, by name.

A worker may not see the file, so a pickle carries its source, and each process runs that once.
"""

import hashlib
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import CodeType, ModuleType

from tetrisbatch._errors import InputError, describe, printable
from tetrisbatch._rules import plugins
from tetrisbatch._rules.movement import Function, Placement

LARGEST_FILE = 1 << 20  # Every task carries the source, so it is held to this many bytes.
_running = threading.RLock()  # The threads of a cluster's worker may all meet a file at once.


@dataclass(frozen=True)
class MovementsFile:
    """A file as it was read. After an edit it is another value, and so it is run again."""

    path: str
    source: bytes = field(repr=False)
    name: str = field(compare=False, repr=False)  # Errors show the path as the user gave it.

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "MovementsFile":
        """Read and run a file. Raises InputError if it fails, and OSError if it is unreadable."""
        name = os.fsdecode(path)
        with open(name, "rb") as stream:
            source = stream.read(LARGEST_FILE + 1)
        if len(source) > LARGEST_FILE:
            cause = f"too large for a movements file: the limit is {LARGEST_FILE:,} bytes"
            raise InputError(cause, name)
        file = MovementsFile(os.path.realpath(name), source, name)
        file.functions()
        return file

    def functions(self) -> dict[str, Function]:
        """Return the functions that the file defines or imports, by name."""
        with _running:
            names = vars(_run_once(self))
        return {name: value for name, value in names.items() if _is_function(value)}

    def movement(self, name: str) -> "FileMovement | str":
        """Return the file's movement of this name, or else the name, if a package offers it."""
        if name in self.functions():
            return FileMovement(self, name)
        if name in plugins.installed_names():
            return name
        names = ", ".join(sorted({*self.functions(), *plugins.installed_names()}))
        raise InputError(
            f"{printable(self.name)} has no function '{printable(name, 40)}', "
            f"and no installed package offers one: the names are {printable(names, 200)}"
        )


@dataclass(frozen=True)
class FileMovement:
    """A function of a movements file, in a form that can be compared and pickled."""

    file: MovementsFile
    name: str

    @cached_property
    def _function(self) -> Function:
        return self.file.functions()[self.name]

    def __call__(self, board: object, placement: Placement, number: int) -> Placement:
        return self._function(board, placement, number)

    def __reduce__(self) -> tuple[object, ...]:
        """Leave the function out of the pickle, as no other process can import it."""
        return FileMovement, (self.file, self.name)


@cache
def _run_once(file: MovementsFile) -> ModuleType:
    """Run the file as a module, under a name that can hide no other module."""
    code = _compile(file)
    digest = hashlib.sha256(os.fsencode(file.path) + file.source).hexdigest()
    module = ModuleType(f"_tetrisbatch_movements_{digest[:16]}")
    module.__file__ = file.path
    sys.modules[module.__name__] = module  # `dataclasses` looks a class's module up there.
    folder = os.path.dirname(file.path)
    if folder not in sys.path:
        sys.path.append(folder)  # It comes last, so that a stray `random.py` there hides nothing.
    try:
        with _without_bytecode():
            exec(code, vars(module))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        del sys.modules[module.__name__]
        frames = traceback.extract_tb(error.__traceback__)
        own_frames = [frame for frame in frames if frame.filename == file.path]
        cause = f"cannot be imported: {describe(error)}"
        raise InputError(cause, file.name, own_frames[-1].lineno) from error
    return module


def _compile(file: MovementsFile) -> CodeType:
    try:
        return compile(file.source, file.path, "exec", dont_inherit=True)
    except SyntaxError as error:
        cause = f"not valid Python: {printable(error.msg, 200)}"
        place = (error.lineno, error.offset) if error.lineno else ()
        raise InputError(cause, file.name, *place) from None
    except (ValueError, RecursionError, MemoryError) as error:  # It has NULs, or nests too deeply.
        raise InputError(f"not valid Python: {describe(error)}", file.name) from None


@contextmanager
def _without_bytecode() -> Iterator[None]:
    """Keep the modules that the file imports from leaving a `__pycache__` beside it."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before


def _is_function(value: object) -> bool:
    return callable(value) and not isinstance(value, type)
