"""A Dask cluster gives the output of the local run, or a clear error."""

import gzip
import os
import pickle
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.commands import script, tetrisbatch
from tests.output.checks import assert_parts, assert_stats, assert_table
from tests.servers import dask_cluster, http_site
from tetrisbatch import InputError, __version__, heights
from tetrisbatch._splitter import files


@pytest.fixture(scope="module")
def cluster():
    with dask_cluster() as cluster:
        yield cluster


def on(cluster, *arguments, **options):
    return tetrisbatch("run", "--scheduler", cluster.address, *arguments, **options)


@contextmanager
def workers_altered(cluster, change, undo):
    cluster.client.run(exec, change, {})
    try:
        yield
    finally:
        cluster.client.run(exec, undo, {})


def test_paths_urls_and_streams(cluster, games):
    with http_site(games.text) as site:
        sources = (games.path.name, site.url, "-")
        done = on(cluster, *sources, "--chunk-size=1K", stdin=games.text, cwd=games.path.parent)
    assert (done.returncode, done.stdout, done.stderr) == (0, games.output * 3, "")
    ran = cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert min(ran.values()) > 0


def test_errors_are_those_of_the_local_run(cluster, games, tmp_path):
    (path := tmp_path / "in").write_bytes(b"title\n" + (games.text + b"Q0,Q9\n") * 2)
    for policy in "fail", "mark":
        options = (path, "--chunk-size=4K", "--skip-lines=1", "--on-error", policy)
        local, far = tetrisbatch("run", *options), on(cluster, *options)
        assert (far.returncode, far.stdout, far.stderr) == (1, local.stdout, local.stderr)


def test_an_executor_and_a_line_that_spans_many_ranges(cluster, games, monkeypatch):
    monkeypatch.setattr(files, "LONG_LINE", 500)
    with http_site(games.text) as site:
        found = heights(site.url, executor=cluster.client.get_executor(pure=False), chunk_size=300)
        assert "".join(f"{height}\n" for height in found) == games.output


def test_a_worker_with_another_version(cluster, games):
    setting = "import tetrisbatch; tetrisbatch.__version__ = {!r}".format
    with workers_altered(cluster, setting("0.1"), setting(__version__)):
        done = on(cluster, games.path)
        with pytest.raises(OSError, match=r"worker .* has tetrisbatch 0\.1, and this client has"):
            list(heights(games.path, executor=cluster.client.get_executor(pure=False)))
    assert done.returncode == 1 and "has tetrisbatch 0.1, and this client has" in done.stderr


@pytest.mark.parametrize(
    ("upset", "message"),
    [
        (os.unlink, "a worker cannot open it: No such file or directory"),
        (lambda path: os.replace(path.with_name("other"), path), "a worker sees a different file"),
    ],
)
def test_a_worker_that_does_not_see_our_file(cluster, games, tmp_path, upset, message):
    """The client keeps the file open, and the workers find something else by its name."""
    (path := tmp_path / "in").write_bytes(games.text)
    (tmp_path / "other").write_bytes(games.text.replace(b"Q", b"L"))
    shutil.copystat(path, tmp_path / "other")
    found = heights(path, executor=cluster.client.get_executor(pure=False), chunk_size=512)
    next(found)
    upset(path)
    with pytest.raises((OSError, InputError), match=message):
        list(found)


def test_a_worker_killed_in_mid_run(cluster, big):
    command = [script("tetrisbatch"), "run", big, "--scheduler", cluster.address, "--chunk-size=1M"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        first = run.stdout.read(1_000_000)
        cluster.processes[0].kill()
        output = first + run.stdout.read()
    cluster.add_worker()
    assert (run.returncode, output.decode()) == (0, tetrisbatch("run", big).stdout)


def test_an_unreachable_scheduler(games):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        done = tetrisbatch("run", games.path, "--scheduler", address)
    assert done.returncode == 1
    assert done.stderr == f"cannot reach the scheduler at {address}: no answer\n"


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1", "127.0.0.1:87x6", "foo://127.0.0.1:1"])
def test_a_mistyped_scheduler(address):
    done = tetrisbatch("run", "--scheduler", address)
    assert done.returncode == 1 and done.stderr.endswith("such as tcp://host:8786\n")


def test_tls_without_keys():
    done = tetrisbatch("run", "--scheduler", "tls://127.0.0.1:1")
    assert done.returncode == 1 and "TLS" in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize("chunk_size", ["700", "1G"])
def test_tables_parts_and_totals(cluster, logs, tmp_path, chunk_size):
    route = ("--scheduler", cluster.address, "--chunk-size", chunk_size)
    assert_table(logs, *route)
    assert_stats(logs, *route)
    assert_parts(logs, tmp_path, *route)


def test_an_archive_goes_whole(games, tmp_path):
    (path := tmp_path / "in").write_bytes(gzip.compress(games.text))
    sent = []

    class Watched(ThreadPoolExecutor):
        def submit(self, *call):
            sent.append(len(pickle.dumps(call)))
            return super().submit(*call)

    with Watched(2) as executor:
        assert len(list(heights(path, executor=executor))) == games.output.count("\n")
    assert len(sent) == 1 and sent[0] < 2000


def test_a_worker_that_sees_a_copy(cluster, games, tmp_path):
    (path := tmp_path / "in").write_bytes(games.text)
    found = heights(path, executor=cluster.client.get_executor(pure=False), chunk_size=512)
    first = next(found)
    os.replace(shutil.copy(path, tmp_path / "copy"), path)
    assert "".join(f"{height}\n" for height in (first, *found)) == games.output


def test_a_run_waits_for_workers_and_says_so(games):
    with dask_cluster(workers=0) as empty:
        command = [script("tetrisbatch"), "run", games.path, "--scheduler", empty.address]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as run:
            note = run.stderr.readline()
            empty.add_worker()
            assert run.communicate() == (games.output, "") and run.returncode == 0
    assert note == f"still waiting for the workers of the scheduler at {empty.address}\n"
