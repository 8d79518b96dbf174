"""Files, pipes and Python's file objects are read whole, and as one version."""

import gzip
import io
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress

import pytest

from tests.commands import DATA, execute, script, tetrisbatch
from tetrisbatch import InputError, heights
from tetrisbatch._input import local_file
from tetrisbatch._input.file_objects import FileObject
from tetrisbatch._input.locations import open_location, stored_size
from tetrisbatch._input.reading import read_stored, read_text
from tetrisbatch._system import is_readable

TEXT = b"Q0,Q0\n" * 200_000


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "in").write_bytes(TEXT)
    os.utime(path, (0, 0))
    time.sleep(0.02)  # the kernel's clock must tick before the next change
    return path


def overwrite_a_byte(path):
    with path.open("r+b") as file:
        file.seek(6000)  # between two samples
        file.write(b"L")


def rewrite_keeping_the_time(path):
    path.write_bytes(TEXT.lower())
    os.utime(path, (0, 0))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (overwrite_a_byte, "changed"),
        (rewrite_keeping_the_time, "changed"),
        (lambda path: path.write_bytes(TEXT.lower() * 2), "changed"),
        (lambda path: os.truncate(path, 1000), "was truncated"),
    ],
)
def test_a_rewritten_file_is_an_error(path, change, cause):
    with open_location(str(path)) as file, open(path) as opened:
        readings = file.read(0, 100), FileObject(opened).blocks()
        change(path)
        for blocks in readings:
            with pytest.raises(InputError, match=f"the file {cause} while it was being read"):
                next(blocks)


def test_a_file_may_grow_or_be_renamed_over(path):
    with open_location(str(path)) as file:
        with path.open("ab") as writer:
            writer.write(b"I0\n")
        assert b"".join(file.blocks()) == TEXT
        (other := path.with_name("other")).write_bytes(b"I0\n")
        other.replace(path)
        assert b"".join(file.blocks()) == TEXT


def test_a_fingerprint_follows_the_content_and_not_the_time(path):
    def fingerprint(text):
        path.write_bytes(text)
        with open_location(str(path)) as file:
            return pickle.loads(pickle.dumps(file)).fingerprint()

    middle = TEXT[:500_000] + TEXT[500_000:600_000].lower() + TEXT[600_000:]
    texts = [TEXT, b"L" + TEXT[1:], middle, TEXT[:-1] + b"\r", TEXT + b"\n"]
    assert len(set(map(fingerprint, texts * 2))) == len(texts)


def test_a_size_is_found_without_opening(path, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    sizes = [stored_size(str(place)) for place in (path, f"file://{path}", pipe, "odd://games")]
    assert sizes == [len(TEXT), len(TEXT), None, None]
    with pytest.raises(FileNotFoundError):
        stored_size(str(tmp_path / "absent"))
    with pytest.raises(IsADirectoryError):
        stored_size(str(tmp_path))


def test_file_urls(tmp_path):
    (tmp_path / "a b").write_text("Q0")
    for host in "", "localhost":
        assert list(heights(f"file://{host}{tmp_path}/a%20b")) == [2]
    (tmp_path / "a%20b").write_text("I0")
    assert list(heights(f"file://{tmp_path}/a%20b")) == [1]


def test_a_path_may_be_named_like_standard_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match="'-'"):
        next(read_stored("-", is_path=True))
    (tmp_path / "-").write_bytes(gzip.compress("a\r\nb\x1a".encode("utf-16")))
    assert "".join(read_text("-", is_path=True)) == "a\nb"


@pytest.mark.parametrize("is_pipe", [True, False])
@pytest.mark.parametrize(
    "take_title",
    [
        "input()",
        "next(sys.stdin)",
        "sys.stdin.buffer.readline()",
        "sys.stdin = io.TextIOWrapper(sys.stdin.detach(), 'utf-8'); input()",
    ],
)
@pytest.mark.parametrize("cut", ["\r\n", "\xa0"])
def test_standard_input_goes_on_from_what_python_has_taken(tmp_path, is_pipe, take_title, cut):
    text = b"title" + b"!" * 4 * (cut == "\xa0") + ("!!\r\n" + "Q0\xa0Q0\r\n" * 3000).encode()
    assert text[8191:8193] == cut.encode()  # across the end of Python's buffer
    (path := tmp_path / "in").write_bytes(text)
    program = f"import io, sys, tetrisbatch; {take_title}; print(*tetrisbatch.heights('-'))"
    strict = {**os.environ, "PYTHONIOENCODING": "utf-8:strict"}
    with path.open("rb") as file:
        done = execute(sys.executable, "-c", program, stdin=text if is_pipe else file, env=strict)
    assert (done.stdout.split(), done.stderr) == (["4"] * 3000, "")


@pytest.mark.parametrize("mode", ["rb", "rt"])
@pytest.mark.parametrize("opener", [open, gzip.open])
def test_a_file_object_is_read_from_where_it_stands(path, mode, opener):
    with opener(path, "wb") as file:
        file.write(b"title\n" + TEXT)
    with opener(path, mode) as file:
        next(file)
        with FileObject(file) as source:
            assert b"".join(source.blocks()) == TEXT
        assert not file.closed and source.name == str(path)
    assert list(FileObject(io.StringIO("Q0\xa0")).blocks()) == ["Q0\xa0".encode()]


