import gzip
import os
import random
import re
import signal
from types import SimpleNamespace

import psutil
import pytest
from hypothesis import HealthCheck, settings

from tests.plain import plain_output, plain_record
from tetrisbatch import InputError
from tetrisbatch._tools.generate import generate

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # no test may look beyond this machine

# A script's background jobs ignore Ctrl-C, and the commands that we interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def games(tmp_path_factory):
    """A small file of every kind of line, and the plain answers to it."""
    kinds = [("random", 9000), ("tower", 3000), ("short", 9000), ("played", 9000), ("lid", 900)]
    text = b"".join(b"".join(generate(kind, size, 1)) for kind, size in kinds)
    path = tmp_path_factory.mktemp("games") / "games.txt"
    path.write_bytes(text)
    return SimpleNamespace(path=path, text=text, output=plain_output(text))


@pytest.fixture
def workers():
    """Lists the processes that the test has started, less the helpers of `multiprocessing`."""

    def descendants():
        return set(psutil.Process().children(recursive=True))

    def is_helper(process):
        words = " ".join(process.cmdline()) if process.status() != psutil.STATUS_ZOMBIE else ""
        return process.ppid() == os.getpid() and re.search("resource_tracker|forkserver", words)

    before = descendants()
    return lambda: [process for process in descendants() - before if not is_helper(process)]


@pytest.fixture(scope="session")
def big(tmp_path_factory):
    """A file whose heights fill a pipe many times over, so that an unread run stands still."""
    path = tmp_path_factory.mktemp("big") / "big.txt"
    path.write_bytes(b"".join(generate("short", 40_000_000, 1)))
    return path


@pytest.fixture(scope="session")
def logs(tmp_path_factory):
    """Files of named games under a header, and the rows that `--columns` with all seven gives."""
    folder, rng = tmp_path_factory.mktemp("logs"), random.Random(1)
    forms = {"a.txt": "\n", "b, c.txt": "\r\n", "empty": "\n", "d.gz": "\n", "e.txt": "\r"}
    rows = []
    for seed, (file, line_end) in enumerate(forms.items()):
        games = b"".join([*generate("played", 3000, seed), *generate("short", 3000, seed)])
        games = games.decode().split() + ["", "Q0,Q9", "Q0;X1"] * 3
        rng.shuffle(games)
        lines = ["id,moves"]
        for number, game in enumerate([] if file == "empty" else games, 2):
            name = rng.choice([f"g{number}", "007", "Zoë", "a, b", 'say "hi"'])
            spelt = '"{}"'.format(name.replace('"', '""')) if " " in name else name
            lines.append(spelt + rng.choice(",;\t") + game if game else rng.choice(["", ",", ";;"]))
            try:
                if game:
                    rows.append([file, number, name, *plain_record(game), ""])
            except InputError as error:
                rows.append([file, number, name, "", "", "", error.cause])
        text = "".join(line + line_end for line in lines).encode()
        (folder / file).write_bytes(gzip.compress(text) if file.endswith(".gz") else text)
    options = [*forms, "--id", "--skip-lines=1", "--on-error=mark"]
    return SimpleNamespace(folder=folder, options=options, rows=rows)


@pytest.fixture
def bucket():
    """An empty s3://bucket on a local server, a client of it, and the environment that finds it."""
    import boto3
    from moto.s3.models import s3_backends
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    keys = {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy"}
    s3 = boto3.client("s3", endpoint_url=endpoint, region_name="us-east-1", **keys)
    s3.create_bucket(Bucket="bucket")
    env = {**os.environ, "AWS_ENDPOINT_URL": endpoint, **{key.upper(): keys[key] for key in keys}}
    yield SimpleNamespace(s3=s3, env=env)
    server.stop()
    s3_backends.reset()


@pytest.fixture
def replies(monkeypatch):
    """Lists the results that workers have sent back, to show that the workers did the work."""
    from tetrisbatch._workers.runners import pool

    received, results_of = [], pool.results_of

    def watched(reply, slot, call):
        received.extend(reply.results)
        return results_of(reply, slot, call)

    monkeypatch.setattr(pool, "results_of", watched)
    return received
