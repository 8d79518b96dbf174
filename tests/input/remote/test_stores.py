"""URLs of fsspec's schemes."""

import gzip
import io
import os
import pickle
import tarfile
import zipfile

import fsspec
import pytest

from tests.commands import tetrisbatch
from tests.servers import http_site, mute_site
from tests.stores import ftp_like_store, s3_in_this_process
from tetrisbatch import InputError, heights
from tetrisbatch._input.locations import open_location
from tetrisbatch._input.remote import files, s3
from tetrisbatch._input.sources import File, is_url


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(files, "BACKOFF_SECONDS", 0)
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)


def zipped(text, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", method) as archive:
        archive.writestr("games.txt", text)
    return saved.getvalue()


def tarred(text, mode="w"):
    member = tarfile.TarInfo("games.txt")
    member.size = len(text)
    with tarfile.open(fileobj=(saved := io.BytesIO()), mode=mode) as archive:
        archive.addfile(member, io.BytesIO(text))
    return saved.getvalue()


def content_of(url):
    with open_location(url) as source:
        return b"".join(source.blocks())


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
def test_a_file_that_changes_is_an_error(after):
    fsspec.filesystem("memory").pipe("/changing", b"Q0\nQ0\n")
    with open_location("memory://changing") as file:
        fsspec.filesystem("memory").pipe("/changing", after)
        with pytest.raises(InputError, match="changed while"):
            list(file.blocks())


@pytest.mark.parametrize(
    ("key", "form"),
    [
        *[(key, "{}") for key in ("games", "a::b", "a#b")],
        ("games", "simplecache::{}"),
        ("games", "zip://games.txt::{}"),
    ],
)
def test_a_version_is_read_as_named(bucket, key, form):
    save = zipped if "zip" in form else bytes
    bucket.s3.put_bucket_versioning(Bucket="bucket", VersioningConfiguration={"Status": "Enabled"})
    first = bucket.s3.put_object(Bucket="bucket", Key=key, Body=save(b"Q0\n"))["VersionId"]
    bucket.s3.put_object(Bucket="bucket", Key=key, Body=save(b"I0\n"))
    url = form.format(f"s3://bucket/{key}")
    with s3_in_this_process(bucket.env["AWS_ENDPOINT_URL"]):
        assert content_of(f"{url}?versionId={first}") == b"Q0\n"
        assert content_of(url) == b"I0\n"
        with pytest.raises(FileNotFoundError):
            content_of(f"{url}?versionId=nonsense")
        with pytest.raises(OSError, match="the version is empty"):
            content_of(f"{url}?versionId=")


def test_workers_read_the_named_version(games, bucket):
    bucket.s3.put_bucket_versioning(Bucket="bucket", VersioningConfiguration={"Status": "Enabled"})
    first = bucket.s3.put_object(Bucket="bucket", Key="g", Body=games.text)["VersionId"]
    bucket.s3.put_object(Bucket="bucket", Key="g", Body=games.text.replace(b"Q", b"T"))
    url = f"s3://bucket/g?versionId={first}"
    done = tetrisbatch("run", url, "-w2", "--chunk-size=4K", env=bucket.env)
    assert (done.stdout, done.stderr) == (games.output, "")


@pytest.mark.parametrize("hangs_up", [True, False])
@pytest.mark.parametrize("url", ["s3://bucket/g", "zip://g::s3://bucket/g"])
def test_an_endpoint_that_never_answers_gets_one_layer_of_tries(monkeypatch, url, hangs_up):
    monkeypatch.setattr(s3, "SILENT_SECONDS", 0.2)
    with mute_site(hangs_up) as site, s3_in_this_process(f"http://{site.address}"):
        with pytest.raises(OSError, match="endpoint URL"):
            content_of(url)
        # aiohttp sends a request once more by itself if the connection is dropped.
        assert 4 <= len(site.requests) <= (8 if hangs_up else 4)


@pytest.mark.parametrize("url", ["s3://bucket/g", "tar://games.txt::s3://bucket/g"])
def test_an_endpoint_that_dies_after_the_opening(url):
    def alter(request, _):
        if request.command == "GET":
            raise ConnectionError

    with http_site(b"Q0\n", alter=alter) as site, s3_in_this_process(f"http://{site.address}"):
        with pytest.raises(OSError, match="endpoint URL"):
            content_of(url)
        assert 4 <= [asked.method for asked in site.requests].count("GET") <= 8


@pytest.mark.parametrize("error", ["drop", "short"])
def test_a_reply_from_s3_that_breaks_off_gets_four_tries(games, error):
    with http_site(games.text) as site, s3_in_this_process(f"http://{site.address}"):
        site.faults = [error] * 3
        assert content_of("s3://bucket/g") == games.text
        site.faults = [error] * 5
        with pytest.raises(OSError, match="gave up after 4 tries"):
            content_of("s3://bucket/g")
        assert site.faults == [error]


def test_a_chain_goes_on_after_a_break(games):
    text = games.text * 400
    with http_site(tarred(text)) as site, s3_in_this_process(f"http://{site.address}"):
        with open_location("tar://games.txt::s3://bucket/g") as source:
            blocks = source.blocks()
            first = next(blocks)
            site.faults = ["drop", "drop"]
            assert first + b"".join(blocks) == text
        assert not site.faults


@pytest.mark.parametrize(
    ("scheme", "name", "save"),
    [
        ("zip", "all.zip", zipped),
        ("tar", "all.tar", tarred),
        ("tar", "all.tar.gz", lambda text: tarred(text, "w:gz")),
    ],
)
def test_an_archive_is_one_stream(games, tmp_path, scheme, name, save):
    (tmp_path / name).write_bytes(save(games.text))
    url = f"{scheme}://games.txt::{tmp_path / name}"
    with open_location(url) as source:
        assert not isinstance(source, File)
    done = tetrisbatch("run", url, "-w2", "--chunk-size=4K")
    assert (done.stdout, done.stderr) == (games.output, "")
    with pytest.raises(FileNotFoundError):
        open_location(url.replace("games.txt", "missing.txt"))


def test_a_local_archive_is_not_taken_for_a_web_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile("httpd.zip", "w") as archive:
        archive.writestr("logs/games.txt", "Q0")
    assert list(heights("zip://logs::httpd.zip")) == [2]


def test_an_archive_that_changes_is_an_error(tmp_path):
    (path := tmp_path / "all.tar").write_bytes(tarred(b"Q0\n"))
    os.utime(path, (0, 1))
    with open_location(f"tar://games.txt::{path}") as source:
        path.write_bytes(tarred(b"I0\n"))
        with pytest.raises(InputError, match="changed while"):
            list(source.blocks())


def test_a_damaged_archive_is_an_error(tmp_path):
    (path := tmp_path / "all.zip").write_bytes(
        zipped(b"Q0\n", zipfile.ZIP_STORED).replace(b"Q0\n", b"I0\n")
    )
    with pytest.raises(OSError, match="Bad CRC"):
        content_of(f"zip://games.txt::{path}")


@pytest.mark.parametrize("etag", ['"1"', 'W/"1"'])
def test_an_archive_on_the_web_is_read_by_ranges_only_with_a_strong_validator(games, etag):
    with http_site(tarred(games.text), alter=lambda _, r: r.headers.update(ETag=etag)) as site:
        assert content_of(f"tar://games.txt::{site.url}") == games.text
    assert (site.ranges_served == [(0, 1)]) == etag.startswith("W/")


@pytest.mark.parametrize("cache", ["simplecache", "filecache"])
def test_a_cache_is_not_kept_for_the_next_run(cache):
    for text in b"Q0\n", b"I0\n":
        fsspec.filesystem("memory").pipe("/cached", text)
        assert content_of(f"{cache}::memory://cached") == text


def test_what_is_a_url():
    assert all(map(is_url, ["s3://b/k", "simplecache::s3://b/k", "a::b::zip://g::all.zip"]))
    assert not any(map(is_url, ["a::b", "./a::s3://b", "a.txt::s3://b", "::s3://b", "://b"]))


def test_a_login_is_decoded_and_never_shown(tmp_path):
    with ftp_like_store(tmp_path, password="é/€ secret") as root:
        (tmp_path / "games").write_bytes(b"Q0\n")
        copy = pickle.loads(pickle.dumps(open_location(f"{root}/games")))
        assert b"".join(copy.blocks()) == b"Q0\n"
        with pytest.raises(OSError, match="wrong password") as refusal:
            content_of(f"zip://g::{root.replace('secret', 'secreter')}/games")
    assert "secret" not in str(refusal.value)


def test_an_unknown_scheme():
    with pytest.raises(OSError, match="Protocol not known: odd"):
        open_location("odd://games")
