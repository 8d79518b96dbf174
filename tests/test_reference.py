"""`reference.py` defines the game: all else is held equal to it, and it runs by itself."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import execute
from tests.engine.driving import every_engine, games_in_lanes, play, workload
from tetrisbatch import Board, InputError, Rules, height, reference

SIZES = {"random": 20_000, "short": 5000, "played": 20_000}
SIZES |= dict.fromkeys(["tower", "steady", "floor", "lid", "seesaw"], 2000)


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        ("", 0),
        ("Q0,Q0", 4),
        ("Q0,Q2", 2),
        ("I0,I4,Q8", 1),
        ("T1,Z3,I4", 4),
        ("Q0,Q2,Q4,Q6,Q8", 0),
        ("Q0,I0,Q2", 5),  # Nothing passes an overhang.
        ("I0,I4,Q0,I0,Q8", 3),  # Cells stay in the air.
        ("Q0,Q4,Q6,I6,I0,Q4,I6,I0,L8", 3),  # A clear uncovers a well.
    ],
)
def test_example(game, expected):
    assert reference.height(game) == expected


def test_it_is_one_page():
    assert len(Path(reference.__file__).read_text().splitlines()) < 100


def test_it_has_the_standard_pieces_and_moves():
    assert Rules(width=reference.WIDTH, pieces=reference.DRAWINGS, standard=False) == Rules()
    for move in (f"{letter}{column}" for letter in "QZSTILJqX\u0131" for column in range(-1, 12)):
        try:
            expected = height(move)
        except InputError:
            with pytest.raises(ValueError, match=move):
                reference.height(move)
        else:
            assert reference.height(move) == expected


@pytest.fixture(scope="module")
def answers():
    """Games of every kind that `generate` makes, each with the reference's height."""
    text = b"".join(workload(kind, size) for kind, size in SIZES.items())
    return [(game, reference.height(game)) for game in text.decode().splitlines()]


def test_board_has_the_same_cells_after_every_move(answers):
    for game, _ in answers:
        board, well = Board(), []
        for move in game.split(","):
            board.play(move)
            reference.drop(well, reference.piece_of(move))
            assert [{x for x, cell in enumerate(row) if cell != "."} for row in board.rows] == well


def test_height_agrees(answers):
    assert [(game, height(game)) for game, _ in answers] == answers


@every_engine
def test_the_engine_agrees(make, answers):
    records, errors = play(make(), "".join(f"{game}\n" for game, _ in answers).encode())
    assert [record[0] for record in records] == [expected for _, expected in answers]
    assert not errors


def peak_of(game):
    """Follow the reference's steps. The cells that a move loses tell how many rows it cleared."""
    well, peak = [], 0
    for piece in map(reference.piece_of, game.split(",")):
        cells = sum(map(len, well)) + len(piece)
        reference.drop(well, piece)
        cleared = (cells - sum(map(len, well))) // reference.WIDTH
        peak = max(peak, len(well) + cleared)
    return peak


@pytest.fixture(scope="module")
def peaks(answers):
    return [peak_of(game) for game, _ in answers]


@every_engine
def test_the_engine_agrees_on_peaks(make, answers, peaks):
    engine = make()
    records, _ = play(engine, "".join(f"{game}\n" for game, _ in answers).encode())
    assert [record.peak for record in records] == peaks
    assert games_in_lanes(engine) or not engine.dispatcher.kernels


@pytest.fixture
def command(tmp_path):
    """Runs a lone copy of the file, with no installed package in reach."""
    return [sys.executable, "-I", "-S", shutil.copy(reference.__file__, tmp_path)]


@pytest.mark.parametrize(
    ("text", "output"),
    [
        (b"", ""),
        (b"Q0,Q0\nI0,I4,Q8", "4\n1\n"),
        (b"\xef\xbb\xbfQ0,Q0\r\nI0\r\n", "4\n1\n"),
        (b"Q0,Q0\r\r\nI0\r\r\n", "4\n1\n"),
        (b" q0 ,\tQ0, \n\n \r\n", "4\n0\n0\n"),
    ],
)
def test_the_script_prints_heights(command, text, output):
    done = execute(*command, stdin=text)
    assert (done.returncode, done.stdout, done.stderr) == (0, output, "")


@pytest.mark.parametrize(
    "move",
    [b"Q9", b"Q10", b"Q-1", b"Q", b"Q 0", b"X0", b"Q01", b"Q0Q2", b"Q0\rQ2", b"Q\xff0", b"\xff",
     b"\0", b"\x1b[2J", "Q\u0662".encode(), "\u017f0".encode(), b"Q" + b"1" * 9000],
    ids=lambda move: ascii(move[:8]),
)  # fmt: skip
def test_the_script_stops_at_a_bad_move(command, move):
    done = execute(*command, stdin=b"Q0\nI0," + move + b"\nQ0\n")
    assert (done.returncode, done.stdout) == (1, "2\n")
    (message,) = done.stderr.splitlines()
    assert message.startswith("line 2: ") and message.isprintable() and len(message) < 100


@pytest.fixture
def typed_at(command):
    """The running script, which has answered a first line while its input is still open."""
    with subprocess.Popen(
        command,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"Q0\r\n")
        assert process.stdout.readline() == b"2\n"
        yield process


def test_a_closed_pipe_is_quiet(typed_at):
    typed_at.stdout.close()
    typed_at.stdin.write(b"Q0\n")
    assert (typed_at.wait(), typed_at.stderr.read()) == (1, b"")


def test_ctrl_c_is_quiet(typed_at):
    typed_at.send_signal(signal.SIGINT)
    assert (typed_at.wait(), typed_at.stderr.read()) == (1, b"")


@pytest.mark.parametrize("descriptor", [0, 1])
def test_a_closed_stream_gets_one_line(command, descriptor):
    done = execute(*command, preexec_fn=lambda: os.close(descriptor))
    assert (done.returncode, done.stderr) == (1, "Bad file descriptor\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no full device")
def test_a_full_disk_gets_one_line(command):
    with open("/dev/full", "w") as full:
        done = subprocess.run(command, input=b"Q0\n", stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"No space left on device\n")
