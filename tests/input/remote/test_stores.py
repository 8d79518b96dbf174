"""URLs of fsspec's schemes."""

import gzip
import zipfile

import fsspec
import pytest

from tests.commands import tetrisbatch
from tetrisbatch import InputError, heights
from tetrisbatch._input.locations import open_location
from tetrisbatch._input.remote import files


def test_s3(games, bucket):
    bucket.s3.put_object(Bucket="bucket", Key="a::b", Body=games.text)
    bucket.s3.put_object(Bucket="bucket", Key="packed", Body=gzip.compress(games.text))
    urls = [f"s3://bucket/{key}" for key in ("a::b", "packed", "missing")]
    done = tetrisbatch("run", *urls, "-w2", "--chunk-size=4K", env=bucket.env)
    assert (done.stdout, done.stderr) == (games.output * 2, "s3://bucket/missing: No such file\n")


@pytest.mark.parametrize(("text", "expected"), [(b"", []), (b"Q0\nI0", [2, 1])])
def test_memory(text, expected):
    fsspec.filesystem("memory").pipe("/games", text)
    assert list(heights("memory://games")) == expected


@pytest.mark.parametrize("after", [b"I0\nI0\n", b"I0\n"])
def test_a_file_that_changes_is_an_error(monkeypatch, after):
    monkeypatch.setattr(files, "BACKOFF_SECONDS", 0)
    fsspec.filesystem("memory").pipe("/changing", b"Q0\nQ0\n")
    with open_location("memory://changing") as file:
        fsspec.filesystem("memory").pipe("/changing", after)
        with pytest.raises(InputError, match="changed while"):
            list(file.blocks())


def test_a_chain_is_read_by_workers(games, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("games.txt", games.text)
    done = tetrisbatch("run", f"zip://games.txt::{path}", "-w2", "--chunk-size=4K")
    assert (done.stdout, done.stderr) == (games.output, "")


def test_an_unknown_scheme():
    with pytest.raises(OSError, match="Protocol not known: odd"):
        open_location("odd://games")
