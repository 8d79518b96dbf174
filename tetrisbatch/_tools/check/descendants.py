"""Finds the processes that left a program's process group, as a daemon or `timeout` does.

Only Linux can: there orphans may be handed to us, in place of init. Elsewhere this does nothing.
"""

import ctypes
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36


class Descendants:
    """Whatever this process starts from now on, however indirectly."""

    def __init__(self) -> None:
        _adopt_orphans(True)
        self._earlier = _children()  # such as the `tee` of a shell's `> >(tee log)`

    def kill(self) -> None:
        out_of_reach = set(self._earlier)
        while children := _children() - out_of_reach:  # each death hands us the next generation
            for child in children:
                try:
                    os.kill(child, signal.SIGKILL)
                    os.waitpid(child, 0)
                except OSError:  # it has become another user's
                    out_of_reach.add(child)
        _adopt_orphans(False)


def _adopt_orphans(wanted: bool) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (wanted, 0, 0, 0)))


def _children() -> set[int]:
    children = set()
    if sys.platform == "linux":
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:  # there are none, as is usual, so the search is spared
            return set()
        for path in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, ValueError):  # it has just ended
                _state, parent, *_ = (path / "stat").read_bytes().rpartition(b")")[2].split()
                if int(parent) == os.getpid():
                    children.add(int(path.name))
    return children
