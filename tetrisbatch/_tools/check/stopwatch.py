"""A script: `stopwatch.py FILE COMMAND...` writes a command's status, peak memory and seconds.

A process's peak memory starts at that of the process which started it. So a measured program is
started from this small one, and not from the checker, which holds megabytes of games.
"""

import _signal as signal  # type: ignore[import-not-found]  # `signal` would add to that memory.
import os
import sys
import time

if __name__ == "__main__":
    descriptor, command = os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT, 0o600), sys.argv[2:]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command must not.
    started = time.perf_counter()
    child = os.fork()
    if not child:
        os.execvp(command[0], command)
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - started
    peak = usage.ru_maxrss
    os.write(descriptor, f"{os.waitstatus_to_exitcode(status)} {peak} {seconds}".encode())