@pytest.mark.parametrize(("mode", "buffering"), [("rb", 0), ("rb", -1), ("rt", -1)])
@pytest.mark.parametrize("blocking", [True, False])
def test_a_file_object_on_a_pipe_is_prompt_and_whole(mode, buffering, blocking):
    reading, writing = os.pipe()
    os.set_blocking(reading, blocking)
    os.write(writing, b"Q0\n")
    with open(reading, mode, buffering) as file:
        blocks = (source := FileObject(file)).blocks()
        assert next(blocks) == b"Q0\n" and not source.has_data_waiting()
        threading.Timer(0.05, lambda: (os.write(writing, b"I0\n"), os.close(writing))).start()
        assert b"".join(blocks) == b"I0\n"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("tetris", "input.txt"),
        ("tetrisbatch goban -", "goban/taken.txt"),
        ("tetrisbatch fillit", "fillit/three.txt"),
        ("fillit /dev/stdin", "fillit/three.txt"),
    ],
)
def test_every_command_waits_on_a_non_blocking_pipe(command, name):
    program, *arguments = command.split()
    command, text = [script(program), *arguments], (DATA / name).read_bytes()
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    os.write(writing, text[:8])
    with subprocess.Popen(command, stdin=reading, stdout=subprocess.PIPE, text=True) as child:
        while is_readable(reading, 0) and child.poll() is None:
            time.sleep(0.01)
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.1)
        os.write(writing, text[8:])
        os.close(writing)
        os.close(reading)
        assert child.stdout.read() == execute(*command, stdin=text).stdout != ""


def test_a_pipe_with_a_high_descriptor():
    program = """if True:
        import os, resource, tetrisbatch
        resource.setrlimit(resource.RLIMIT_NOFILE, (1200, 1200))
        held = [os.dup(1) for _ in range(1100)]
        print(*tetrisbatch.heights("-"))"""
    assert execute(sys.executable, "-c", program, stdin="Q0\nI0").stdout == "2 1\n"


@pytest.mark.parametrize("source", ["-", "/dev/stdin"])
def test_standard_input_already_part_read(tmp_path, source):
    (path := tmp_path / "in").write_text("title\nQ0\n")
    with path.open("rb", buffering=0) as file:
        file.read(6)
        assert tetrisbatch("run", source, source, stdin=file).stdout == "2\n"


def test_process_substitution():
    done = execute("bash", "-c", '"$0" run <(echo Q0) <(echo I0) -o >(cat)', script("tetrisbatch"))
    assert done.stdout == "2\n1\n"


@pytest.mark.skipif(not os.path.exists("/proc/self/comm"), reason="needs /proc")
def test_a_file_that_claims_to_be_empty_is_read():
    assert tetrisbatch("run", "/proc/self/comm").stderr.startswith("/proc/self/comm:1:1: tetris")


@pytest.mark.parametrize("source", ["'-'", "sys.stdin"])
def test_a_program_s_untouched_standard_input_is_read_as_bytes(source):
    program = f"import sys, tetrisbatch; print(*tetrisbatch.heights({source}))"
    assert execute(sys.executable, "-c", program, stdin=gzip.compress(b"Q0\nI0")).stdout == "2 1\n"


@pytest.mark.parametrize(
    ("last_line", "options"),
    [
        (b"Q0,", {}),
        (b"Q0,", {"chunk_size": 4096, "workers": 2}),
        (b"Q0," * 1_000_000, {"chunk_size": 4096}),
        (b"Q0," * 1_000_000 + b"Q", {"chunk_size": 4096, "workers": 2}),
    ],
    ids=["whole", "ranges", "long line", "long line, cut in a word"],
)
def test_a_line_that_was_being_written_is_read_to_its_end(path, last_line, options):
    path.write_bytes(b"Q0\n" * 600_000 + last_line)
    found = heights(path, **options)
    next(found)
    with path.open("ab") as writer:
        writer.write(b"0,I0\r\nQ0\n" if last_line.endswith(b"Q") else b"Q0,I0\r\nQ0\n")
    *earlier, last = found
    assert (len(earlier), last) == (599_999, 2 * last_line.count(b",") + 3)


@pytest.mark.parametrize(("encoding", "more"), [("ascii", "Q0,Q"), ("utf-16-le", "Q0\n")])
def test_a_last_line_that_cannot_be_finished_is_refused(path, monkeypatch, encoding, more):
    monkeypatch.setattr(local_file, "PATIENCE_SECONDS", 0)
    path.write_text("Q0\n" * 600_000 + "Q0,", encoding)
    found = heights(path)
    next(found)
    with path.open("a", encoding=encoding) as writer:
        writer.write(more)
    with pytest.raises(InputError, match="still being written"):
        list(found)


def test_an_open_file_that_is_still_being_written_is_refused(path):
    with path.open("rb") as file, path.open("ab", buffering=0) as writer:
        found = heights(file)
        writer.write(b"Q0,")
        with pytest.raises(InputError, match="still being written"):
            list(found)
