"""Files as people save them give the heights of the clean file."""

import gzip

import pytest

from tests.commands import execute, script, tetrisbatch
from tests.input.compressions import COMPRESSIONS
from tetrisbatch import heights
from tetrisbatch._input.decoding import decode

FORMS = {
    "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
    "CRLF, converted twice": lambda text: text.replace(b"\n", b"\r\r\n"),
    "CR": lambda text: text.replace(b"\n", b"\r"),
    "no final newline": lambda text: text[:-1],
    "UTF-8 mark": lambda text: b"\xef\xbb\xbf" + text,
    "PowerShell": lambda text: text.decode().replace("\n", "\r\n").encode("utf-16"),
    "UTF-16BE": lambda text: ("\ufeff" + text.decode()).encode("utf-16-be"),
    "UTF-16 without a mark": lambda text: text.decode().encode("utf-16-le"),
    "UTF-32": lambda text: text.decode().encode("utf-32"),
    "Ctrl-Z": lambda text: text + b"\x1a",
    "Ctrl-Z on the last line": lambda text: text[:-1] + b"\x1a",
    "lower case": bytes.lower,
    "spaces": lambda text: text.replace(b",", b" , ").replace(b"\n", b" \n"),
    "tabs": lambda text: text.replace(b",", b"\t"),
    "no-break spaces": lambda text: text.replace(b",", "\u00a0".encode()),
    "Windows-1252": lambda text: text.replace(b",", b";\xa0"),
    "padded": lambda text: text.replace(b"\n", b",,,\n"),
    "quoted": lambda text: b'"' + text.replace(b",", b'","').replace(b"\n", b'"\n"')[:-1],
    "gzipped UTF-16": lambda text: gzip.compress(text.decode().encode("utf-16")),
    **{
        f"{suffix} in two members": lambda text, m=m: m.compress(text[:99]) + m.compress(text[99:])
        for suffix, m in COMPRESSIONS.items()
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_saved_forms(games, tmp_path, form):
    saved = FORMS[form](games.text)
    (path := tmp_path / "saved").write_bytes(saved)
    assert execute(script("tetris"), stdin=saved).stdout == games.output
    for workers, chunk_size in (1, None), (1, 7), (2, 301):
        found = heights(path, workers=workers, chunk_size=chunk_size)
        assert "".join(f"{height}\n" for height in found) == games.output


@pytest.mark.parametrize("form", FORMS)
def test_a_stream_may_arrive_a_byte_at_a_time(form):
    saved = FORMS[form](b"Q0,T1\n\nI0,I4,Q8\n" * 9)
    trickle = [block for byte in saved for block in (bytes([byte]), b"")]
    assert b"".join(decode(trickle, "")) == b"".join(decode([saved], ""))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("", [], ""),
        ("\ufeff", [], ""),
        ("\x1a", [], ""),
        ("\n", [], "0\n"),
        ("Q0\n\n, ,\nI0", [], "2\n0\n0\n1\n"),
        ("Q0\n\n, ,\nI0", ["--skip-blank"], "2\n1\n"),
        ("My games\r\nmoves\rQ0", ["--skip-lines=2"], "2\n"),
        ("My games\n", ["--skip-lines=9"], ""),
    ],
)
def test_blank_and_skipped_lines(tmp_path, text, options, expected):
    (path := tmp_path / "in").write_bytes(text.encode())
    done = tetrisbatch("run", path, "-", *options, stdin=text)
    assert (done.returncode, done.stdout) == (0, expected * 2)
