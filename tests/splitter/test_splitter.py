"""Each input takes the route that docs/architecture.md gives it."""

import gzip
import io
import os
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tetrisbatch._input.decoding import plain_text
from tetrisbatch._input.file_objects import FileObject
from tetrisbatch._input.items import Items
from tetrisbatch._input.local_stream import LocalStream
from tetrisbatch._input.top import Top
from tetrisbatch._splitter import files, streams
from tetrisbatch._splitter.sizing import USUAL_OUTPUT, Sizing
from tetrisbatch._splitter.splitter import Splitter
from tetrisbatch._workers.runners.shared_buffers import SharedBuffers

TEXT = b"Q0,I4\n" * 1000


def tasks_of(*inputs, workers=2, cluster=None, size=1000, skip_lines=0):
    inputs = [str(each) if isinstance(each, os.PathLike) else each for each in inputs]
    sizing = Sizing(size, workers, cluster, lambda: 0.1)
    return Splitter(inputs, Top(skip_lines), sizing, SharedBuffers(2, 37).lend).tasks()


def routes(tasks):
    found = (f"{type(task.chunks[0]).__name__} {task.locality.name}" for task in tasks)
    return [route for route, _ in groupby(found)]


@pytest.fixture
def write(tmp_path):
    def write(text):
        (path := tmp_path / str(len(os.listdir(tmp_path)))).write_bytes(text)
        return path

    return write


def test_a_large_file(write):
    path = write(TEXT)
    assert routes(tasks_of(path)) == ["FileChunk POOL"]
    assert routes(tasks_of(path, workers=1)) == ["FileChunk PARENT"]
    assert routes(tasks_of(path, cluster=lambda: 2)) == ["FileChunk CLUSTER"]
    assert routes(tasks_of(path, size=None)) == ["WholeFile PARENT"]


def test_a_long_line(write):
    path = write(TEXT + b"Q0," * 1_000_000 + b"\n" + TEXT)
    assert routes(tasks_of(path)) == ["FileChunk POOL", "Segment POOL", "FileChunk POOL"]


def test_small_files_and_archives_go_whole_and_together(write):
    archive = gzip.compress(os.urandom(1500).hex().encode())
    tasks = list(tasks_of(*map(write, [b"Q0"] * 4 + [archive] * 2)))
    assert routes(tasks) == ["WholeFile POOL"] and [len(task.chunks) for task in tasks] == [5, 1]


def test_a_lone_archive_is_a_stream(write):
    path = write(gzip.compress(TEXT, 0))
    assert routes(tasks_of(path)) == ["StreamChunk POOL"]
    assert routes(tasks_of(path, cluster=lambda: 2)) == ["WholeFile CLUSTER"]


def test_the_last_chunk_before_a_wait_is_the_parent_s():
    reading, writing = os.pipe()
    os.write(writing, TEXT + b"Q0,")
    with open(reading, "rb") as file:
        tasks, text = tasks_of(FileObject(file)), b""
        while text != TEXT:
            task = next(tasks)
            text += b"".join(task.chunks[0].blocks(999))
        assert routes([task]) == ["StreamChunk PARENT"]
    os.close(writing)


def test_a_stream_s_chunks_shrink_if_their_output_is_dense():
    sizing = Sizing(None, 2, None, lambda: USUAL_OUTPUT / 600)
    tasks = Splitter(
        [FileObject(io.BytesIO(TEXT))], Top(), sizing, SharedBuffers(2, 37).lend
    ).tasks()
    assert [sum(map(len, task.chunks[0].text)) for task in tasks] == [600] * 10


def test_items_are_drawn_by_their_size():
    drawn = []
    games = (drawn.append(game) or game for game in ["Q0"] * 40_000 + ["Q0," * 10_000] * 9000)
    tasks = tasks_of(Items(games, str), size=None)
    while len(drawn) <= 40_000:
        next(tasks)
    assert len(drawn) < 40_100


saved_texts = st.lists(st.sampled_from([b"x", b"x" * 30, b"\r", b"\n", b"\r\n", b"\r\r\n"]))


@given(
    saved_texts.map(b"".join),
    st.integers(1, 20),
    st.integers(0, 3),
    st.sampled_from(["file", "object", "pipe"]),
)
def test_the_chunks_are_the_plain_text(tmp_path_factory, text, size, skip_lines, kind):
    (path := tmp_path_factory.getbasetemp() / "saved").write_bytes(text)
    plain = b"".join(plain_text(FileObject(io.BytesIO(text))))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "LONG_LINE", 25)
        patch.setattr(files, "SHORTEST_SEGMENT", 7)
        patch.setattr(files, "FILE_BLOCK", 5)
        patch.setattr(streams, "LONGEST_HELD", 25)
        if kind == "pipe":  # Such a source reads into the lent buffers.
            source = LocalStream(os.open(path, os.O_RDONLY), "pipe")
        else:
            source = path if kind == "file" else FileObject(io.BytesIO(text))
        tasks = list(tasks_of(source, size=size, skip_lines=skip_lines))
    found = b"".join(bytes(b.moves) for task in tasks for c in task.chunks for b in c.lines(3))
    assert found == b"".join(plain.splitlines(keepends=True)[skip_lines:])
