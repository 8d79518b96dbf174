"""One long line is joined from segments where that is exact, and otherwise played in order."""

import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.commands import shell, tetrisbatch
from tetrisbatch import InputError, heights, replay
from tetrisbatch._splitter import files
from tetrisbatch._tools.generate import generate
from tetrisbatch._workers import long_line


def line_of(kind, size, seed=1):
    return b"".join(generate(kind, size, seed)).rstrip()


@pytest.fixture
def joined(monkeypatch):
    """Makes lines of 100 kB long, and lists the records of those that were joined."""
    monkeypatch.setattr(files, "LONG_LINE", 100_000)
    monkeypatch.setattr(files, "SHORTEST_SEGMENT", 80_000)
    records, report = [], long_line.report

    def watched(job, place, line, record):
        records.append(record)
        return report(job, place, line, record)

    monkeypatch.setattr(long_line, "report", watched)
    return records


@pytest.mark.parametrize("seed", range(6))
def test_any_mixture_is_exact(tmp_path, joined, seed):
    rng = random.Random(seed)
    dig = b"Q0,Q2,Q4,Q6," * 2000, b",Q8" * 2000
    lines = [b"Q0", b"", line_of("tower", 300_000), line_of("tower", 900_000, seed)]
    lines += [line_of("floor", 600_000), dig[0] + line_of("tower", 500_000) + dig[1]]
    lines += [line_of("tower", 600_000).replace(b",", b" ;"), line_of("lid", 600_000)]
    lines += [
        line_of("tower", 600_000) + b",Q9,Q0",
        line_of("tower", 200_000).replace(b",", b"\xa0"),
    ]
    rng.shuffle(lines)
    lines.append(line_of("tower", 500_000))
    (path := tmp_path / "in").write_bytes([b"\n", b"\r\n", b"\r"][seed % 3].join(lines))
    with ThreadPoolExecutor(2) as executor:
        route = [{}, {"workers": 2}, {"executor": executor}][seed // 2]
        found = replay(path, on_error="mark", chunk_size=1000, **route)
    assert 4 <= len(joined) <= 6
    assert found == replay([line.decode("latin-1") for line in lines], on_error="mark")


def test_a_bad_move_is_placed_exactly(tmp_path, joined):
    line = line_of("tower", 900_000)
    (path := tmp_path / "in").write_bytes(b"Q0\n" + line + b",Q9," + line)
    with pytest.raises(InputError) as caught:
        list(heights(path, workers=2, chunk_size=1000))
    assert (caught.value.line, caught.value.column, joined) == (2, len(line) + 2, [])


def test_every_worker_takes_part(tmp_path, joined, workers):
    (path := tmp_path / "in").write_bytes(line_of("tower", 900_000))
    found = heights(path, workers=3, chunk_size=1000)
    assert next(found) == joined[0].height and len(workers()) == 3


def test_a_long_line_is_answered_before_the_next_input_fails(tmp_path):
    (tmp_path / "long").write_bytes(b"L0," * 3_000_000)
    (tmp_path / "cut").write_bytes(b"\x1f\x8b" + bytes(5_000_000))
    done = tetrisbatch("run", "long", "cut", "-w2", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "9000000\n") and "cut: the gzip" in done.stderr


@pytest.mark.parametrize("workers", ["-w1", "-w2"])
def test_no_temporary_file_is_needed(tmp_path, workers):
    text = b"g1,Q0\n" + b'"a, b",' + line_of("tower", 12_000_000) + b"\ng3,I0"
    (path := tmp_path / "in").write_bytes(text)
    options = ("--id", "--columns=line,id,height,cleared,moves,peak", workers)
    nowhere = {**os.environ, "TMPDIR": str(tmp_path / "missing")}
    in_order = tetrisbatch("run", *options, stdin=text)
    assert '\n2,"a, b",' in in_order.stdout and in_order.stdout.endswith("\n3,g3,1,0,1,1\n")
    assert tetrisbatch("run", path, *options, env=nowhere).stdout == in_order.stdout
    tetrisbatch("run", path, *options, "--output-dir", folder := tmp_path / "out", env=nowhere)
    rows = [part.read_text().partition("\n")[2] for part in sorted(folder.glob("part-*"))]
    assert "".join(rows) == in_order.stdout.partition("\n")[2]


@pytest.mark.parametrize(("before", "after"), [(b'"abc"', b""), (b'g,"', b'",s1'), (b'g,"', b"")])
def test_a_long_line_that_is_bad_for_its_name_or_quotes(tmp_path, before, after):
    text = b"g,X\n" * 5 + before + line_of("tower", 5_000_000) + after + b"\ng,Q0\n"
    (path := tmp_path / "in").write_bytes(text)
    for source in path, "-":
        done = tetrisbatch("run", source, "--id", "--on-error=mark", "--columns=height", stdin=text)
        assert done.stdout.split() == ["height", *['""'] * 6, "2"]
        assert done.stderr.endswith("6 bad lines marked as error\n")


@pytest.mark.parametrize("word", [" ", "Q0 "])
def test_a_long_line_with_no_end_to_its_name_is_marked_as_from_a_pipe(tmp_path, word):
    (path := tmp_path / "games").write_text(word * (5_000_000 // len(word)) + "\ng1,Q0\n")
    options = "--id --on-error=mark --columns=line,id,height,error --chunk-size=1M -w2"
    from_file = shell(f'"$0" run {path} {options}')
    from_pipe = shell(f'cat {path} | "$0" run {options}')
    assert from_file.stdout == from_pipe.stdout
    assert from_file.stdout.endswith('2,g1,2,""\n')
