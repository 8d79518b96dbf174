"""All that differs by operating system, so that no other module has to ask which one it is on.

`_system.h` does the same for compiled code.
"""

import _thread
import errno
import io
import mmap
import os
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

IS_WINDOWS = sys.platform == "win32"
if sys.platform == "win32":
    import _winapi
    import msvcrt

MOST_WORKERS = 1024
LARGEST_POOL = 60 if IS_WINDOWS else MOST_WORKERS  # Windows waits on few pipes at once.
PIPE_ROOM = 1 << 16 if sys.platform == "linux" else 1 << 13  # So much can wait unread in a `Pipe`.
# For each mapping, Python flushes the whole drive on macOS, and rewinds the file on Windows.
AVOIDS_MAPPING = sys.platform in ("darwin", "win32")
PEAK_MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024  # `ru_maxrss` counts in so many bytes.
CAN_ADOPT_ORPHANS = sys.platform == "linux"
_PR_SET_CHILD_SUBREAPER = 36
_PEEK_SECONDS = 0.0005  # Windows cannot wait for a pipe to have data, so we look so often.
_WIDEST_PIPE = 1 << 20  # Linux allows so many bytes by default.
_SELECTABLE = 1024  # `select` takes no descriptor from this number on.
_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}
_position_lock = _thread.allocate_lock()  # `threading` is slow to import.


# Cores and limits


def usable_cores(root: str = "/") -> int:
    """Return the least of the CPU affinity and every quota of the process's control groups."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    for folder in _control_groups(root):
        # Control groups of version 2 keep the two numbers in one file, and those of 1 in two.
        numbers = _words(f"{folder}/cpu.max") or (
            _words(f"{folder}/cpu.cfs_quota_us") + _words(f"{folder}/cpu.cfs_period_us")
        )
        if len(numbers) == 2 and all(number.isdigit() for number in numbers):
            quota, period = map(int, numbers)
            cores = min(cores, (quota + period - 1) // period)
    return max(1, min(cores, MOST_WORKERS))


def _control_groups(root: str) -> list[str]:
    folders = []
    for membership in _words(f"{root}/proc/self/cgroup"):
        controllers, _, path = membership.partition(":")[2].partition(":")
        if not controllers or "cpu" in controllers.split(","):
            names = path.rstrip("/").split("/")
            for depth in range(1, len(names) + 1):
                folders.append(f"{root}/sys/fs/cgroup/{controllers}" + "/".join(names[:depth]))
    return folders


def _words(path: str) -> list[str]:
    try:
        with open(path, errors="replace") as file:
            return file.read().split()
    except OSError:
        return []


def spare_descriptors() -> int:
    """Return how many more files this process may open."""
    if IS_WINDOWS:
        return 8000  # Its C library has room for 8192.
    import resource

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if limit == resource.RLIM_INFINITY:
        limit = 1 << 20
    try:
        return limit - len(os.listdir("/dev/fd"))
    except OSError:  # Not even the listing could be opened.
        return 0


# Processes


def prefers_fork() -> bool:
    """Say whether a process with one thread forks safely. On macOS, system libraries may not."""
    return sys.platform == "linux"


def after_fork(action: Callable[[], object]) -> None:
    """Have every fork of this process do something first."""
    if not IS_WINDOWS:
        os.register_at_fork(after_in_child=action)


def adopt_orphans(wanted: bool) -> None:
    """Have our descendants handed to us when their parents die, in place of init."""
    if CAN_ADOPT_ORPHANS:
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (wanted, 0, 0, 0)))


@contextmanager
def stop_signals_deferred() -> Iterator[None]:
    """Keep Ctrl-C and SIGTERM waiting until the block ends. A new process inherits that."""
    if IS_WINDOWS:  # It has no way to.
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def take_signals_as_a_worker() -> None:
    """Ignore Ctrl-C, which also reaches the parent, so that it can stop the workers in order."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if not IS_WINDOWS:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)


def keep_freed_memory() -> None:
    """Have the next task use the pages of the last one, since fresh pages are slow to get.

    glibc keeps twice as much free memory as the largest block that it has seen freed.
    """
    bytes(1 << 23)  # So such a block is allocated, and freed at once.


def drop_inherited_descriptors(keep: set[int]) -> None:
    """Let go of what a fork has copied: while a copy of a pipe's end is open, it never closes.

    The numbers stay taken by the null device, since inherited objects may still close them.
    """
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in set(map(int, os.listdir("/dev/fd"))) - {0, 1, 2, nothing, *keep}:
        try:
            os.dup2(nothing, descriptor)
        except OSError:  # The number is above our limit, so nothing else can take it.
            os.close(descriptor)


# Pipes


def use_plain_streams() -> None:
    """Make `print` write UTF-8 and LF on Windows too."""
    for stream in sys.stdout, sys.stderr:
        if IS_WINDOWS and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")


def is_closed_pipe(error: BaseException) -> bool:
    """Say whether a write failed because its reader has gone. Windows calls that EINVAL."""
    if IS_WINDOWS and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename in (None, "<stdout>")
    return isinstance(error, BrokenPipeError)


def for_new_process(pipe: Any) -> Any:
    """Return an end of a `Pipe`, as an argument for a process that is about to start."""
    return _HandedPipe(pipe) if IS_WINDOWS else pipe


