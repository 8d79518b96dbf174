import os
import pty
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.commands import DATA, execute, script, tetrisbatch
from tests.fillit.puzzles import puzzle, random_shapes
from tetrisbatch.fillit import solve
from tetrisbatch.fillit._reader import read_strict

THREE = DATA / "fillit" / "three.txt"
SQUARE = "C.AA\nCCCA\n...A\nBBBB\n"
HARD = DATA / "fillit" / "slowest.txt"


def fillit(*arguments):
    return execute(script("fillit"), *arguments)


def on_terminal(stream, *command, **variables):
    """What the command writes when that one stream is a terminal."""
    screen, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": "", "TERM": "xterm"} | variables
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream: terminal}
    shown = b""
    with subprocess.Popen(command, env=environment, **streams), suppress(OSError):
        os.close(terminal)
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    return shown.decode().replace("\r\n", "\n")


def test_strict_prints_the_square():
    done = fillit(THREE)
    assert (done.stdout, done.stderr, done.returncode) == (SQUARE, "", 0)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe\0",
        THREE.read_bytes() + b"\n",
        THREE.read_bytes()[:-1],
        THREE.read_bytes().replace(b"\n", b"\r\n"),
        puzzle(["####"] * 26).encode() + b"\n",
        puzzle(["####"] * 27).encode(),
        puzzle(["####"] * 28).encode(),
    ],
    ids=len,
)
def test_strict_says_only_error_for_an_invalid_file(content, tmp_path):
    (tmp_path / "bad").write_bytes(content)
    done = fillit(tmp_path / "bad")
    assert (done.stdout, done.stderr, done.returncode) == ("error\n", "", 1)


@pytest.mark.parametrize("path", ["", ".", "missing", "-", "--help", "/dev/zero"])
def test_strict_says_only_error_for_what_is_no_puzzle_file(path):
    done = fillit(path)
    assert (done.stdout, done.stderr, done.returncode) == ("error\n", "", 1)


@pytest.mark.parametrize("arguments", [[], [THREE, THREE]])
def test_strict_wants_one_argument(arguments):
    done = fillit(*arguments)
    assert (done.stdout, done.stderr, done.returncode) == ("usage: fillit FILE\n", "", 2)


def test_strict_explains_on_a_terminal(tmp_path):
    bad = tmp_path / "a\x1b[2J"
    bad.write_text(THREE.read_text().replace("####", "#x##"))
    shown = on_terminal("stderr", script("fillit"), bad)
    assert shown == f"{tmp_path}/a\\x1b[2J:7:2: 'x' is neither '#' nor '.'\n"


def test_strict_imports_nothing_slow():
    # Without `site`, which may import some of them first.
    program = "import sys, tetrisbatch._cli.fillit_script; print(*sys.modules)"
    installed = Path(sys.modules["tetrisbatch"].__file__).parent.parent
    imported = set(execute(sys.executable, "-S", "-c", program, cwd=installed).stdout.split())
    assert "tetrisbatch.fillit._search" in imported
    assert not imported & {"typer", "dataclasses", "numpy", "tqdm"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_friendly_reads_standard_input_as_editors_save_it(encoding):
    saved = THREE.read_text().replace("\n", " \r\n").rstrip().encode(encoding)
    done = tetrisbatch("fillit", stdin=saved)
    assert (done.stdout, done.stderr, done.returncode) == (SQUARE, "", 0)


@pytest.mark.parametrize("early", [0, 20])
def test_friendly_waits_for_the_rest_of_a_non_blocking_pipe(early):
    """The first 20 bytes are a whole puzzle. A first file shows when the pipe's turn has come."""
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    os.write(writing, THREE.read_bytes()[:early])
    command = [script("tetrisbatch"), "fillit", "-w", "1", THREE, "-"]
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, stdin=reading, stdout=subprocess.PIPE, env=unbuffered) as child:
        child.stdout.readline()
        time.sleep(0.2)
        os.write(writing, THREE.read_bytes()[early:])
        os.close(writing)
        assert child.stdout.read().decode().endswith(f"<stdin> <==\n{SQUARE}")
    os.close(reading)


def test_friendly_refuses_endless_input():
    with open("/dev/zero", "rb") as endless:
        done = tetrisbatch("fillit", "-", "/dev/zero", stdin=endless)
    cause = "too long for a puzzle, which has at most 26 pieces"
    assert (done.stderr, done.returncode) == (f"<stdin>: {cause}\n/dev/zero: {cause}\n", 1)


