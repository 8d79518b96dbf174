"""An input may be a folder or a pattern, here or in a store."""

import shutil
import zipfile

import fsspec
import pytest

from tests.commands import DATA, shell, tetrisbatch
from tetrisbatch import heights
from tetrisbatch._input.remote.listing import _before_path

FILES = {"b.txt": 2, "a/z.log": 1, "c/d/e.txt": 3, "_SUCCESS": 9, ".hidden": 9, "_tmp/x.txt": 9}


@pytest.fixture(params=["here", "memory", "zip"])
def at(request, tmp_path):
    """Makes the location of a path under a folder that holds FILES."""
    memory = fsspec.filesystem("memory")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, height in FILES.items():
            (path := tmp_path / "logs" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text("I0," * height)
            archive.writestr(f"logs/{name}", path.read_text())
            memory.pipe(f"/logs/{name}", path.read_bytes())
    forms = {"here": f"{tmp_path}/logs%s", "memory": "memory://logs%s"}
    yield forms.get(request.param, f"zip://logs%s::{tmp_path}/all.zip").__mod__
    memory.rm("/logs", recursive=True)


@pytest.mark.parametrize(
    ("path", "expected"),
    [("", [1, 2, 3]), ("/", [1, 2, 3]), ("/*.txt", [2]), ("/c/**/*.txt", [3]), ("/[ac]", [1, 3])],
)
def test_files_are_read_in_order_of_their_paths(at, path, expected):
    assert list(heights(at(path))) == expected


def test_no_match_is_an_error(at):
    with pytest.raises(FileNotFoundError, match="No such file"):
        list(heights(at("/*.gz")))


def test_an_empty_folder_is_an_error(tmp_path):
    assert "has no files" in tetrisbatch("run", tmp_path).stderr


def test_a_name_as_typed_wins(tmp_path):
    (tmp_path / "[a]").write_text("Q0")
    (tmp_path / "a").write_text("I0")
    assert list(heights(tmp_path / "[a]")) == [2]


def test_links_are_followed_once(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "real" / "a").write_text("Q0")
    (tmp_path / "real" / "circle").symlink_to(".")
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs" / "link").symlink_to("../real")
    assert list(heights(tmp_path / "logs")) == [2]


@pytest.mark.parametrize("output", ["-o out", "> out"])
@pytest.mark.parametrize("source", [".", "'*'"])
def test_the_run_s_own_output_is_not_read(tmp_path, source, output):
    (tmp_path / "games").write_text("Q0")
    done = shell(f'"$0" run {source} {output} && "$0" run {source} {output}', cwd=tmp_path)
    assert (done.stderr, (tmp_path / "out").read_text()) == ("", "2\n")


@pytest.mark.parametrize(
    ("command", "sample"), [("captures", "goban/ko.sgf"), ("fillit", "fillit/three.txt")]
)
def test_the_sister_puzzles(tmp_path, command, sample):
    files = [shutil.copy(DATA / sample, tmp_path / name) for name in "ab"]
    done = tetrisbatch(command, tmp_path)
    assert done.stdout == tetrisbatch(command, *files).stdout and str(files[1]) in done.stdout


def test_s3(bucket):
    for key in "logs/", "logs/b.txt", "logs/a/c.txt", "logs/_SUCCESS", "logs2/d.txt":
        bucket.s3.put_object(Bucket="bucket", Key=key, Body=b"Q0" if key.endswith("txt") else b"")
    for url in "s3://bucket/logs", "s3://bucket/logs/**/*.txt":
        done = tetrisbatch("run", url, "--columns=file", env=bucket.env)
        assert done.stdout.split()[1:] == ["s3://bucket/logs/a/c.txt", "s3://bucket/logs/b.txt"]


def test_the_root_of_an_archive_is_a_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a.txt", "I0")
        archive.writestr("b/c.txt", "Q0")
    assert list(heights(f"zip://::{tmp_path}/all.zip")) == [1, 2]


@pytest.mark.parametrize("link", ["ftp://me:secret@host", "ftp://me:secret@host/"])
def test_a_file_at_a_server_s_root_stays_on_that_server(link):
    assert _before_path(link, "/") + "a.txt" == "ftp://me:secret@host/a.txt"
