"""Output appears whole or not at all, and never in place of an input."""

import errno
import os

import pytest

from tests.commands import DATA, shell, tetrisbatch
from tetrisbatch._output.files import OutputFile


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_the_output_is_never_an_input(tmp_path, link):
    (path := tmp_path / "in").write_text("Q0\n")
    link(path, other := tmp_path / "other")
    with path.open() as file:
        runs = [tetrisbatch("run", source, "-o", other, stdin=file) for source in (path, "-")]
    for done in runs:
        assert (done.returncode, done.stderr) == (
            1,
            f"{other}: the output would replace an input\n",
        )
    assert path.read_text() == "Q0\n"


@pytest.mark.parametrize("has_tmpfile", [True, False])
def test_an_output_appears_whole_or_not_at_all(tmp_path, monkeypatch, has_tmpfile):
    if not has_tmpfile:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    (path := tmp_path / "out").write_text("earlier")
    path.chmod(0o600)
    (link := tmp_path / "link").symlink_to(path)
    with pytest.raises(KeyboardInterrupt), OutputFile(str(link)) as output:
        output.write(b"half")
        raise KeyboardInterrupt
    assert path.read_text() == "earlier"
    with OutputFile(str(link)) as output:
        output.write(b"whole")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("whole", 0o600)
    assert link.is_symlink() and sorted(os.listdir(tmp_path)) == ["link", "out"]


def test_an_input_named_by_a_file_url_is_not_replaced(tmp_path):
    (path := tmp_path / "in").write_text("Q0\n")
    assert "would replace an input" in tetrisbatch("run", f"file://{path}", "-o", path).stderr


def test_output_to_standard_error_keeps_the_log(tmp_path):
    shell('echo old > log; echo Q0 | "$0" run -o /dev/stderr 2>> log', cwd=tmp_path)
    assert (tmp_path / "log").read_text() == "old\n2\n"


def test_output_to_a_device(games):
    assert tetrisbatch("run", games.path, "-o", "/dev/null").returncode == 0
    assert tetrisbatch("run", games.path, "-o", "/dev/stdout").stdout == games.output


@pytest.mark.parametrize(
    ("command", "sample"),
    [
        ("run in", "input.txt"),
        ("run < in", "input.txt"),
        ("run in -o /dev/stdout", "input.txt"),
        ("stats in", "input.txt"),
        ("show in --line 1", "input.txt"),
        ("captures in", "goban/ko.sgf"),
        ("goban in", "goban/taken.txt"),
        ("fillit in", "fillit/three.txt"),
    ],
)
def test_output_is_not_appended_to_an_input(tmp_path, command, sample):
    (tmp_path / "in").write_bytes(text := (DATA / sample).read_bytes())
    done = shell(f'"$0" {command} >> in', cwd=tmp_path)
    assert done.returncode == 1 and "output" in done.stderr and done.stderr.count("\n") == 1
    assert (tmp_path / "in").read_bytes() == text


def test_an_earlier_run_s_output_is_not_read(tmp_path):
    (tmp_path / "a.csv").write_text("Q0\n")
    done = shell('"$0" run *.csv > z.csv && "$0" run *.csv > z.csv', cwd=tmp_path)
    assert done.stderr == "z.csv: this input is also where the output is redirected to\n"


@pytest.mark.parametrize("has_tmpfile", [True, False])
def test_a_disk_that_is_full_only_at_the_close(tmp_path, monkeypatch, has_tmpfile):
    def close(descriptor, close=os.close):
        close(descriptor)
        raise OSError(errno.EDQUOT, "Disk quota exceeded")

    if not has_tmpfile:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    (path := tmp_path / "keep").write_text("earlier")
    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"quota.*keep"):
        patch.setattr(os, "close", close)
        with OutputFile(str(path)) as output:
            output.write(b"new")
    assert (os.listdir(tmp_path), path.read_text()) == (["keep"], "earlier")


def test_a_file_that_is_mounted_by_itself_gets_the_results(tmp_path, monkeypatch):
    def replace(*_):
        raise OSError(errno.EBUSY, "Device or resource busy")

    monkeypatch.setattr(os, "replace", replace)
    (path := tmp_path / "mounted").write_text("earlier")
    with OutputFile(str(path)) as output:
        output.write(b"new")
    assert (os.listdir(tmp_path), path.read_text()) == (["mounted"], "new")
