"""A folder of numbered parts, for `run --output-dir`. Workers write them, one for each task."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any

from tetrisbatch._errors import InputError, named, without_secrets
from tetrisbatch._input.locations import local_path
from tetrisbatch._input.remote.files import failure
from tetrisbatch._output.files import Output
from tetrisbatch._output.sink import Lines, Sink

SUCCESS = "_SUCCESS"
PREFIX = "part-"
MOST_HELD = 1 << 20


class Folder:
    """A path or a URL. It is sent to the workers."""

    def __init__(self, location: str, header: bytes) -> None:
        path = local_path(location)
        self._name = without_secrets(location)
        self._is_local = path is not None or location == "-"
        self._place = os.path.realpath(path or location) if self._is_local else location.rstrip("/")
        self._header = header

    def prepare(self) -> None:
        """Raises InputError if it holds the parts of another run."""
        if not self._name or self._name.startswith(("http://", "https://")):
            raise InputError("--output-dir needs a folder, or a URL such as s3://…", self._name)
        with self._reporting():
            if self._is_local:
                with suppress(FileExistsError):  # of a file, listing it says "Not a directory"
                    os.makedirs(self._place)
            else:
                self._remote().makedirs(self._place, exist_ok=True)
        if any(name == SUCCESS or name.startswith(PREFIX) for name in self._names()):
            cause = "this folder already holds parts: remove them, or name another"
            raise InputError(cause, self._name)

    def finish(self, parts: set[str]) -> None:
        """`parts` are the names that the workers say they wrote."""
        if not parts:
            self._write_file(self._part_name(0), self._header)  # so that the columns are known
        elif missing := parts - self._names():
            cause = f"{min(missing)} is not here: the folder must be one that all workers share"
            raise OSError(errno.ENOENT, cause, self._name)
        self._write_file(SUCCESS, b"")

    @contextmanager
    def sink_into_part(self, number: int, sink: Sink) -> Iterator[Sink]:
        """Like `sink`, but what it gives is the name of the part, or "" until there is one."""
        name = self._part_name(number)
        with ExitStack() as stack:
            file = None

            def write(text: Any) -> str:
                nonlocal file
                if text and not file:
                    stack.enter_context(self._reporting())
                    file = stack.enter_context(self._open(name))
                    file.write(self._header)
                if file:
                    file.write(text)
                return name if file else ""

            yield sink._replace(collector=lambda: _Writer(sink, write))

    def _part_name(self, number: int) -> str:
        return f"{PREFIX}{number:08}.{'csv' if self._header else 'txt'}"

    def _write_file(self, name: str, text: bytes) -> None:
        with self._reporting(), self._open(name) as file:
            file.write(text)

    def _open(self, name: str) -> AbstractContextManager[Any]:
        place = f"{self._place}/{name}"
        return Output(place) if self._is_local else self._remote().open(place, "wb")

    def _names(self) -> set[str]:
        with self._reporting():
            if self._is_local:
                return set(os.listdir(self._place))
            (system := self._remote()).invalidate_cache()
            found = system.ls(self._place, detail=False) if system.exists(self._place) else []
            return set(map(os.path.basename, found))

    def _remote(self) -> Any:
        import fsspec  # an extra

        return fsspec.core.url_to_fs(self._place)[0]

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # each of fsspec's back ends has classes of its own
            if isinstance(error, OSError) and error.strerror:
                raise named(error, error.filename if self._is_local else self._name) from None
            cause = str(error)
            cause += ': URLs need the "remote" extra' * isinstance(error, ImportError)
            raise failure(self._place, errno.EIO, cause) from None


class _Writer:
    size = 0

    def __init__(self, sink: Sink, write: Callable[[Any], str]) -> None:
        self._collector = sink.collector()
        self._write = write

    def add(self, lines: Lines) -> None:
        self._collector.add(lines)
        if self._collector.size >= MOST_HELD:
            self.take()

    def take(self) -> str:
        return self._write(self._collector.take())
