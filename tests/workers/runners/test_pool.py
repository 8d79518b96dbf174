"""A run makes do with what it can get, and leaves nothing behind in the program that calls it."""

import errno
import os
import sys
from contextlib import closing
from functools import partial

import pytest

from tests.commands import execute, shell, tetrisbatch
from tetrisbatch import heights
from tetrisbatch._merger import merge
from tetrisbatch._workers.runners.pool import Pool


def python(program, games):
    start = "import os, signal, sys, psutil\nfrom tetrisbatch import heights\n"
    start += "def play(): return heights(sys.argv[1], workers=2, chunk_size=512)\n"
    start += f"TOTAL = {sum(map(int, games.output.split()))}\n"
    done = execute(sys.executable, "-c", start + program, games.path)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("limit", ["-Sn 128", "-n 40", "-n 16", "-f 1"])
def test_under_a_limit(games, limit):
    line = f'ulimit {limit}; "$0" run "$1" - "$1" "$1" -w 500 --chunk-size 100'
    done = shell(line, games.path, stdin=games.text)
    assert (done.stderr, done.stdout) == ("", games.output * 4)


def test_bulk_without_shared_memory(big):
    done = shell('ulimit -f 1; cat "$1" | "$0" run -w2', big)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("\n") == big.read_bytes().count(b"\n")
    assert done.stdout == tetrisbatch("run", "-w1", big).stdout


@pytest.mark.parametrize("allowed", [0, 1])
def test_under_a_limit_on_processes(games, monkeypatch, workers, allowed):
    def fork(fork=os.fork):
        if len(workers()) >= allowed:
            raise BlockingIOError(errno.EAGAIN, "no more")
        return fork()

    monkeypatch.setattr(os, "fork", fork)
    monkeypatch.setattr("tetrisbatch._workers.runners.pool.start_method", lambda: "fork")
    found = heights(games.path, workers=8, chunk_size=512)
    assert "".join(f"{height}\n" for height in found) == games.output


def test_inside_a_daemon(games):
    program = """
import multiprocessing
def total(method):
    multiprocessing.set_start_method(method, force=True)
    return sum(play())
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.map(total, ["fork", "spawn"]) == [TOTAL] * 2
"""
    python(program, games)


def test_with_sigchld_ignored(games):
    program = """
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
before = psutil.Process().num_fds()
assert [sum(play()) for _ in range(3)] == [TOTAL] * 3
assert psutil.Process().num_fds() == before
"""
    python(program, games)


def test_with_a_fork_that_exits_meanwhile(games):
    program = """
first = next(found := play())
if not (child := os.fork()):
    sys.exit()
os.waitpid(child, 0)
assert first + sum(found) == TOTAL
"""
    python(program, games)


def test_interrupted_at_any_moment(games):
    program = """
import random, threading
signal.signal(signal.SIGALRM, lambda *_: os.kill(os.getpid(), signal.SIGINT))
sys.unraisablehook = lambda _: None  # an interrupt may land in a finalizer
sum(play())
rng, interrupted = random.Random(1), 0
for _ in range(60):
    try:
        signal.setitimer(signal.ITIMER_REAL, rng.uniform(1e-5, 0.03))
        sum(play())
        signal.setitimer(signal.ITIMER_REAL, 0)
    except KeyboardInterrupt:
        interrupted += 1
    assert not psutil.Process().children()
assert interrupted and not signal.pthread_sigmask(signal.SIG_BLOCK, [])
"""
    python(program, games)


def on_two_workers(function, items):
    with closing(Pool(2)) as pool:
        return list(merge(pool, (partial(map, function, [item]) for item in items)))


@pytest.mark.parametrize("has_shared_memory", [True, False])
def test_large_calls_and_results_do_not_deadlock(monkeypatch, replies, has_shared_memory):
    if not has_shared_memory:
        monkeypatch.setattr("tetrisbatch._system.create_memory_file", lambda: None)
    items = [bytes([n]) * 3_000_000 for n in range(8)]
    assert on_two_workers(bytes, items) == items and len(replies) == 8


def test_a_worker_s_exception_reaches_the_caller():
    with pytest.raises(ValueError, match="invalid literal"):
        on_two_workers(int, ["1", "x"])
