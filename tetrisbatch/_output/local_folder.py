"""A folder on a disk, for `run --output-dir`. It has the methods of `StoreFolder`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from tetrisbatch._errors import named


class LocalFolder:
    def __init__(self, path: str) -> None:
        self._path = os.path.realpath(path)  # It must hold for workers too.

    def create(self) -> None:
        with suppress(FileExistsError):  # If it is a file, listing it says "Not a directory".
            os.makedirs(self._path)

    def names(self) -> set[str]:
        return set(os.listdir(self._path))

    @contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        """Give a new file to write to. If the block raises, nothing of the file is left."""
        try:
            with open(self._path_of(name), "wb") as file:
                yield file
        except BaseException as error:
            self.remove(name)
            if isinstance(error, OSError) and error.errno and error.filename is None:
                raise named(error, self._path) from None
            raise

    def rename(self, old: str, new: str) -> None:
        os.replace(self._path_of(old), self._path_of(new))

    def has(self, name: str) -> bool:
        return os.path.exists(self._path_of(name))

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._path_of(name))

    def claim(self, name: str) -> bool:
        """Create an empty file if there is none, and say whether this call did."""
        try:
            open(self._path_of(name), "xb").close()
        except FileExistsError:
            return False
        return True

    def _path_of(self, name: str) -> str:
        return os.path.join(self._path, name)
