"""A folder at a URL, on S3 and on a store that has real folders and a login."""

import gc
import pickle
import random
from array import array

import pytest

from tests.servers import mute_site
from tests.stores import ftp_like_store, s3_in_this_process
from tetrisbatch._output import store_folder
from tetrisbatch._output.store_folder import StoreFolder

LARGE = random.Random(1).randbytes(11 << 20)  # S3 takes it in three pieces.


@pytest.fixture
def s3(bucket):
    with s3_in_this_process(bucket.env["AWS_ENDPOINT_URL"]):
        yield bucket.s3


class Store:
    """A new folder, and a view of it that does not go through the code under test."""

    def __init__(self, url, files):
        self.folder = pickle.loads(pickle.dumps(StoreFolder(url)))
        self.folder.create()
        self.files = files


@pytest.fixture(params=["s3", "ftp"])
def store(request, tmp_path):
    if request.param == "s3":
        s3 = request.getfixturevalue("s3")

        def objects():
            assert "Uploads" not in s3.list_multipart_uploads(Bucket="bucket")
            keys = [item["Key"] for item in s3.list_objects(Bucket="bucket").get("Contents", [])]
            return {key: s3.get_object(Bucket="bucket", Key=key)["Body"].read() for key in keys}

        yield Store("s3://bucket/a[1]/out/", objects)
    else:

        def files():
            paths = [path for path in tmp_path.rglob("*") if path.is_file()]
            return {str(path.relative_to(tmp_path)): path.read_bytes() for path in paths}

        with ftp_like_store(tmp_path, password="secret") as root:
            yield Store(f"{root}/a[1]/out/", files)
        assert [path.name for path in tmp_path.iterdir()] == ["a[1]"]


@pytest.mark.parametrize(
    "buffer", [b"", b"1\n", array("q", [1, 2]), LARGE], ids=["empty", "small", "array", "large"]
)
def test_a_file_is_written_renamed_and_removed(store, buffer):
    folder = store.folder
    assert folder.names() == set()
    with folder.writing("draft") as file:
        file.write(buffer)
    folder.rename("draft", "part")
    assert (folder.names(), store.files()) == ({"part"}, {"a[1]/out/part": bytes(buffer)})
    folder.remove("part")
    folder.remove("part")
    assert (folder.names(), store.files()) == (set(), {})
    with pytest.raises(FileNotFoundError):
        folder.rename("draft", "part")


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("size", [0, 9, len(LARGE)])
@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt])
def test_a_block_that_raises_leaves_nothing(store, size, error):
    with pytest.raises(error), store.folder.writing("draft") as file:
        file.write(LARGE[:size])
        raise error
    del file
    gc.collect()
    assert store.files() == {}


def test_a_large_buffer_is_sent_in_pieces(s3):
    with StoreFolder("s3://bucket/out").writing("part") as file:
        file.write(LARGE)
    assert s3.head_object(Bucket="bucket", Key="out/part")["ETag"].endswith('-3"')


def test_a_name_is_claimed_once(store):
    assert [store.folder.claim("mine") for _ in range(2)] == [True, False]
    assert store.files() == {"a[1]/out/mine": b""}


def test_a_run_that_comes_between_the_look_and_the_claim_wins(store, monkeypatch):
    def look_then_let_the_other_run(*_):
        monkeypatch.setattr(store_folder, "_exists", exists)
        with store.folder.writing("mine") as file:
            file.write(b"theirs")
        return False

    exists = store_folder._exists
    monkeypatch.setattr(store_folder, "_exists", look_then_let_the_other_run)
    assert not store.folder.claim("mine")
    assert store.files() == {"a[1]/out/mine": b"theirs"}


@pytest.mark.parametrize("url", ["s3://typo/out", "s3://typo"])
def test_a_bucket_is_never_created(s3, url):
    with pytest.raises(FileNotFoundError, match="No such bucket"):
        StoreFolder(url).create()
    assert [bucket["Name"] for bucket in s3.list_buckets()["Buckets"]] == ["bucket"]


def test_a_file_is_not_a_folder(tmp_path, monkeypatch):
    (tmp_path / "out").touch()
    with ftp_like_store(tmp_path, password="secret") as root:
        monkeypatch.setattr("os.makedirs", lambda *_, **__: None)  # SFTP's is as quiet.
        with pytest.raises(NotADirectoryError):
            StoreFolder(f"{root}/out").create()


def test_a_whole_bucket_is_a_folder(s3):
    folder = StoreFolder("s3://bucket")
    folder.create()
    assert folder.claim("mine") and folder.names() == {"mine"}


def test_a_dead_endpoint_is_not_taken_for_a_missing_bucket(monkeypatch):
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)
    with mute_site(hangs_up=True) as site, s3_in_this_process(f"http://{site.address}"):
        with pytest.raises(OSError, match="Connection was closed"):
            StoreFolder("s3://bucket/out").create()
        assert len(site.requests) <= 8


def test_an_error_holds_no_secret(tmp_path):
    with ftp_like_store(tmp_path, password="other"), pytest.raises(OSError) as refusal:
        StoreFolder("ftp://me:secret@127.0.0.1/out").create()
    assert refusal.value.strerror == "wrong password ***"
    assert refusal.value.filename == "ftp://***@127.0.0.1/out"


@pytest.mark.parametrize(
    "url", ["http://127.0.0.1/out", "simplecache::s3://bucket/out", "s3://bucket/out?versionId=1"]
)
def test_what_cannot_be_a_folder(url):
    with pytest.raises(OSError, match="a folder"):
        StoreFolder(url)
