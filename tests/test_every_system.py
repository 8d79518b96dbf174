"""Each command as a user runs it, with nothing that Windows lacks: no shell, and no signal."""

import bz2
import gzip
import lzma
import os
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import psutil
import pytest

from tests.commands import DATA, WINDOWS, execute, script, tetrisbatch, windows_only
from tetrisbatch import InputError, heights, replay
from tetrisbatch._merger import merge
from tetrisbatch._workers.runners.pool import Pool

ON_WORKERS = ("--workers=2", "--chunk-size=512")


def output_of(*arguments, **options):
    done = tetrisbatch(*arguments, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def start(*command):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(list(map(str, command)), **pipes)


def test_files_pipes_and_archives_on_workers(games, tmp_path):
    archives = {"a.gz": gzip, "b.bz2": bz2, "c.xz": lzma}
    for name, module in archives.items():
        (tmp_path / name).write_bytes(module.compress(games.text))
    found = output_of(
        "run", games.path, "-", *archives, *ON_WORKERS, stdin=games.text, cwd=tmp_path
    )
    assert found == games.output * 5


def test_workers_read_a_file_for_themselves(games, replies):
    found = heights(games.path, workers=2, chunk_size=512)
    assert "".join(f"{height}\n" for height in found) == games.output
    assert len(replies) > 10


def test_a_large_pipe_on_workers_agrees_with_the_portable_engine(big):
    expected = output_of("run", "-w1", big, env={**os.environ, "TETRISBATCH_ENGINE": "portable"})
    assert output_of("run", "-w2", stdin=big.read_bytes()) == expected


def test_redirected_input_is_read_from_where_it_stands(tmp_path):
    (path := tmp_path / "games").write_bytes(b"I0\r\nQ0\r\nQ0,Q0\r\n")
    with path.open("rb", buffering=0) as file:
        file.seek(4)
        assert execute(script("tetris"), stdin=file).stdout == "2\n4\n"


def test_each_line_of_a_pipe_is_answered_at_once():
    with start(script("tetris")) as run:
        for line, height in (b"Q0\n", b"2\n"), (b"I0,I4,Q8\n", b"1\n"):
            run.stdin.write(line)
            run.stdin.flush()
            assert run.stdout.readline() == height
    assert run.returncode == 0


def test_a_stack_that_spills_to_a_file():
    assert output_of("run", "-w1", stdin=b"L0," * 2_000_000) == "6000000\n"


@pytest.mark.parametrize("suffix", [".txt", ".zst"])
def test_generate_and_run_with_names_outside_ascii(tmp_path, suffix):
    """Archives hold every byte, such as those that Windows takes for a line end or a file's end."""
    games, results = tmp_path / f"Zoë 碁{suffix}", tmp_path / "ö.txt"
    results.write_text("earlier")
    output_of("generate", "--size=200K", "-o", games)
    output_of("run", games, "-o", results)
    expected = "".join(f"{height}\n" for height in heights(games))
    assert results.read_bytes() == expected.encode() and len(expected) > 1000
    assert sorted(tmp_path.iterdir()) == sorted([games, results])


def test_the_files_of_a_folder_have_the_same_names_everywhere(tmp_path):
    (tmp_path / "logs" / "碁").mkdir(parents=True)
    (tmp_path / "logs" / "碁" / "a.txt").write_bytes(b"Q0\n")
    found = output_of("run", "logs", os.path.join("logs", "*"), "--columns=file", cwd=tmp_path)
    assert found == "file\n" + "logs/碁/a.txt\n" * 2


def test_the_url_of_a_file(tmp_path):
    (path := tmp_path / "Zoë 碁.txt").write_bytes(b"Q0\n")
    assert list(heights(path.as_uri())) == [2]


@windows_only
def test_every_spelling_of_a_drive(games):
    drive, rest = os.path.splitdrive(games.path)
    spellings = [games.path, games.path.as_posix(), f"{drive}/{rest.replace(os.sep, '/')}"]
    assert output_of("run", *spellings, rf"\\?\{games.path}") == games.output * 4


def test_output_in_parts(games, tmp_path):
    output_of("run", games.path, "--output-dir", tmp_path / "parts", "-w2", "--chunk-size=8K")
    parts = sorted((tmp_path / "parts").glob("part-*"))
    assert b"".join(part.read_bytes() for part in parts) == games.output.encode()


def test_a_failure_leaves_the_earlier_output(tmp_path):
    (tmp_path / "碁").write_bytes(b"Q0\nQ9\n")
    (tmp_path / "out").write_text("earlier")
    done = tetrisbatch("run", "碁", "-o", "out", cwd=tmp_path)
    assert done.returncode == 1 and done.stderr.startswith("碁:2:1: ") and "\r" not in done.stderr
    assert sorted(os.listdir(tmp_path)) == ["out", "碁"]
    assert (tmp_path / "out").read_text() == "earlier"


def test_a_folder_is_called_a_folder(tmp_path):
    done = tetrisbatch("run", "-o", tmp_path, stdin="Q0")
    assert (done.returncode, done.stderr) == (1, f"{tmp_path}: Is a directory\n")


def test_the_null_device():
    assert output_of("run", os.devnull, "-", "-o", os.devnull, stdin="Q0") == ""


def is_alive(process):
    try:
        return process.is_running() and (WINDOWS or process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


# This is the command itself, but for a thread that tells which processes it has.
WATCHED_RUN = """
import multiprocessing, os, threading, time
from tetrisbatch._cli.main import tetrisbatch

def tell():
    while len(workers := multiprocessing.active_children()) < 2:
        time.sleep(0.01)
    print(os.getpid(), *(worker.pid for worker in workers), flush=True)

threading.Thread(target=tell, daemon=True).start()
tetrisbatch()
"""


def test_a_killed_run_leaves_no_worker_and_no_output(games, tmp_path):
    # Standard input stays open, so the run cannot finish.
    arguments = ["run", games.path, "-", *ON_WORKERS, "-o", tmp_path / "out"]
    with start(sys.executable, "-c", WATCHED_RUN, *arguments) as run:
        parent, *workers = (psutil.Process(int(pid)) for pid in run.stdout.readline().split())
        assert len(workers) == 2 and all(map(is_alive, workers))
        parent.kill()
        deadline = time.monotonic() + 60
        while any(map(is_alive, workers)):
            assert time.monotonic() < deadline
            time.sleep(0.05)
    assert not (tmp_path / "out").exists()


def test_a_worker_that_dies_is_an_error():
    with closing(Pool(1)) as pool, pytest.raises(ChildProcessError, match="exited with status 3"):
        list(merge(pool, [partial(os._exit, 3)]))


def test_a_worker_that_dies_as_it_starts_is_an_error(games, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\nif '--multiprocessing-fork' in sys.orig_argv: os._exit(3)"
    )
    program = (
        "import multiprocessing, tetrisbatch, sys; multiprocessing.set_start_method('spawn')\n"
    )
    program += "tetrisbatch.replay(sys.argv[1], workers=2, chunk_size=512)"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    done = execute(sys.executable, "-c", program, games.path, env=environment)
    assert "exited with status 3" in done.stderr


def test_a_reader_that_leaves_ends_the_run_quietly(big):
    with start(script("tetris"), big, "-w2") as run:
        assert run.stdout.readline()
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 141)


def test_a_file_that_is_overwritten_meanwhile(big, tmp_path):
    (path := tmp_path / "games").write_bytes(big.read_bytes())
    found = heights(path, workers=1)
    next(found)
    with path.open("r+b") as file:
        file.write(b"Q0\n" * 10_000)
    with pytest.raises(InputError, match="changed"):
        list(found)


def test_an_open_file_is_not_moved_by_the_watch_on_it(games):
    with games.path.open("rb") as file:
        assert replay(file) == replay(games.path)


def test_the_commands_that_print_text():
    assert output_of("show", "I0").startswith("|IIII......|\n+----------+\n")
    assert '"games": 1' in output_of("stats", "--json", stdin="Q0")
    assert output_of("goban", "-", 1, 1, stdin=".#.\n#o#\n.#.\n") == "true\n"
    table = output_of("captures", DATA / "goban" / "gnugo-19.sgf")
    assert table.count("\n") > 1 and "\r" not in table
    square = execute(script("fillit"), DATA / "fillit" / "three.txt").stdout
    assert square == "C.AA\nCCCA\n...A\nBBBB\n"


@windows_only
def test_check_says_what_it_needs():
    done = tetrisbatch("check", "--", "tetris")
    assert (done.returncode, done.stderr) == (1, "check needs WSL on Windows: run it there\n")


@pytest.mark.parametrize(
    ("module", "name", "kind"), [(lzma, "a.xz", "xz"), (bz2, "a.bz2", "bzip2")]
)
def test_a_python_that_lacks_a_compression(tmp_path, module, name, kind):
    (tmp_path / name).write_bytes(module.compress(b"Q0\n"))
    (tmp_path / "b.gz").write_bytes(gzip.compress(b"Q0\n"))
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nsys.modules.update(_lzma=None, _bz2=None)"
    )
    run = partial(tetrisbatch, "run", cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(tmp_path)})
    assert run("b.gz", "--skip-blank", "-o", "c.zst").returncode == 0
    for done in run(name), run("b.gz", "-o", name):
        assert done.returncode == 1 and done.stderr.count("\n") == 1
        assert done.stderr.startswith(f"{name}: this Python was built without {kind}")
