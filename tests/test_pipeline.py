"""The output is the same however the input is cut, and whoever plays the chunks."""

import gzip
import os
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from tests.commands import execute, linux_only, script, shell, tetrisbatch
from tetrisbatch import InputError, Rules, heights
from tetrisbatch._splitter import files, streams


def numbers(output):
    return list(map(int, output.split()))


@pytest.mark.parametrize("workers", [1, 2, 5])
@pytest.mark.parametrize("chunk_size", ["1", "512", "8M"])
def test_files_and_pipes(games, workers, chunk_size):
    options = ("run", "-w", workers, "--chunk-size", chunk_size)
    done = tetrisbatch(*options, games.path, "-", games.path, stdin=games.text)
    assert (done.returncode, done.stdout, done.stderr) == (0, games.output * 3, "")


def test_the_tetris_script(games):
    assert execute(script("tetris"), stdin=games.text).stdout == games.output
    with games.path.open("rb") as file:
        assert execute(script("tetris"), stdin=file).stdout == games.output


def test_the_portable_engine(big):
    portable = {**os.environ, "TETRISBATCH_ENGINE": "portable"}
    assert "portable" in tetrisbatch("--version", env=portable).stdout
    slow, fast = tetrisbatch("run", big, env=portable), tetrisbatch("run", big)
    assert (slow.returncode, fast.returncode, slow.stdout) == (0, 0, fast.stdout)
    assert slow.stdout.count("\n") == big.read_bytes().count(b"\n")


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_any_executor(games, kind):
    with kind(3) as executor:
        assert list(heights(games.path, executor=executor, chunk_size=512)) == numbers(games.output)


def test_an_executor_that_is_shut_down(big):
    executor = ThreadPoolExecutor(1)
    found = heights(big, executor=executor, chunk_size=1 << 20)
    next(found)
    executor.shutdown(cancel_futures=True)
    with pytest.raises(ConnectionError, match="the executor failed"):
        sum(found)


def test_a_small_input_starts_no_process(games, workers):
    found = heights(games.path, workers=4)
    next(found)
    assert not workers()


def test_abandoning_the_iterator_stops_its_workers(games, workers):
    iterator = heights(games.path, workers=2, chunk_size=512)
    next(iterator)
    assert len(workers()) == 2
    del iterator
    assert not workers()


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("workers", [1, 2])
def test_long_lines_among_short_ones(games, tmp_path, monkeypatch, workers, line_end):
    monkeypatch.setattr(files, "LONG_LINE", 50)
    monkeypatch.setattr(streams, "LONGEST_HELD", 50)
    monkeypatch.setattr("tetrisbatch._input.local_file.STREAM_BLOCK", 97)
    monkeypatch.setattr("tetrisbatch._workers.task.BLOCK", 41)
    path = tmp_path / "games"
    path.write_bytes(games.text.replace(b"\n", line_end))
    assert list(heights(path, workers=workers, chunk_size=20)) == numbers(games.output)
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert list(heights(path, workers=workers, chunk_size=20)) == numbers(games.output)


@pytest.mark.parametrize("has_memfd", [True, False])
def test_a_named_pipe_on_workers(games, tmp_path, monkeypatch, replies, has_memfd):
    if not has_memfd:
        monkeypatch.delattr(os, "memfd_create", raising=False)
    os.mkfifo(pipe := tmp_path / "pipe")
    # The writer is still open when the workers are forked, and they must not keep it so.
    threading.Thread(target=pipe.write_bytes, args=[games.text * 90], daemon=True).start()
    assert list(heights(pipe, workers=2, chunk_size=4096)) == numbers(games.output) * 90
    assert replies


@linux_only
@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_a_pipe_s_text_reaches_forked_workers_without_a_copy(big, start_method):
    program = f"""
import multiprocessing, sys, tetrisbatch
from tetrisbatch._workers.runners.packets import Slot
multiprocessing.set_start_method({start_method!r})
sent, pack = [], Slot.pack
Slot.pack = lambda *arguments: sent.append(pack(*arguments)) or sent[-1]
print(sum(tetrisbatch.heights("/dev/fd/9", workers=2)))
print(*{{type(packet[-1]).__name__ for packet in sent if len(packet) > 1}} - {{"bytes"}})
"""
    done = shell('cat "$1" | "$2" -c "$3" 9<&0 < /dev/null', big, sys.executable, program)
    total, place = done.stdout.split()
    assert int(total) == sum(heights(big, workers=1))
    assert place == {"fork": "slice", "spawn": "range"}[start_method]


