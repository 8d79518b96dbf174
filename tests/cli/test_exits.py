"""A failure ends the run with one line or none, the documented status, and nothing left behind."""

import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.commands import DATA, execute, linux_only, script, shell, tetrisbatch

NULS = "NUL bytes, as in a binary file or a rotated log (`tr -d '\\0'` removes them)"


def start(*arguments, **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [script("tetrisbatch"), "run", "-w2", "--chunk-size=64K", *map(str, arguments)]
    return subprocess.Popen(command, start_new_session=True, **pipes, **options)


def workers_of(run):
    while len(workers := psutil.Process(run.pid).children()) < 2:
        assert run.poll() is None
        time.sleep(0.01)
    return workers


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def finish(run, workers):
    _, message = run.communicate(timeout=30)
    deadline = time.monotonic() + 30
    while any(map(is_alive, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return run.returncode, message.decode()


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGTERM, 143),
        (os.killpg, signal.SIGTERM, 143),
    ]
    + [(os.kill, signal.SIGKILL, -9)] * (sys.platform == "linux"),
)
def test_a_signal_leaves_the_earlier_output(big, tmp_path, send, number, status):
    (output := tmp_path / "out").write_text("earlier")
    run = start(big, "-", "-o", output)  # standard input stays open, so it cannot finish
    workers = workers_of(run)
    send(run.pid, number)
    run.wait(30)
    assert finish(run, workers) == (status, "")
    assert (os.listdir(tmp_path), output.read_text()) == (["out"], "earlier")


def test_a_killed_worker(big):
    run = start(big)
    workers = workers_of(run)
    workers[0].kill()
    assert finish(run, workers) == (1, f"worker process {workers[0].pid} was killed by signal 9\n")


def test_a_closed_pipe(big):
    run = start(big)
    workers = workers_of(run)
    run.stdout.close()
    assert finish(run, workers) == (141, "")


def test_an_input_truncated_during_the_run(big, tmp_path):
    (path := tmp_path / "in").write_bytes(big.read_bytes())
    run = start(path)
    workers = workers_of(run)
    os.truncate(path, 1000)
    assert finish(run, workers) == (1, f"{path}: the file was truncated while it was being read\n")


def test_a_slow_reader_holds_the_run_back(tmp_path):
    """The writer soon blocks: the run does not read on and pile results up."""
    run = start()
    os.set_blocking(run.stdin.fileno(), False)
    written = idle = 0
    while idle < 100 and written < 100_000_000:
        try:
            written += os.write(run.stdin.fileno(), b"\n" * 65536)
            idle = 0
        except BlockingIOError:
            idle += bool(written > 70_000)
            time.sleep(0.01)
    run.kill()
    run.communicate()
    assert written < 20_000_000


@linux_only
def test_a_full_output(games):
    done = tetrisbatch("run", games.path, "-o", "/dev/full")
    assert (done.returncode, done.stderr) == (1, "/dev/full: No space left on device\n")
    done = execute("sh", "-c", '"$0" > /dev/full', script("tetris"), stdin="Q0")
    assert (done.returncode, done.stderr) == (1, "<stdout>: No space left on device\n")


def test_no_room_for_a_tall_stack(tmp_path):
    done = tetrisbatch(
        *("run", "-w1"),
        stdin=b"I0\n" + b"L0," * 2_000_000,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
    )
    assert (done.returncode, done.stdout) == (1, "1\n")
    assert done.stderr.startswith(f"{tmp_path}: cannot keep a tall stack here: File too large")


@linux_only
def test_a_stack_larger_than_memory():
    """60 million rows would take 480 MB."""
    limit = (200 << 20, 200 << 20)
    done = tetrisbatch(
        *("run", "-w1"),
        stdin=b"L0," * 20_000_000,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit),
    )
    assert (done.stdout, done.stderr) == ("60000000\n", "")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing", "missing: No such file or directory"),
        ("\x1b[2J", "\\x1b[2J: No such file or directory"),
        ("/dev/zero", "/dev/zero:1:1: " + "\\x00" * 12 + f"... is not text, but {NULS}"),
    ],
)
def test_an_input_that_cannot_be_played(games, name, message):
    done = tetrisbatch("run", games.path, name, "--chunk-size=512")
    played = games.output * (name == "/dev/zero")  # what cannot be opened is found at the start
    assert (done.returncode, done.stdout, done.stderr) == (1, played, message + "\n")


def test_closed_standard_input(tmp_path):
    assert shell('"$0" run <&-', cwd=tmp_path).stderr == "<stdin>: standard input is closed\n"


def test_an_inherited_descriptor_above_the_limit(games):
    line = 'exec 200< games.txt; ulimit -n 128; "$0" run games.txt -w2 --chunk-size=512'
    assert shell(line, cwd=games.path.parent).stdout == games.output


@linux_only
def test_a_full_log_does_not_lose_the_heights(tmp_path):
    done = shell('echo Q0 | "$0" run --progress -o out 2> /dev/full', cwd=tmp_path)
    assert (done.returncode, (tmp_path / "out").read_text()) == (0, "2\n")


def test_marked_lines_are_reported_before_a_later_failure(tmp_path):
    done = tetrisbatch(
        *("run", "--on-error=mark"),
        stdin=b"Q9\n" + b"L0," * 2_000_000,
        env={**os.environ, "TMPDIR": str(tmp_path / "missing")},
    )
    _, count, failure = done.stderr.splitlines()
    assert count == "1 bad line marked as error" and "cannot keep a tall stack" in failure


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


def test_sigterm_inside_a_movement_is_not_the_movement_s_failure(tmp_path):
    (tmp_path / "rules").write_text('[movements]\nt = "stop"')
    (tmp_path / "m.py").write_text(
        "import signal\ndef stop(*_): signal.raise_signal(signal.SIGTERM)"
    )
    options = ("--rules=rules", "--movements=m.py", "--on-error=mark", "-o", "out")
    done = tetrisbatch("run", *options, stdin="Q0t1\nQ0", cwd=tmp_path)
    assert (done.returncode, done.stderr, (tmp_path / "out").exists()) == (143, "", False)


@pytest.mark.parametrize(("prelude", "output"), [("", "2\n"), ("import atexit", "2\nfreed\n")])
def test_python_s_own_exit_is_skipped_unless_code_may_wait_for_it(prelude, output):
    program = f"""{prelude}
import os, sys
from tetrisbatch._cli.main import tetris
class Witness:
    def __del__(self, write=os.write, output=os.dup(1)):
        write(output, b"freed\\n")
sys.modules["witness"] = Witness()
tetris()
"""
    assert execute(sys.executable, "-c", program, stdin="Q0\n").stdout == output


def test_a_file_that_a_movement_leaves_open_is_written_out(tmp_path):
    (tmp_path / "rules.toml").write_text('[movements]\nn = "note"\n')
    (tmp_path / "own.py").write_text("""
log = open("log", "w")
def note(board, at, number):
    log.write("seen")
    return at
""")
    options = "--rules", "rules.toml", "--movements", "own.py"
    assert tetrisbatch("run", *options, stdin="Q0n1\n", cwd=tmp_path).stdout == "2\n"
    assert (tmp_path / "log").read_text() == "seen"
