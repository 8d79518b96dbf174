"""A folder at a URL, such as s3://bucket/out or sftp://host/out, for `run --output-dir`."""

import errno
import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from fsspec.spec import AbstractBufferedFile

from tetrisbatch._input.remote.file_systems import (
    is_object_store,
    links,
    locate,
    reporting,
    retrying,
    scheme_of,
)
from tetrisbatch._input.remote.files import failure

T = TypeVar("T")

_UPLOAD_SIZE = 5 << 20  # A file holds this much before it sends it. S3 allows no less.
_WRITE_SIZE = 1 << 18


class StoreFolder:
    """This holds only its URL, so it can be pickled for a worker.

    Every error is an OSError that names the folder, without the URL's secrets.
    """

    def __init__(self, url: str) -> None:
        if len(links(url)) > 1 or scheme_of(url).lower() in ("http", "https"):
            raise failure(url, errno.EINVAL, "a folder needs a store's URL, such as s3://…")
        if "?versionId=" in url:  # Every file's name would become part of the version.
            raise failure(url, errno.EINVAL, "a folder has no version")
        self._url = url

    def create(self) -> None:
        """Make the folder, if the store has folders. A bucket or container is never made."""
        if self._call(self._lacks_bucket):
            raise failure(self._url, errno.ENOENT, "No such bucket or container")
        if not is_object_store(self._url):
            self._call(_make_folder)

    def names(self) -> set[str]:
        """Return the names of all that is in the folder now."""

        def list_names(system: Any, folder: str) -> set[str]:
            system.invalidate_cache()
            try:
                paths = {path.rstrip("/") for path in system.ls(folder, detail=False)}
            except FileNotFoundError:  # An object store has no empty folders.
                return set()
            return {posixpath.basename(path) for path in paths - {folder.rstrip("/")}}

        return self._call(list_names)

    @contextmanager
    def writing(self, name: str) -> Iterator["_Upload"]:
        """Give a new file to write to. If the block raises, nothing of the file is left."""

        def open_file(system: Any, folder: str) -> Any:
            return system.open(posixpath.join(folder, name), "wb", block_size=_UPLOAD_SIZE)

        upload = _Upload(self._url, self._call(open_file, is_writing=True))
        try:
            yield upload
            upload.finish()
        except BaseException:
            upload.abandon()
            with suppress(OSError):  # The first error is the one to tell.
                self.remove(name)
            raise

    def rename(self, old: str, new: str) -> None:
        """Give a file another name. An object store copies it, without sending it here."""

        def move(system: Any, folder: str) -> None:
            source, target = posixpath.join(folder, old), posixpath.join(folder, new)
            if is_object_store(self._url):  # Their `mv` takes a "[" or "*" for a pattern.
                system.cp_file(source, target)
                system.rm_file(source)
            else:
                system.mv(source, target)

        self._call(move, is_writing=True)

    def has(self, name: str) -> bool:
        return self._call(lambda system, folder: _exists(system, posixpath.join(folder, name)))

    def remove(self, name: str) -> None:
        """Remove a file, if it is there."""

        def remove_file(system: Any, folder: str) -> None:
            path = posixpath.join(folder, name)
            if _exists(system, path):  # Not every store has an error of its own for a missing file.
                with suppress(FileNotFoundError):
                    system.rm_file(path)

        self._call(remove_file)

    def claim(self, name: str) -> bool:
        """Create an empty file if there is none, and say whether this call did.

        Of two calls at once only one succeeds, unless the store cannot promise that, as FTP cannot.
        """

        def create_file(system: Any, folder: str) -> bool:
            path = posixpath.join(folder, name)
            if _exists(system, path):
                return False
            try:
                self._create_exclusively(system, path)
            except OSError:  # Few stores say FileExistsError when another call came first.
                if _exists(system, path):
                    return False
                raise
            return True

        return self._call(create_file)

    def _create_exclusively(self, system: Any, path: str) -> None:
        try:
            if is_object_store(self._url):  # s3fs ignores the "x" of a file that stays empty.
                system.pipe_file(path, b"", mode="create")
            else:
                system.open(path, "xb").close()
        except (NotImplementedError, ValueError, OSError) as error:
            if isinstance(error, OSError) and error.errno != errno.ENOSYS:
                raise
            system.pipe_file(path, b"")  # This store has no exclusive way.

    def _lacks_bucket(self, system: Any, folder: str) -> bool:
        # Where a path has no root, its first name may be a bucket, also in a store unknown to us.
        if folder.startswith("/") and not is_object_store(self._url):
            return False
        bucket = folder.lstrip("/").partition("/")[0]
        if not bucket:
            return True
        try:
            if not _exists(system, bucket):
                system.ls(bucket)  # Some versions of s3fs find an empty bucket only this way.
        except FileNotFoundError:
            return True
        except PermissionError:  # It exists, and a user may have rights to one folder of it alone.
            return False
        return False

    def _call(self, action: Callable[[Any, str], T], *, is_writing: bool = False) -> T:
        """Call an action with the file system, and with the folder's path there."""
        return retrying(self._url, lambda: action(*locate(self._url, is_writing=is_writing)))


class _Upload:
    """A file that is being written to a store."""

    def __init__(self, url: str, file: Any) -> None:
        self._url = url
        self._file = file

    def write(self, buffer: Any) -> None:
        with memoryview(buffer) as view, view.cast("B") as data, reporting(self._url):
            if hasattr(self._file, "set_pipelined"):
                self._write_to_sftp(data)
            else:
                self._write_in_pieces(data)

    def _write_in_pieces(self, data: memoryview) -> None:
        """Write a little at a time, as the file copies what it is given."""
        for start in range(0, len(data), _WRITE_SIZE):
            self._file.write(bytes(data[start : start + _WRITE_SIZE]))

    def _write_to_sftp(self, data: memoryview) -> None:
        """Send without waiting for an answer to each 32 KiB, but for the last byte.

        That one makes paramiko check all the answers, which closing the file would not.
        """
        for is_pipelined, piece in (True, data[:-1]), (False, data[-1:]):
            self._file.set_pipelined(is_pipelined)
            self._write_in_pieces(piece)
            self._file.flush()

    def finish(self) -> None:
        with reporting(self._url):
            self._file.close()

    def abandon(self) -> None:
        """End the upload as far as the store still answers, and raise nothing."""
        with suppress(Exception):
            if isinstance(self._file, AbstractBufferedFile):
                self._file.closed = True  # Otherwise it would be completed when it is collected.
                self._file.discard()
            else:
                self._file.close()


def _make_folder(system: Any, folder: str) -> None:
    system.makedirs(folder, exist_ok=True)
    if system.isfile(folder):
        raise NotADirectoryError(errno.ENOTDIR, "Not a directory")


def _exists(system: Any, path: str) -> bool:
    """Say whether a path exists. fsspec's own `exists` takes a lost connection for a no."""
    system.invalidate_cache()
    try:
        system.info(path)
    except FileNotFoundError:
        return False
    return True