def test_a_flood_is_answered_before_its_writer_goes_on(big):
    text, pipes = big.read_bytes(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    expected = tetrisbatch("run", "-w1", big).stdout.encode()
    with subprocess.Popen([script("tetrisbatch"), "run", "-w2"], **pipes) as run:
        for sent, answer in (text, expected), (b"Q0\n", b"2\n"), (text, expected):
            writer = threading.Thread(target=write_out, args=[run.stdin, sent])
            writer.start()
            assert run.stdout.read(len(answer)) == answer
            writer.join()


def write_out(file, text):
    file.write(text)
    file.flush()


def test_custom_rules_reach_the_workers(tmp_path, replies):
    (path := tmp_path / "games").write_text("U10,I0r1\nU0,U0\n" * 500)
    rules = Rules(width=13, rotation=True, pieces={"U": ["#.#", "###"]})
    assert list(heights(path, rules=rules, workers=2, chunk_size=512)) == [4, 4] * 500
    assert len(replies) > 10


@pytest.mark.parametrize("workers", [1, 3])
def test_a_bad_move_comes_after_every_earlier_height(games, tmp_path, workers):
    text = games.text + b"T1, Q9\n" + games.text + b"X0\n"
    (tmp_path / "big.txt").write_bytes(text)
    message = (
        f":{games.output.count(chr(10)) + 1}:5: Q9 sticks out of the well: Q fits columns 0 to 8\n"
    )
    for source, name in ("big.txt", "big.txt"), ("-", "<stdin>"):
        done = tetrisbatch(
            "run", source, "-w", workers, "--chunk-size=512", stdin=text, cwd=tmp_path
        )
        assert (done.returncode, done.stdout, done.stderr) == (1, games.output, name + message)
    found = []
    with pytest.raises(InputError, match="Q9 sticks out"):
        found.extend(heights(tmp_path / "big.txt", workers=workers, chunk_size=512))
    assert found == numbers(games.output)


@pytest.mark.parametrize("workers", [1, 2])
def test_marking_bad_lines(tmp_path, workers):
    (tmp_path / "in").write_text("Q0\nQ0,Q9,Q0\n" * 300)
    options = ("--on-error", "mark", "-w", workers, "--chunk-size", "30", "-o", "out")
    done = tetrisbatch("run", "in", *options, cwd=tmp_path)
    assert (done.returncode, (tmp_path / "out").read_text()) == (1, "2\nerror\n" * 300)
    assert done.stderr.splitlines() == [
        *(f"in:{n}:4: Q9 sticks out of the well: Q fits columns 0 to 8" for n in range(2, 12, 2)),
        "300 bad lines marked as error",
    ]


def test_a_damaged_archive_on_a_worker(games, tmp_path):
    (path := tmp_path / "cut").write_bytes(gzip.compress(games.text)[:-4])
    done = tetrisbatch("run", games.path, path, games.path, "-w2", "--chunk-size=1K")
    assert (done.returncode, done.stdout) == (1, games.output * 2)
    assert done.stderr.startswith(f"{path}: the gzip data ends too soon")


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


@pytest.mark.parametrize("is_rotated", [False, True])
def test_a_file_that_loses_its_name_is_still_played_by_workers(
    games, tmp_path, replies, is_rotated
):
    (path := tmp_path / "log").write_bytes(games.text)
    found = heights(path, workers=2, chunk_size=512)
    first = next(found)
    path.unlink()
    if is_rotated:
        path.write_bytes(b"I0\n" * len(games.text))
    assert [first, *found] == numbers(games.output)
    assert len(replies) > 40 or sys.platform != "linux"


def test_the_parent_plays_a_file_that_workers_cannot_open(games, tmp_path, monkeypatch, replies):
    monkeypatch.setattr("tetrisbatch._system.path_of_open_file", lambda _: str(games.path))
    (path := tmp_path / "log").write_bytes(games.text)
    found = heights(path, workers=2, chunk_size=512)
    first = next(found)
    path.unlink()
    assert [first, *found] == numbers(games.output)
    assert len(replies) <= 6


def test_many_large_files_are_closed_as_they_are_done(games):
    line = 'ulimit -n 64; "$0" run -w2 --chunk-size=8K --columns=line $(yes "$1" | head -200)'
    done = shell(line, games.path)
    assert (done.stderr, done.stdout.count("\n")) == ("", 1 + 200 * games.text.count(b"\n"))


@pytest.mark.parametrize(
    "route", [["-w1"], ["-w2"], ["-w2", "--chunk-size=9"], ["-w1", "--chunk-size=9"]]
)
def test_a_bad_file_is_one_bad_line(tmp_path, route):
    whole = gzip.compress(b"id,moves\ng,Q0\ng,Q0\ng,Q0,Q")
    inputs = {"a": whole[:-4], "b": b"PK\3\4" + bytes(300), "c": b"g,I0"}
    for name, content in inputs.items():
        (tmp_path / name).write_bytes(content)
    options = ("--id", "--header", "--on-error=mark", "--columns=file,line,height", *route)
    done = tetrisbatch("run", *inputs, "-", "c", *options, stdin=inputs["a"], cwd=tmp_path)
    rows = "a,2,2 a,3,2 a,4, b,1, c,1,1 <stdin>,2,2 <stdin>,3,2 <stdin>,4, c,1,1"
    assert (done.returncode, done.stdout.split()[1:]) == (1, rows.split())
    assert done.stderr.startswith("a:4: the gzip data ends too soon")
    assert done.stderr.endswith("3 bad lines marked as error\n")


@pytest.mark.parametrize("route", [["-w1"], ["-w2", "--chunk-size=9"]])
def test_a_bad_table_is_one_bad_line(tmp_path, route):
    import pyarrow.parquet

    games = pyarrow.table({"id": list("abcdef"), "moves": ["Q0"] * 6})
    pyarrow.parquet.write_table(games, path := tmp_path / "a", row_group_size=2)
    damaged = pyarrow.parquet.read_metadata(path).row_group(1).column(1).data_page_offset
    with path.open("r+b") as file:
        file.seek(damaged)
        file.write(b"\xff" * 20)
    (tmp_path / "b").write_text("id,game\ng,Q0\n")
    (tmp_path / "c").write_text("id,moves\ng,I0\n")
    options = ("--moves=moves", "--keep=id", "--on-error=mark", "--columns=file,line,height")
    done = tetrisbatch("run", ".", *options, *route, cwd=tmp_path)
    rows = done.stdout.split()
    assert rows[-2:] == [",./b,1,", "g,./c,2,1"] and sum(row.endswith(",") for row in rows) == 2
    assert "no column 'moves'" in done.stderr and "2 bad lines" in done.stderr
    assert ("f,./a,6,2" in rows) == (route != ["-w1"])
