"""Finds the processes that left a program's process group, as a daemon or `timeout` does.

Only Linux can: there orphans may be handed to us, in place of init. Elsewhere this does nothing.
"""

import os
import signal

import psutil

from tetrisbatch import _system


class Descendants:
    """Whatever this process starts from now on, however indirectly."""

    def __init__(self) -> None:
        _system.adopt_orphans(True)
        self._earlier = _children()  # One may be the `tee` of a shell's `> >(tee log)`.

    def kill(self) -> None:
        """Kill them all, and stop adopting orphans."""
        spared = set(self._earlier)
        children = _children() - spared
        while children:
            for child in children:
                try:
                    os.kill(child, signal.SIGKILL)
                    os.waitpid(child, 0)
                except OSError:  # It has become another user's.
                    spared.add(child)
            children = _children() - spared  # Each death hands us the next generation.
        _system.adopt_orphans(False)


def _children() -> set[int]:
    if not _system.CAN_ADOPT_ORPHANS:
        return set()
    try:
        # This only asks whether we have a child. It neither waits for one nor reaps one.
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:  # There are none, as is usual, so psutil need not search.
        return set()
    return {child.pid for child in psutil.Process().children()}