class _HandedPipe:
    """Windows would leave the end with us until the process took it, and so for ever if it died."""

    def __init__(self, pipe: Any) -> None:
        self._pipe = pipe

    def __reduce__(self) -> tuple[object, ...]:
        from multiprocessing.context import get_spawning_popen

        process: Any = get_spawning_popen()
        return type(self._pipe), (process.duplicate_for_child(self._pipe.fileno()),)


def is_blocking(descriptor: int) -> bool:
    return IS_WINDOWS or os.get_blocking(descriptor)


def is_readable(descriptor: int, seconds: float | None) -> bool:
    """Say whether a read would return at once, after waiting up to `seconds` for that."""
    if sys.platform == "win32":
        deadline = time.perf_counter() + (float("inf") if seconds is None else seconds)
        try:
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0]:
                if time.perf_counter() >= deadline:
                    return False
                time.sleep(_PEEK_SECONDS)
        except OSError:  # The pipe has ended, or it is no pipe. Only a console keeps us waiting.
            return not os.isatty(descriptor)
        return True
    if descriptor < _SELECTABLE:  # On macOS, `poll` misses terminals and a named pipe's end.
        return bool(select.select([descriptor], [], [], seconds)[0])
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return bool(poll.poll(None if seconds is None else 1000 * seconds))


def wait_until_writable(descriptor: int) -> None:
    select.select([], [descriptor], [])


def widen_pipe(descriptor: int) -> None:
    """Let a Linux pipe hold more, which makes it faster. Anything else stays as it is."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, _WIDEST_PIPE)


# Files


def spill_directory() -> str:
    """Return the folder for large temporary files. It is not /tmp, which is often memory itself."""
    if IS_WINDOWS:
        return os.environ.get("TMPDIR") or os.environ.get("TEMP") or os.curdir
    return os.environ.get("TMPDIR") or "/var/tmp"


def is_private_path(path: str) -> bool:
    """Say whether the path, such as /dev/stdin, may mean another file to another process."""
    return path.startswith(("/dev/", "/proc/"))


def path_of_open_file(descriptor: int) -> str | None:
    """Return a path by which Linux lets our workers open the file, even once it has no name."""
    return f"/proc/{os.getpid()}/fd/{descriptor}" if sys.platform == "linux" else None


def open_descriptor(path: str, flags: int) -> int:
    """Do as `os.open` does. Windows would change line ends, and call a folder forbidden."""
    if IS_WINDOWS and os.path.isdir(path):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    return os.open(path, flags | getattr(os, "O_BINARY", 0), 0o666)


def open_without_waiting(path: str) -> int:
    """Open a path for reading, even if it has become a named pipe that has no writer."""
    return open_descriptor(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))


def read_at(descriptor: int, size: int, start: int) -> bytes:
    """Read from an offset, and leave the file's position as it is."""
    if not IS_WINDOWS:
        return os.pread(descriptor, size, start)
    with _position_lock:
        position = os.lseek(descriptor, 0, os.SEEK_CUR)
        try:
            os.lseek(descriptor, start, os.SEEK_SET)
            return os.read(descriptor, size)
        finally:
            os.lseek(descriptor, position, os.SEEK_SET)


def create_memory_file() -> int | None:
    """Return the descriptor of a new file to share with workers. Only Linux keeps it in memory."""
    if IS_WINDOWS:  # A new process does not inherit descriptors there.
        return None
    with suppress(AttributeError, OSError):
        return os.memfd_create("tetrisbatch")
    import tempfile

    with suppress(OSError), tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())
    return None


def map_memory_file(descriptor: int, size: int) -> memoryview:
    """Map the start of that file for writing, if Linux can. Otherwise return an empty view."""
    if AVOIDS_MAPPING:
        return memoryview(b"")
    try:
        os.posix_fallocate(descriptor, size - 1, 1)  # Unlike `ftruncate`, this never shortens it.
        return memoryview(mmap.mmap(descriptor, size))
    except (AttributeError, OSError):
        return memoryview(b"")


def view_of_file(descriptor: int, start: int, end: int) -> memoryview:
    """Map a range of a file, for as long as the view lives. Raise ValueError if it is not there."""
    if AVOIDS_MAPPING:
        copy = read_at(descriptor, end - start, start)
        if len(copy) < end - start:
            raise ValueError("the file is shorter")
        return memoryview(copy)
    base = start - start % mmap.ALLOCATIONGRANULARITY  # A mapping must start at such a step.
    pages = mmap.mmap(descriptor, end - base, access=mmap.ACCESS_READ, offset=base)
    return memoryview(pages)[start - base :]


def create_nameless_file(folder: str) -> int | None:
    """Return the descriptor of a file that vanishes unless `name_file` is called, if Linux can."""
    try:
        os.stat("/proc/self/fd")
        return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    except (AttributeError, OSError):
        return None


def name_file(descriptor: int, path: str) -> None:
    # Any `src_dir_fd` makes Python call `linkat`, which can follow the link in /proc.
    os.link(f"/proc/self/fd/{descriptor}", path, src_dir_fd=descriptor)


def copy_permissions(status: os.stat_result, descriptor: int) -> None:
    # Only root may give a file away, and some disks and systems have no owners.
    with suppress(AttributeError, OSError):
        os.fchmod(descriptor, status.st_mode & 0o7777)
        os.fchown(descriptor, -1, status.st_gid)  # Any member of the group may do this much.
        os.fchown(descriptor, status.st_uid, -1)
