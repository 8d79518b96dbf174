"""Options, terminals and start-up."""

import os
import pty
import subprocess
import sys
import termios
import time

import pytest

from tests.commands import DATA, execute, script, tetrisbatch
from tests.manual import shown_file
from tetrisbatch import __version__, heights


@pytest.mark.parametrize(
    "option",
    ["--workers=0", "--workers=1000000", "--chunk-size=0", "--chunk-size=big", "--skip-lines=-1"],
)
def test_nonsense_options_are_wrong_usage(option):
    done = tetrisbatch("run", option)
    assert done.returncode == 2 and option.partition("=")[0] in done.stderr


@pytest.mark.parametrize("options", [{"workers": 0}, {"chunk_size": 0}, {"skip_lines": -1}])
def test_nonsense_arguments_are_refused_before_iterating(options):
    with pytest.raises(ValueError, match="must be a whole number"):
        heights("missing", **options)


@pytest.mark.parametrize(
    "options", [["-w", "0"], ["--workers", "1025"], ["-w"], ["-w", "-"], ["-x"]]
)
def test_a_plain_run_leaves_wrong_usage_to_typer(options):
    done = tetrisbatch("run", "-", *options)
    assert done.returncode == 2 and "Error:" in done.stderr


def test_version():
    done = execute(sys.executable, "-m", "tetrisbatch", "--version")
    assert done.stdout.startswith(f"tetrisbatch {__version__} (compiled engine: ")


def test_shell_completion():
    request = {"_TETRISBATCH_COMPLETE": "complete_bash", "COMP_CWORD": "2"}
    done = tetrisbatch(env={**os.environ, **request, "COMP_WORDS": "tetrisbatch run --wor"})
    assert done.stdout.split() == ["--workers"]


@pytest.mark.parametrize(
    ("kind", "fewest", "most"), [("random", 1, 100), ("short", 1, 10), ("played", 20, 200)]
)
def test_generate(kind, fewest, most):
    first, again, other = (
        tetrisbatch("generate", "--size=1M", "--kind", kind, "--seed", seed).stdout
        for seed in (7, 7, 8)
    )
    assert first == again != other and 0 <= len(first) - 2**20 < 3 * most
    lengths = [line.count(",") + 1 for line in first.splitlines()]
    assert (min(lengths), max(lengths)) == (fewest, most)


@pytest.mark.parametrize("line_end", [b"\n", b"\r"])
@pytest.mark.parametrize("command", [["tetris"], ["tetrisbatch", "run", "-w2", "--chunk-size=2"]])
def test_each_line_is_answered_before_the_next_is_sent(command, line_end):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([script(command[0]), *command[1:]], **pipes) as run:
        for game, answer in [(b"Q0", b"2\n"), (b"I0,I4,Q8", b"1\n"), (b"", b"0\n")] * 3:
            run.stdin.write(game + line_end)
            assert run.stdout.readline() == answer


def on_a_terminal(*arguments, heights_too, size=(24, 80), **environment):
    """Feed a run for over a second, and return all that its terminal was sent."""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, size)
    stdout = terminal if heights_too else subprocess.DEVNULL
    command = [script("tetris")] if not arguments else [script("tetrisbatch"), *arguments]
    streams = {"stdin": subprocess.PIPE, "stdout": stdout, "stderr": terminal}
    with subprocess.Popen(command, env=os.environ | environment, **streams) as run:
        os.close(terminal)
        run.stdin.write(b" " * 2_000_000)  # more than a pipe holds, so the run has begun
        for _ in range(8):
            run.stdin.write(b"Q0\n")
            run.stdin.flush()
            time.sleep(0.2)
    assert run.returncode == 0
    sent = b""
    try:
        while more := os.read(screen, 4096):
            sent += more
    except OSError:  # how Linux reports that the other end has closed
        pass
    os.close(screen)
    return sent.decode()


def test_the_bar_never_lands_among_the_heights():
    sent = on_a_terminal(heights_too=True)
    shown = []
    for line in sent.split("\r\n"):
        cells = ""
        for stretch in line.split("\r"):
            cells = stretch + cells[len(stretch) :]
        shown.append(cells.strip())
    assert "B/s" in sent and shown == ["2"] * 8 + [""]


def test_no_progress():
    assert on_a_terminal("run", "--no-progress", heights_too=False) == ""


