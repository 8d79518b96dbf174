"""Where output goes: standard output, or a file that appears whole or not at all."""

import errno
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, Self

from tetrisbatch import _system
from tetrisbatch._errors import InputError, named, without_secrets
from tetrisbatch._input.compression import Compressor, compression_named_by, refusing_if_missing
from tetrisbatch._input.folders import files_of
from tetrisbatch._input.locations import local_status
from tetrisbatch._input.sources import Block

STANDARD_OUTPUT = "-"
_ALREADY_OPEN = ("/dev/fd/", "/dev/stderr", "/proc/")  # Such a path names what someone has open.


def files_to_read(locations: Iterable[str], output: str) -> list[str]:
    """Return the files that a command's inputs stand for. None may name the output."""
    files = files_of(locations, _status_of_file(output))
    refuse_overwriting(output, files)
    return files


def _status_of_file(output: str) -> os.stat_result | None:
    """Return the output's status, if it is a regular file that exists."""
    with suppress(OSError):
        status = os.fstat(1) if output == STANDARD_OUTPUT else local_status(output)
        return status if status and stat.S_ISREG(status.st_mode) else None
    return None


class Content(NamedTuple):
    """What a file holds, and the well-known suffixes that are true of it. The first is its own."""

    name: str
    suffixes: tuple[str, ...]


HEIGHTS = Content("plain heights", (".txt", ".csv", ".tsv"))
GAMES = Content("plain text", (".txt", ".csv"))
REPORT = Content("plain text", (".txt",))
CSV = Content("CSV", (".csv", ".txt"))
JSON = Content("JSON", (".json", ".jsonl", ".ndjson", ".txt"))  # It is one object on one line.
JSON_LINES = Content("JSON lines", (".jsonl", ".ndjson", ".txt"))
PARQUET = Content("Parquet", (".parquet", ".pq"))
SVG = Content("SVG", (".svg", ".xml", ".txt"))
_WELL_KNOWN_SUFFIXES = (
    ".txt .csv .tsv .json .jsonl .ndjson .xml .yaml .yml .toml .html .htm .sgf "  # text
    ".parquet .pq .arrow .feather .orc .avro .h5 .hdf5 .npy .npz .pkl .pickle "  # data
    ".db .sqlite .sqlite3 .duckdb .xls .xlsx .xlsm .xlsb .ods .pdf .doc .docx .odt .pptx .rtf "
    ".svg .svgz .png .jpg .jpeg .gif .webp .avif .bmp .tif .tiff .ico .eps .mp4 "  # pictures
    ".zip .7z .rar .tar .tgz .tbz2 .txz .lz4 .lzma .br .gzip .bzip2 .zstd"  # archives
)


def suffix_of(path: str) -> str:
    """Return the suffix that tells what a file holds: ".csv" for both a.CSV and a.csv.gz."""
    name = path.lower().rstrip("/")
    if compression := compression_named_by(name):
        name = name.removesuffix(compression.suffix)
    return os.path.splitext(name)[1]


def refuse_misnaming(output: str, content: Content, other_offers: str = "") -> None:
    """Raise InputError if the output's name promises something that it would not hold.

    `other_offers` ends the message with another way out, such as "add --json for a .json file".
    """
    suffix = suffix_of(output)
    if suffix in _WELL_KNOWN_SUFFIXES.split() and suffix not in content.suffixes:
        cause = f"this would be {content.name}, not {suffix}: end the name in {content.suffixes[0]}"
        offers = f", or {other_offers}" if other_offers else ""
        raise InputError(cause + offers, without_secrets(output))


def refuse_overwriting(output: str, inputs: Iterable[str]) -> None:
    """Raise InputError if the output is one of the inputs, under any name or by redirection."""
    target = _status_of_file(output)
    if target is None:
        return
    for input in inputs:
        status = local_status(input)
        if status and os.path.samestat(status, target):
            if output == STANDARD_OUTPUT:
                name = "<stdin>" if input == "-" else input
                raise InputError("this input is also where the output is redirected to", name)
            raise InputError("the output would replace an input", output)


class OutputFile:
    """A context manager. A file is a draft at first, and takes its name only if all goes well."""

    def __init__(self, path: str = STANDARD_OUTPUT) -> None:
        self._name = "<stdout>" if path == STANDARD_OUTPUT else without_secrets(path)
        self._compressor: Compressor | None = None
        if compression := compression_named_by(path):
            with refusing_if_missing(compression, self._name):
                self._compressor = compression.compressor()
        self._target: str | None = None  # The finished draft takes this name.
        self._draft: str | None = None  # This is the draft's own name, while it has one.
        self._is_closed = False
        try:
            self.descriptor = self._open(path)
        except OSError as error:
            raise named(error, self._name) from None

    def write(self, text: Block) -> None:
        self._write(self._compressor.compress(text) if self._compressor else text)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if not failure:
                self._finish()
        except OSError as error:
            raise named(error, self._name) from None
        finally:
            with suppress(OSError):
                self._close()
            if self._draft and os.path.lexists(self._draft):
                os.unlink(self._draft)

    def _open(self, path: str) -> int:
        if path in (STANDARD_OUTPUT, "/dev/stdout"):
            return os.dup(1)
        try:
            earlier = os.stat(path)
        except FileNotFoundError:
            if not os.path.basename(path):
                raise
            earlier = None
        if earlier and (not stat.S_ISREG(earlier.st_mode) or path.startswith(_ALREADY_OPEN)):
            # A device or a pipe is not replaced.
            return _system.open_descriptor(path, os.O_WRONLY | os.O_APPEND)
        if earlier and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        self._target = os.path.realpath(path)  # A link is written through, and kept.
        # A draft without a name leaves nothing behind, even if we are killed.
        descriptor = _system.create_nameless_file(os.path.dirname(self._target))
        if descriptor is None:
            self._draft = _hidden_name(self._target)
            descriptor = _system.open_descriptor(self._draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY)
        if earlier:
            _system.copy_permissions(earlier, descriptor)
        return descriptor

    def _finish(self) -> None:
        if self._compressor:
            self._write(self._compressor.flush())
        if self._target and not self._draft:
            self._draft = _hidden_name(self._target)
            _system.name_file(self.descriptor, self._draft)
        self._close()  # A network's disk may tell only now that it is full.
        if self._target and self._draft:
            try:
                os.replace(self._draft, self._target)
            except OSError as error:
                if error.errno != errno.EBUSY:
                    raise
                self._copy_into_mounted_file(self._draft, self._target)

    def _copy_into_mounted_file(self, draft: str, target: str) -> None:
        """A file that is mounted by itself, as by `docker run -v`, cannot be replaced."""
        import shutil

        self._draft = None  # If the copy fails, the draft is all that the user has.
        try:
            with _system.stop_signals_deferred():
                shutil.copyfile(draft, target)
                os.unlink(draft)
        except OSError as error:
            raise OSError(error.errno, f"{error.strerror}: the results are in {draft}") from None

    def _close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            os.close(self.descriptor)

    def _write(self, text: Block) -> None:
        rest = memoryview(text)
        while rest:
            try:
                rest = rest[os.write(self.descriptor, rest) :]
            except BlockingIOError:  # Whoever shares the descriptor has made it non-blocking.
                _system.wait_until_writable(self.descriptor)
            except OSError as error:
                raise named(error, self._name) from None


def _hidden_name(target: str) -> str:
    return os.path.join(os.path.dirname(target), f".tetrisbatch-{os.urandom(6).hex()}")
