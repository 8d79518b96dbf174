"""One long line is played in stretches where that is proved exact, and otherwise in order."""

import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.commands import tetrisbatch
from tetrisbatch import InputError, heights, replay
from tetrisbatch._input import cutting
from tetrisbatch._replay import job, long_game
from tetrisbatch._tools.generate import generate


def line_of(kind, size, seed=1):
    return b"".join(generate(kind, size, seed)).rstrip()


@pytest.fixture
def tried(monkeypatch):
    """Makes lines of 150 kB long, and lists whether each one's stretches were joined."""
    monkeypatch.setattr(job, "LONG_GAME", 10_000)
    monkeypatch.setattr(cutting, "LONGEST_SEARCH", 400_000)
    monkeypatch.setattr(long_game, "SHORTEST", 30_000)
    outcomes = []

    class Watched(long_game.LongGame):
        def play(self):
            yield from super().play()
            outcomes.append(self.record is not None)

    monkeypatch.setattr(job, "LongGame", Watched)
    return outcomes


@pytest.mark.parametrize("seed", range(6))
def test_any_mixture_is_exact(tmp_path, tried, seed):
    rng = random.Random(seed)
    dig = b"Q0,Q2,Q4,Q6," * 2000, b",Q8" * 2000
    lines = [b"Q0", b"", line_of("tower", 300_000), line_of("tower", 900_000, seed)]
    lines += [line_of("floor", 600_000), dig[0] + line_of("tower", 500_000) + dig[1]]
    lines += [line_of("tower", 600_000).replace(b",", b" ;"), line_of("lid", 600_000)]
    lines += [line_of("tower", 600_000) + b",Q9,Q0"]
    rng.shuffle(lines)
    end = [b"\n", b"\r\n", b"\r"][seed % 3]
    (path := tmp_path / "in").write_bytes(end.join([*lines, line_of("tower", 500_000)]))
    with ThreadPoolExecutor(2) as executor:
        route = [{}, {"workers": 2}, {"executor": executor}][seed // 2]
        found = replay(path, on_error="mark", chunk_size=1000, **route)
    assert tried.count(True) >= 3 and False in tried
    assert found == replay(path.read_text().split("\n"), on_error="mark")


def test_a_bad_move_is_placed_exactly(tmp_path, tried):
    line = line_of("tower", 900_000)
    (path := tmp_path / "in").write_bytes(b"Q0\n" + line + b",Q9," + line)
    with pytest.raises(InputError) as caught:
        list(heights(path, workers=2, chunk_size=1000))
    assert (caught.value.line, caught.value.column, tried) == (2, len(line) + 2, [False])


def test_every_worker_takes_part(tmp_path, tried, workers):
    (path := tmp_path / "in").write_bytes(line_of("tower", 900_000))
    found = heights(path, workers=3, chunk_size=1000)
    next(found)
    assert (len(workers()), tried) == (3, [True])


@pytest.mark.parametrize("size", [12_000_000, 40_000_000])  # within a range, and beyond any
def test_no_temporary_file_is_needed(tmp_path, size):
    text = b"g1,Q0\n" + b'"a, b",' + line_of("tower", size) + b"\ng3,I0"
    (path := tmp_path / "in").write_bytes(text)
    options = ("--id", "--columns=line,id,height,cleared,moves", "-w2")
    nowhere = {**os.environ, "TMPDIR": str(tmp_path / "missing")}
    in_order = tetrisbatch("run", *options, stdin=text)
    assert '\n2,"a, b",' in in_order.stdout and in_order.stdout.endswith("\n3,g3,1,0,1\n")
    assert tetrisbatch("run", path, *options, env=nowhere).stdout == in_order.stdout
