"""All that differs by operating system, so that no other module has to ask which one it is on."""

import mmap
import os
import select
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

MOST_WORKERS = 1024
PIPE_ROOM = 1 << 16 if sys.platform == "linux" else 1 << 13  # So much can wait unread in a `Pipe`.
MAPS_SLOWLY = sys.platform == "darwin"  # There Python flushes the whole drive for each mapping.
_WIDEST_PIPE = 1 << 20  # Linux allows so many bytes by default.
_SELECTABLE = 1024  # `select` takes no descriptor from this number on.
_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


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


@contextmanager
def stop_signals_deferred() -> Iterator[None]:
    """Keep Ctrl-C and SIGTERM waiting until the block ends. A new process inherits that."""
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
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)


def keep_freed_memory() -> None:
    """Have the next task use the pages of the last one, since fresh pages are slow to get.

    glibc keeps twice as much free memory as the largest block that it has seen freed.
    """
    bytes(1 << 23)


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


def is_readable(descriptor: int, seconds: float | None) -> bool:
    """Say whether a read would return at once, after waiting up to `seconds` for that."""
    if descriptor < _SELECTABLE:  # On macOS, `poll` misses terminals and a named pipe's end.
        return bool(select.select([descriptor], [], [], seconds)[0])
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return bool(poll.poll(None if seconds is None else 1000 * seconds))


def two_way_pipe() -> tuple[int, int]:
    """Return the descriptors of its ends. Only a system that can fork needs this."""
    import _socket  # `socket` takes seven times as long to import.

    ends = _socket.socketpair()
    for end in ends:
        end.setblocking(True)  # The program may have given all sockets a time limit.
    return ends[0].detach(), ends[1].detach()


def wait_for_any(pipes: Iterable[Any]) -> list[Any]:
    """Wait until some of the pipes to workers can be read, or have ended, and return those."""
    if sys.platform == "win32":
        from multiprocessing.connection import wait

        return wait(pipes)
    by_descriptor = {pipe.fileno(): pipe for pipe in pipes}
    poll = select.poll()
    for descriptor in by_descriptor:
        poll.register(descriptor, select.POLLIN)
    return [by_descriptor[descriptor] for descriptor, _ in poll.poll()]


def wait_until_writable(descriptor: int) -> None:
    select.select([], [descriptor], [])


def widen_pipe(descriptor: int) -> None:
    """Let a Linux pipe hold more, which makes it faster. Anything else stays as it is."""
    import fcntl

    with suppress(AttributeError, OSError):
        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, _WIDEST_PIPE)


# Files


def spill_directory() -> str:
    """Return the folder for large temporary files. It is not /tmp, which is often memory itself."""
    return os.environ.get("TMPDIR") or "/var/tmp"


def is_private_path(path: str) -> bool:
    """Say whether the path, such as /dev/stdin, may mean another file to another process."""
    return path.startswith(("/dev/", "/proc/"))


def path_of_open_file(descriptor: int) -> str:
    """Return a path by which Linux lets our workers open the file, even once it has no name."""
    return f"/proc/{os.getpid()}/fd/{descriptor}"


def open_without_waiting(path: str) -> int:
    """Open a path for reading, even if it has become a named pipe that has no writer."""
    return os.open(path, os.O_RDONLY | os.O_NONBLOCK)


def create_memory_file() -> int | None:
    """Return the descriptor of a new file to share with workers. Only Linux keeps it in memory."""
    with suppress(AttributeError, OSError):
        return os.memfd_create("tetrisbatch")
    import tempfile

    with suppress(OSError), tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())
    return None


def map_memory_file(descriptor: int, size: int) -> memoryview:
    """Map the start of that file for writing, if Linux can. Otherwise return an empty view."""
    if MAPS_SLOWLY:
        return memoryview(b"")
    try:
        os.posix_fallocate(descriptor, size - 1, 1)  # Unlike `ftruncate`, this never shortens it.
        return memoryview(mmap.mmap(descriptor, size))
    except (AttributeError, OSError):
        return memoryview(b"")


def view_of_file(descriptor: int, start: int, end: int) -> memoryview:
    """Map a range of a file, for as long as the view lives. Raise ValueError if it is not there."""
    if MAPS_SLOWLY:
        copy = os.pread(descriptor, end - start, start)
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
    with suppress(OSError):  # Only root may give a file away, and some disks have no owners.
        os.fchmod(descriptor, status.st_mode & 0o7777)
        os.fchown(descriptor, status.st_uid, status.st_gid)