def test_progress_in_a_log_is_plain_lines(games):
    log = tetrisbatch("run", games.path, "--progress").stderr
    assert log.startswith("100% ") and log.endswith("B/s]\n") and "\r" not in log


@pytest.mark.parametrize(
    "command",
    [
        [script("tetris")],
        [script("tetrisbatch"), "run", "-", "--workers", "8"],
        [script("tetrisbatch"), "run", "-w2", "--rules=" + str(DATA / "rules" / "wide.toml")],
        [script("fillit"), DATA / "fillit" / "three.txt"],
        [sys.executable, "-c", "from tetrisbatch import *"],
    ],
)
def test_a_plain_start_imports_nothing_slow(command):
    done = execute(*command, stdin="Q0\n", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "tetrisbatch._errors" in imported
    assert not imported & {"typer", "tqdm", "multiprocessing", "fsspec", "isal", "distributed"}


def test_blank_lines_earn_a_note(tmp_path):
    text, note = (
        "Q0,Q1\r\n\r\nI0\n\n",
        "2 blank lines were answered 0: --skip-blank leaves them out",
    )
    done = tetrisbatch("run", stdin=text)
    assert (done.returncode, done.stdout, done.stderr) == (0, "4\n0\n1\n0\n", note + "\n")
    assert tetrisbatch("run", "--skip-blank", stdin=text).stderr == ""
    assert execute(script("tetris"), stdin=text).stderr == ""
    assert execute(script("tetris"), "--chunk-size=4M", stdin=text).stderr == ""
    screen, terminal = pty.openpty()
    subprocess.run([script("tetris")], input=text.encode(), stdout=subprocess.PIPE, stderr=terminal)
    assert os.read(screen, 999).decode().strip() == note


def test_a_terminal_without_a_size_gets_a_bar():
    assert "B/s" in on_a_terminal(heights_too=False, size=(0, 0))


def test_tqdm_s_own_switch_hides_the_bar():
    assert on_a_terminal(heights_too=False, TQDM_DISABLE="1") == ""


def test_the_tetris_script_takes_what_run_does(games):
    assert execute(script("tetris"), games.path, "-w2").stdout == games.output
    done = execute(script("tetris"), "--rules", DATA / "rules" / "wide.toml", stdin="Q18")
    assert (done.returncode, done.stdout) == (0, "2\n")
    assert execute(script("tetris"), "--skip-blank", stdin="\nQ0").stdout == "2\n"
    assert execute(script("tetris"), "--tall").returncode == 2


def test_stats_into_a_file(games, tmp_path):
    done = tetrisbatch("stats", games.path, "--top=1", "-o", path := tmp_path / "out")
    assert (done.returncode, done.stdout) == (0, "")
    assert path.read_text() == tetrisbatch("stats", games.path, "--top=1").stdout


def test_show_finds_a_lone_game(tmp_path):
    picture = tetrisbatch("show", "I0,Q0").stdout
    (path := tmp_path / "game").write_text("I0,Q0\r\n\r\n")
    for arguments in [], ["-"], [path]:
        assert tetrisbatch("show", *arguments, stdin="I0,Q0\n").stdout == picture != ""
    done = tetrisbatch("show", stdin="Q0\nI0")
    assert (done.returncode, done.stdout) == (1, "") and "--line N" in done.stderr


def test_the_manual_s_movement_needs_no_packaging(tmp_path):
    (tmp_path / "spin.py").write_text(shown_file("extending.md", "spin.py"))
    (tmp_path / "spin.toml").write_text(shown_file("extending.md", "spin.toml"))
    (tmp_path / "other.py").write_text("raise SystemExit")
    (tmp_path / "games").write_text("L0t1\nL0\n" * 500)
    options = ("--rules=spin.toml", "--movements=spin.py")
    done = tetrisbatch("run", "games", "-w2", "--chunk-size=500", *options, cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("2\n3\n" * 500, "")
    assert (
        " ".join(options).replace("=", " ")
        in tetrisbatch("stats", "games", *options, cwd=tmp_path).stdout
    )
    assert "height 2," in tetrisbatch("show", "L0t1", *options, cwd=tmp_path).stdout
    assert "needs --rules" in tetrisbatch("run", options[1], cwd=tmp_path).stderr
