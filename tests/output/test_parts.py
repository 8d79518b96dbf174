"""`run --output-dir`."""

import os
import signal
import subprocess

import pytest

from tests.commands import script, tetrisbatch
from tests.output.checks import ROUTES, assert_parts
from tetrisbatch._output.heights import heights_format
from tetrisbatch._output.parts import Parts


@pytest.mark.parametrize("route", ROUTES[1:])
def test_the_parts_are_the_usual_output(logs, tmp_path, route):
    parts = assert_parts(logs, tmp_path / "new" / "out", *route)
    assert len(parts) > 1


def test_plain_heights(games, tmp_path):
    done = tetrisbatch("run", games.path, "-w2", "--chunk-size=4K", "--output-dir", tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert "".join(part.read_text() for part in sorted(tmp_path.glob("*.txt"))) == games.output


def test_no_rows_still_give_the_columns(tmp_path):
    tetrisbatch("run", "--id", "--output-dir", tmp_path)
    assert [part.read_text() for part in tmp_path.glob("part-*")] == ["id,height\n"]


def test_a_folder_that_holds_parts_is_refused(tmp_path):
    tetrisbatch("run", "--output-dir", tmp_path, stdin="Q0")
    done = tetrisbatch("run", "--output-dir", tmp_path, stdin="I0")
    assert done.returncode == 1 and "already holds parts" in done.stderr
    assert [part.read_text() for part in tmp_path.glob("part-*")] == ["2\n"]


def test_a_failed_run_claims_no_success(tmp_path):
    (path := tmp_path / "in").write_text("Q0\n" * 900 + "Q9\n" + "Q0\n" * 9000)
    done = tetrisbatch("run", path, "-w2", "--chunk-size=1K", "--output-dir", out := tmp_path / "o")
    assert done.returncode == 1 and done.stderr.startswith(f"{path}:901:1: Q9 sticks out")
    assert sorted(os.listdir(out)) == ["part-00000000.txt", "part-00000001.txt"]


def test_parts_that_are_not_where_the_client_looks(tmp_path):
    command = [script("tetrisbatch"), "run", "--output-dir", tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdin.write(b"Q0\n")
        run.stdin.flush()
        while not (parts := list(tmp_path.glob("part-*"))):
            assert run.poll() is None
        parts[0].unlink()
        assert b"one that all workers share" in run.communicate()[1]
    assert (run.returncode, os.listdir(tmp_path)) == (1, [])


def test_s3(games, bucket):
    options = ("run", games.path, "-w2", "--chunk-size=8K", "--output-dir", "s3://bucket/out/")
    assert tetrisbatch(*options, env=bucket.env).stderr == ""
    success, *keys = [each["Key"] for each in bucket.s3.list_objects(Bucket="bucket")["Contents"]]
    parts = [bucket.s3.get_object(Bucket="bucket", Key=key)["Body"].read() for key in keys]
    assert (success, b"".join(parts).decode()) == ("out/_SUCCESS", games.output)
    assert "already holds parts" in tetrisbatch(*options, env=bucket.env).stderr


def test_a_file_is_no_folder(games):
    assert "Not a directory" in tetrisbatch("run", "--output-dir", games.path).stderr


def test_only_one_run_may_write_and_ctrl_c_leaves_no_draft(big, tmp_path):
    command = [script("tetrisbatch"), "run", "-", big, "-w2", "--output-dir", tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as first:
        while not (tmp_path / "_RUNNING").exists():
            assert first.poll() is None
        second = tetrisbatch("run", "--output-dir", tmp_path, stdin="Q0")
        assert second.returncode == 1 and "another run is writing here" in second.stderr
        first.send_signal(signal.SIGINT)
        assert first.wait() == 130
    assert os.listdir(tmp_path) == []


def test_a_task_that_outlives_its_run_leaves_nothing(tmp_path):
    stopped = Parts(str(tmp_path), heights_format())
    with pytest.raises(KeyboardInterrupt), stopped.claimed():
        raise KeyboardInterrupt
    assert tetrisbatch("run", "--output-dir", tmp_path, stdin="I0").returncode == 0
    with pytest.raises(FileNotFoundError), stopped.writer.draft(0) as late:
        late.write(b"2\n")
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["", "1\n"]


def test_a_mistyped_bucket_is_not_created(bucket):
    done = tetrisbatch("run", "--output-dir", "s3://typo/out", stdin="Q0", env=bucket.env)
    assert (done.returncode, done.stderr) == (1, "s3://typo/out: No such bucket or container\n")
    assert len(bucket.s3.list_buckets()["Buckets"]) == 1
