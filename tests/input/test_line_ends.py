"""Line ends of every kind are found, and become LF."""

import mmap
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.commands import linux_only
from tetrisbatch._input.decoding import without_first_lines
from tetrisbatch._input.line_ends import count_lines, find_line_end, with_line_feeds

LINE_END = rb"\r{0,8}\n|\r"
pieces = st.sampled_from([b"x", b"x" * 61, b"\r", b"\r" * 7, b"\n", b"\r\n"])
texts = st.lists(pieces, max_size=20).map(b"".join)


def in_blocks(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


@given(texts, st.sampled_from([1, 2, 3, 64, 999]))
def test_every_line_end_becomes_one_line_feed(text, size):
    converted = b"".join(with_line_feeds(in_blocks(text, size)))
    assert converted == re.sub(LINE_END, b"\n", text)
    assert count_lines([converted]) == len(re.findall(LINE_END, text))


def test_a_line_is_ended_by_its_first_return():
    typed = [b"a\r", b"\r", b"\n", b"b\r", b"\n"]
    assert list(with_line_feeds(typed, is_live=True)) == [b"a\n", b"", b"", b"b\n", b""]


def test_a_writer_of_bare_returns_gets_its_blank_lines_at_once():
    typed = [b"a\r", b"b\r", b"\r", b"\r"]
    assert list(with_line_feeds(typed, is_live=True)) == [b"a\n", b"b\n", b"\n", b"\n"]


@given(st.sampled_from([0, 4090, 9000]), texts, st.integers(0, 200))
def test_the_search_ends_where_a_line_does(padding, text, limit):
    text = b"x" * padding + text + b"x" * padding
    limit = min(padding + limit, len(text))
    ends = [range(*end.span()) for end in re.finditer(LINE_END, text) if end.start() < limit]
    assert find_line_end(text, limit) == (ends[0] if ends else None)
    last = find_line_end(text, limit, last=True)
    assert (last and last.stop) == (ends[-1].stop if ends else None)


@given(st.text("x\n", max_size=30).map(str.encode), st.integers(0, 9), st.integers(1, 5))
def test_skipping_lines_across_blocks(text, count, size):
    kept = b"".join(without_first_lines(in_blocks(text, size), count))
    assert kept == b"".join(text.splitlines(keepends=True)[count:])


@linux_only
def test_a_mapped_page_that_has_gone_is_an_exception(tmp_path):
    (path := tmp_path / "in").write_bytes(b"x" * 100_000)
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        file.truncate(0)
        for _ in range(2):
            with pytest.raises(EOFError):
                find_line_end(mapped, 100_000)
