"""A run makes do with what it can get, and leaves nothing behind in the program that calls it."""

import errno
import gzip
import os
import sys

import pytest

from tests.commands import DATA, execute, script, tetrisbatch
from tetrisbatch import heights
from tetrisbatch._input.parts import Whole
from tetrisbatch._input.sizing import MOST, Sizing
from tetrisbatch._input.splitter import Splitter
from tetrisbatch._output.text import height_lines
from tetrisbatch._run import runner
from tetrisbatch._tools.generate import generate


def shell(line, *arguments, **options):
    return execute("bash", "-c", line, script("tetrisbatch"), *arguments, **options)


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
    assert (
        shell('ulimit -f 1; cat "$1" | "$0" run -w2', big).stdout == tetrisbatch("run", big).stdout
    )


@pytest.mark.parametrize("allowed", [0, 1])
def test_under_a_limit_on_processes(games, monkeypatch, workers, allowed):
    def fork(fork=os.fork):
        if len(workers()) >= allowed:
            raise BlockingIOError(errno.EAGAIN, "no more")
        return fork()

    monkeypatch.setattr(os, "fork", fork)
    monkeypatch.setattr("multiprocessing.get_start_method", lambda allow_none: "fork")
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


def test_a_closed_standard_output_matters_only_if_it_is_used(tmp_path):
    assert shell('echo Q0 | "$0" run -o out >&- 2>&-', cwd=tmp_path).returncode == 0
    assert (tmp_path / "out").read_text() == "2\n"
    for command in "run", "--version":
        done = shell(f'echo Q0 | "$0" {command} >&-')
        assert (done.returncode, done.stderr) == (1, "standard output is closed\n")


def test_a_checkout_that_is_not_built(tmp_path):
    shell('cp -rL "$1" . && find . -name "*.so" -delete', DATA.parent / "tetrisbatch", cwd=tmp_path)
    done = execute(sys.executable, "-S", "-m", "tetrisbatch", "run", cwd=tmp_path)
    assert done.returncode == 1 and "run make" in done.stderr and done.stderr.count("\n") == 1


def test_small_files_and_archives_go_whole(games, tmp_path):
    for number in range(6):
        (tmp_path / f"{number}").write_bytes(gzip.compress(games.text) if number > 3 else b"Q0")
    paths = sorted(map(str, tmp_path.iterdir()))
    tasks = list(Splitter(paths, 0, Sizing(1000, lambda: 2, False, 1 << 23, 1), False).tasks())
    assert [[type(part) for part in task] for task in tasks] == [[Whole] * 5, [Whole]]
    done = tetrisbatch("run", *paths, "-w2", "--chunk-size=1000")
    assert done.stdout == "2\n" * 4 + games.output * 2


def test_a_damaged_archive_on_a_worker(games, tmp_path):
    (path := tmp_path / "cut").write_bytes(gzip.compress(games.text)[:-4])
    done = tetrisbatch("run", games.path, path, games.path, "-w2", "--chunk-size=1K")
    assert (done.returncode, done.stdout) == (1, games.output * 2)
    assert done.stderr.startswith(f"{path}: the gzip data ends too soon")


def test_results_too_large_to_send_are_made_again_here(monkeypatch):
    monkeypatch.setattr(runner, "MOST_SENT", 1000)

    def call():
        yield from [b"x" * 400] * 5

    outcome = runner.Outcome.of(call)
    assert outcome.results is None and list(outcome.unpack(call)) == list(call())


@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss is in kilobytes there")
@pytest.mark.parametrize("inputs", [1, 2])
def test_dense_output_stays_in_bounded_memory(tmp_path, inputs):
    (path := tmp_path / "in.gz").write_bytes(gzip.compress(b"X\n" * 1_000_000) * 20)
    program = """
import os, sys
_, _, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss)
"""
    command = [script("tetrisbatch"), "run", *[path] * inputs, "--on-error=mark", "-w8"]
    done = execute(sys.executable, "-c", program, *command, "-o", "/dev/null")
    assert f"{20_000_000 * inputs} bad lines" in done.stderr and int(done.stdout) < 100_000


@pytest.mark.parametrize("is_observed", [False, True])
def test_a_task_of_short_games_can_send_its_heights(is_observed):
    """Or else the parent would play it again, while the workers wait."""
    text = b"".join(generate("short", 100_000, 1))
    density = len(tetrisbatch("run", stdin=text).stdout) / len(text)
    sizing = Sizing(None, lambda: 2, False, runner.MOST_SENT // 2, height_lines(False).density)
    sizing.total = 1 << 40
    if is_observed:  # after long games, which make next to nothing
        sizing.observe(1 << 30, 0)
    assert 1 << 25 < sizing.chunk() < runner.MOST_SENT / density
    assert (sizing.chunk() == MOST) == is_observed
