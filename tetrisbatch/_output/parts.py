"""A folder of numbered parts, for `run --output-dir`.

Workers write hidden drafts, and only the parent gives a draft its part's name. So a task that
outlives its run, as Dask's may, cannot put a part among those of a later run.
"""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from tetrisbatch._errors import InputError, without_secrets
from tetrisbatch._input.locations import local_path
from tetrisbatch._input.sources import Block
from tetrisbatch._output.format import Format, Write, Writer
from tetrisbatch._output.local_folder import LocalFolder

if TYPE_CHECKING:
    from tetrisbatch._output.store_folder import StoreFolder

SUCCESS = "_SUCCESS"
CLAIM = "_RUNNING"  # Only the run that has created this file may write here.
PART, DRAFT = "part-", ".draft-"
_NOT_SHARED = "the folder must be one that all workers share"


class FinishedDraft(NamedTuple):
    task_number: int
    name: str


class Draft:
    """It takes one task's output. Its file is created only when there is a row to write."""

    def __init__(self, writer: "PartWriter", task_number: int, cleanup: ExitStack) -> None:
        self._writer = writer
        self._task_number = task_number
        self._cleanup = cleanup
        self._write: Write | None = None
        self.finished: FinishedDraft | None = None  # It stays None if there were no rows.

    def write(self, piece: Block) -> None:
        if not piece:
            return
        if self._write is None:
            # Each attempt has its own file, as a cluster may run a task twice at once.
            name = f"{self._writer.run_mark}-{os.urandom(6).hex()}"
            self._write = self._cleanup.enter_context(self._writer.writing(name))
            self.finished = FinishedDraft(self._task_number, name)
        self._write(piece)


class PartWriter(NamedTuple):
    """This is the workers' side of the folder."""

    folder: "LocalFolder | StoreFolder"
    name: str
    format_writer: Writer
    # A file of this name exists while the run lasts, and the names of the run's drafts start so.
    run_mark: str

    @contextmanager
    def writing(self, name: str) -> Iterator[Write]:
        """Give the function that takes the pieces of a new file, which is whole by itself."""
        with self.folder.writing(name) as file, self.format_writer(file.write) as write:
            yield write

    @contextmanager
    def draft(self, task_number: int) -> Iterator[Draft]:
        with ExitStack() as cleanup:
            draft = Draft(self, task_number, cleanup)
            yield draft
        if draft.finished and not self.folder.has(self.run_mark):
            self.folder.remove(draft.finished.name)  # The run is over, or it is in another folder.
            raise OSError(errno.ENOENT, _NOT_SHARED, self.name)


class Parts:
    """This is the parent's side. Within `claimed()`, give each finished draft to `publish`."""

    def __init__(self, location: str, format: Format) -> None:
        self._name = without_secrets(location)
        self._folder = _folder_at(location)
        self._suffix = format.suffix
        self._published: set[str] = set()
        run_mark = f"{DRAFT}{os.urandom(6).hex()}"
        self.writer = PartWriter(self._folder, self._name, format.writer, run_mark)

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Hold the folder for this run, and mark it as a success if the block raises nothing."""
        self._folder.create()
        self._refuse_earlier_parts()
        if not self._folder.claim(CLAIM):
            cause = f"another run is writing here: if it was killed, remove its {CLAIM} file"
            raise InputError(cause, self._name)
        try:
            self._refuse_earlier_parts()  # Another run may have come and gone since we looked.
            self._folder.claim(self.writer.run_mark)
            yield
            self._finish()
        except BaseException:
            with suppress(OSError):  # The first error is the one to tell.
                self._release()
            raise
        self._release()

    def publish(self, draft: FinishedDraft) -> None:
        part = f"{PART}{draft.task_number:08}{self._suffix}"
        self._folder.rename(draft.name, part)
        self._published.add(part)

    def _refuse_earlier_parts(self) -> None:
        if any(name == SUCCESS or name.startswith(PART) for name in self._folder.names()):
            cause = "this folder already holds parts: remove them, or name another"
            raise InputError(cause, self._name)

    def _finish(self) -> None:
        if not self._published:  # One empty part lets a reader know the columns.
            # No task needs the run's mark any more, so that file serves as this part's draft.
            with self.writer.writing(self.writer.run_mark):
                pass
            self.publish(FinishedDraft(0, self.writer.run_mark))
        missing = self._published - self._folder.names()
        if missing:
            raise OSError(errno.ENOENT, f"{min(missing)} is not here: {_NOT_SHARED}", self._name)
        self._folder.claim(SUCCESS)

    def _release(self) -> None:
        # The mark goes first: a late task that does not find it removes its own draft.
        self._folder.remove(self.writer.run_mark)
        for name in self._folder.names():
            if name.startswith(DRAFT):
                self._folder.remove(name)
        self._folder.remove(CLAIM)


def _folder_at(location: str) -> "LocalFolder | StoreFolder":
    name = without_secrets(location)
    if not location or location.lower().startswith(("http://", "https://")):
        raise InputError("--output-dir needs a folder, or a URL such as s3://…", name)
    path = location if location == "-" else local_path(location)
    if path is not None:
        return LocalFolder(path)
    try:
        from tetrisbatch._output.store_folder import StoreFolder
    except ImportError as error:
        cause = f'{error}: URLs need the "remote" extra (pip install ".[remote]" in the checkout)'
        raise OSError(errno.ENOSYS, cause, name) from None
    return StoreFolder(location)