@pytest.mark.parametrize("workers", [1, 3])
def test_many_files_come_in_order_and_bad_ones_stop_nothing(workers, tmp_path):
    """The hard puzzle comes first, so that the job lasts long enough to start the workers."""
    texts = {"hard": HARD.read_text()}
    texts |= {f"p{seed}": puzzle(random_shapes(1 + seed % 26, seed)) for seed in range(80)}
    for name, text in (texts | {"bad": "##\n"}).items():
        (tmp_path / name).write_text(text)
    names = [*texts, "-"]
    names[40:40] = ["bad", "missing"]
    done = tetrisbatch("fillit", "-w", workers, *names, stdin=THREE.read_text(), cwd=tmp_path)
    squares = [f"==> {name} <==\n{solve(text)}\n" for name, text in texts.items()]
    assert done.stdout == "\n".join([*squares, f"==> <stdin> <==\n{SQUARE}"])
    assert done.stderr == (
        "bad:1: a row needs 4 characters, not 2\nmissing: No such file or directory\n"
    )
    assert done.returncode == 1


def test_names_stay_text(tmp_path):
    (tmp_path / "é\x1b[2J").write_text(THREE.read_text())
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = tetrisbatch("fillit", "é\x1b[2J", THREE, cwd=tmp_path, env=ascii_only)
    assert done.stdout.startswith("==> \\xe9\\x1b[2J <==\n")


def test_progress_counts_files():
    assert "3/3" in tetrisbatch("fillit", "--progress", THREE, THREE, THREE).stderr


def impatient(entry, *arguments):
    """The command, but with no quiet second before it says what it is proving."""
    module, function = ("fillit_script", "main") if entry == "fillit" else ("main", "tetrisbatch")
    program = f"""if True:
        from tetrisbatch._cli import fillit_notice, {module}
        fillit_notice.QUIET_SECONDS = 0
        {module}.{function}()
    """
    return [sys.executable, "-c", program, *arguments]


def left_on_line(shown):
    """What a terminal's line holds after these characters."""
    line = ""
    for text in shown.split("\r"):
        line = text + line[len(text) :]
    return line.strip()


@pytest.mark.parametrize("command", [["fillit"], ["tetrisbatch", "fillit"]], ids=" ".join)
def test_a_slow_search_says_what_it_is_proving_only_on_a_terminal(command):
    shown = on_terminal("stderr", *impatient(*command, HARD))
    assert re.match(r"\rProving whether 24 pieces fit a 10 x 10 square \(\d+ s\)", shown)
    assert "\n" not in shown and not left_on_line(shown)
    assert execute(*impatient(*command, HARD)).stderr == ""


def test_a_quick_search_says_nothing():
    assert on_terminal("stderr", script("fillit"), DATA / "fillit" / "hard.txt") == ""


def test_no_progress_silences_a_slow_search():
    assert on_terminal("stderr", *impatient("tetrisbatch", "fillit", "--no-progress", HARD)) == ""


def test_ctrl_c_clears_the_notice():
    screen, terminal = pty.openpty()
    command = impatient("tetrisbatch", "fillit", "-w", "1", *[HARD] * 100)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert b"Proving" in shown
    assert (process.returncode, left_on_line(shown.decode())) == (130, "")


def test_each_piece_has_its_own_colour_on_a_terminal():
    sample = DATA / "fillit" / "full.txt"
    command = [script("tetrisbatch"), "fillit", sample]
    plain = sample.with_suffix(".out").read_text()
    shown = on_terminal("stdout", *command)
    painted = set(re.findall(r"\x1b\[([\d;]+)m([A-Z])", shown))
    assert len(painted) == len(dict(painted)) == 26
    assert re.sub(r"\x1b\[[\d;]+m", "", shown) == plain
    assert on_terminal("stdout", *command, NO_COLOR="1") == plain


@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_ends_a_long_job_quietly(workers):
    command = [script("tetrisbatch"), "fillit", "-w", workers, *[HARD] * 1000]
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=unbuffered, **pipes) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, complaints = process.communicate()
    assert (process.returncode, complaints) == (130, b"")


def test_generate_writes_a_seeded_strict_puzzle(tmp_path):
    command = ["generate", "--kind", "fillit", "--pieces", 26]
    text = tetrisbatch(*command).stdout
    assert len(read_strict(text)) == 26
    assert tetrisbatch(*command, "--seed", 2).stdout != text
    tetrisbatch(*command, "--seed", 1, "-o", tmp_path / "puzzle")
    assert (tmp_path / "puzzle").read_text() == text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--kind fillit", "needs --pieces"),
        ("--kind fillit --pieces 3 --size 1K", "no --size"),
        ("--kind fillit --pieces 27", "26"),
        ("--size 1K --pieces 3", "--kind fillit only"),
        ("--kind short", "needs --size"),
    ],
)
def test_generate_refuses_misplaced_options(options, cause):
    done = tetrisbatch("generate", *options.split())
    assert (done.stdout, done.returncode) == ("", 2)
    assert cause in done.stderr
