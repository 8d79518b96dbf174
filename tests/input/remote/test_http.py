"""URLs give the heights of one version of the file, or a clear error."""

import gc
import gzip
import os
import pickle
import ssl
import subprocess
import sys
import time
from base64 import b64encode
from email.utils import formatdate
from urllib.parse import urlsplit

import pytest

from tests.commands import execute, tetrisbatch
from tests.servers import http_site, mute_site
from tetrisbatch import InputError, heights
from tetrisbatch._errors import without_secrets
from tetrisbatch._input.locations import open_location
from tetrisbatch._input.remote import connections, files

LOGIN = "Basic " + b64encode(b"me:p@ss").decode()

OLD, NOW = "Mon, 01 Jan 2024 00:00:00 GMT", "Mon, 01 Jan 2024 00:00:01 GMT"
STRONG = [{"ETag": '"1"'}, {"Last-Modified": OLD}, {"ETag": 'W/"1"', "Last-Modified": OLD}]
WEAK = [
    {},
    {"ETag": 'W/"1"'},
    {"Last-Modified": NOW},
    {"ETag": 'W/"1"', "Last-Modified": NOW},
    {"Last-Modified": "yesterday"},
    {"Last-Modified": OLD, "Date": ""},
]


@pytest.fixture(autouse=True)
def quick_and_direct(monkeypatch):
    monkeypatch.setattr(files, "BACKOFF_SECONDS", 0)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def answer(status, headers=(), when=lambda request: True):
    """An `alter` that replies with no file."""

    def alter(request, reply):
        if when(request):
            reply.status, reply.body = status, b""
            reply.headers = {"Content-Length": 0, **dict(headers)}

    return alter


def validated_by(headers):
    """An `alter` that sends these in place of the ETag, at the time NOW."""

    def alter(_, reply):
        del reply.headers["ETag"]
        reply.headers |= {"Date": NOW} | headers

    return alter


def output_of(url, **options):
    return "".join(f"{height}\n" for height in heights(url, **options))


def test_workers_read_their_own_ranges(games):
    with http_site(games.text) as site:
        done = tetrisbatch("run", site.url, "-w2", "--chunk-size=1K")
    assert (done.stdout, done.stderr) == (games.output, "")
    assert max(end - start for start, end in site.ranges_served) < len(games.text) // 4


def test_a_file_is_sent_to_a_worker_without_its_connection(games):
    ports = []

    def alter(request, _):
        ports.append(request.client_address[1])

    with http_site(games.text, alter=alter) as site, open_location(site.url) as file:
        copy = pickle.loads(pickle.dumps(file))
        assert b"".join(copy.read(5, 900, 100)) == games.text[5:900]
        assert copy.fingerprint() == file.fingerprint()
        program = "import os, sys; from tetrisbatch._input.locations import open_location as o;"
        program += "f = o(sys.argv[1]); f.check_unchanged(); f.check_unchanged();"
        program += "os.fork() and os.wait(); f.check_unchanged()"
        assert execute(sys.executable, "-c", program, site.url).stderr == ""
    first, again, child, parent = ports[-4:]
    assert first == again == parent != child


@pytest.mark.parametrize("save", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("ranges", "faults"), [(True, ["drop", "short", "drop"]), (False, ["drop"] * 3)]
)
def test_a_few_faults_are_retried(games, save, ranges, faults):
    with http_site(save(games.text), ranges, faults) as site:
        assert output_of(site.url) == games.output
        assert not site.faults


@pytest.mark.parametrize("ranges", [True, False])
@pytest.mark.parametrize("headers", [*STRONG, *WEAK])
def test_a_stream_goes_on_from_where_it_broke(games, ranges, headers):
    with http_site(games.text * 200, ranges, ["drop", "drop"], validated_by(headers)) as site:
        with open_location(site.url) as source:
            assert b"".join(source.blocks()) == site.body
        assert not site.faults
    later_ranges = [asked.headers["Range"] for asked in site.requests[1:]]
    assert any(later_ranges) == (headers in STRONG)


@pytest.mark.parametrize("headers", [*STRONG, *WEAK])
def test_only_a_strong_validator_lets_ranges_be_joined(games, headers):
    with http_site(games.text, alter=validated_by(headers)) as site:
        assert output_of(site.url, chunk_size=4000) == games.output
    if headers in STRONG:
        assert len(site.ranges_served) > 5
    else:
        assert (site.ranges_served, len(site.requests)) == ([(0, 1)], 2)


@pytest.mark.parametrize("headers", WEAK)
def test_versions_that_look_alike_are_not_mixed(headers):
    def alter(request, reply):
        validated_by(headers)(request, reply)
        site.body = site.body.translate(bytes.maketrans(b"QI", b"IQ"))

    with http_site(b"Q0\n" * 9000, alter=alter) as site:
        assert set(heights(site.url, chunk_size=4000)) in ({1}, {2})


def test_mirrors_may_differ_in_their_dates(games):
    def alter(_, reply):
        reply.headers["Last-Modified"] = formatdate(len(site.requests), usegmt=True)

    with http_site(games.text, alter=alter) as site:
        assert output_of(site.url, chunk_size=4000) == games.output


@pytest.mark.parametrize(("ranges", "fault"), [(True, "drop"), (True, "short"), (False, "drop")])
def test_a_lasting_fault_is_not_taken_for_the_end(games, ranges, fault):
    refusal = pytest.raises(OSError, match="gave up after 4 tries")
    with http_site(games.text, ranges, [fault] * 99) as site, refusal:
        output_of(site.url)


def test_cut_chunks_are_not_taken_for_the_end():
    def alter(_, reply):
        reply.headers, reply.body = {"Transfer-Encoding": "chunked"}, b"3\r\nQ0\n\r\n" + end

    with http_site(b"", ranges=False, alter=alter) as site:
        end = b"0\r\n\r\n"
        assert output_of(site.url) == "2\n"
        end = b""
        with pytest.raises(OSError, match="gave up"):
            output_of(site.url)


def test_a_silent_server(monkeypatch):
    monkeypatch.setattr(connections, "SILENT_SECONDS", 0.02)
    refusal = pytest.raises(OSError, match="gave up after 4 tries: timed out")
    with http_site(b"Q0", alter=lambda *_: time.sleep(1)) as site, refusal:
        output_of(site.url)


@pytest.mark.parametrize("ranges", [True, False])
@pytest.mark.parametrize("sign", ["ETag", "Last-Modified", "date beside a weak ETag", "size"])
def test_a_file_that_changes_is_an_error(games, ranges, sign):
    def alter(_, reply):
        date = OLD if site.body == games.text else NOW
        if sign == "Last-Modified":
            validated_by({"Last-Modified": date})(_, reply)
        elif sign == "date beside a weak ETag":
            validated_by({"ETag": 'W/"1"', "Last-Modified": date})(_, reply)
        elif sign == "size":
            validated_by({"ETag": '"1"'})(_, reply)
        if len(reply.body) > 300:
            site.body = site.body[:-3] if sign == "size" else site.body.replace(b"Q", b"q")

    refusal = pytest.raises(InputError, match="changed while it was being read")
    with http_site(games.text, ranges, [] if ranges else ["drop"], alter) as site, refusal:
        output_of(site.url)


@pytest.mark.parametrize("headers", WEAK)
def test_a_stream_with_no_strong_validator_must_repeat_itself(games, headers):
    def alter(_, reply):
        validated_by(headers)(_, reply)
        site.body = site.body.replace(b"Q", b"q")

    refusal = pytest.raises(InputError, match="changed while it was being read")
    with http_site(games.text * 200, False, ["drop"], alter) as site, refusal:
        output_of(site.url)


def test_a_range_is_placed_by_its_own_reply(games):
    def capped(request):
        first, last = map(int, request.headers["Range"][6:].split("-"))
        return max(0, first - 7), min(last, first + 999)

    def misplaced(request):
        first, last = capped(request)
        return first + 9 * (last - first > 900), last

    def alter(request, reply):
        first, last = place(request)
        reply.body = games.text[first : last + 1]
        reply.headers["Content-Range"] = f"bytes {first}-{last}/{len(games.text)}"
        reply.headers["Content-Length"] = len(reply.body)

    with http_site(games.text, alter=alter) as site:
        place = capped
        assert output_of(site.url) == games.output
        place = misplaced
        with pytest.raises(OSError, match="lacks byte"):
            output_of(site.url)


def test_an_unmarked_range_is_not_taken_for_the_file():
    def alter(_, reply):
        reply.status = 200
        reply.headers.pop("Content-Range", None)

    with http_site(b"\nQ0", alter=alter) as site:
        assert output_of(site.url) == "0\n2\n"


@pytest.mark.parametrize("status", [416, 501])
@pytest.mark.parametrize("served", [0, 2])
def test_a_server_that_refuses_ranges(games, status, served):
    alter = answer(status, when=lambda r: "Range" in r.headers and len(site.requests) > served)
    with http_site(games.text, alter=alter) as site:
        assert output_of(site.url, chunk_size=9000) == games.output


@pytest.mark.parametrize("status", [202, 204, 300, 301, 304, 400])
def test_a_reply_without_the_file_is_an_error(status):
    with http_site(b"Q0", alter=answer(status)) as site:
        with pytest.raises(OSError, match=f"HTTP status {status} .* in place of the file"):
            output_of(site.url)
        assert len(site.requests) == 1


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_waited_for_within_a_limit(monkeypatch, status):
    monkeypatch.setattr("urllib3.util.retry.time.sleep", (waits := []).append)
    with http_site(b"Q0", alter=answer(status, {"Retry-After": 3}, lambda _: not waits)) as site:
        assert output_of(site.url) == "2\n"
        site.alter = answer(status, {"Retry-After": 61})
        with pytest.raises(OSError, match="the limit of 60 seconds"):
            output_of(site.url)
    assert waits == [3]


@pytest.mark.parametrize("ranges", [True, False])
def test_content_encoding(games, ranges):
    def alter(_, reply):
        reply.headers["Content-Encoding"] = encoding

    with http_site(gzip.compress(games.text), ranges, alter=alter) as site:
        encoding = "gzip"
        assert output_of(site.url) == games.output
        assert site.requests[0].headers["Accept-Encoding"] == "identity"
        encoding = "br"
        with pytest.raises(OSError, match="Content-Encoding br is not read"):
            output_of(site.url)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        *[(same, same) for same in ("/a%2Fb%40%7E%2f?s=%2b%7e+/../", "/a::b", "/%20%?a[0]=|")],
        ("/a b/\xe9#part", "/a%20b/%C3%A9"),
        ("?a", "/?a"),
    ],
)
def test_a_url_is_sent_as_typed(typed, sent):
    with http_site(b"Q0") as site:
        assert output_of(f"http://{site.address}{typed}") == "2\n"
    assert {request.path for request in site.requests} == {sent}


def test_redirects_keep_the_spelling_and_the_password_at_home():
    with http_site(b"Q0") as far, http_site(b"") as home:
        onward = {"/games": "moved", "/moved": f"{far.url}?s=%7e", "/loop": "/loop"}
        home.alter = lambda asked, reply: answer(302, {"Location": onward[asked.path]})(0, reply)
        assert output_of(f"http://me:p%40ss@{home.address}/games") == "2\n"
        assert {request.headers["Authorization"] for request in home.requests} == {LOGIN}
        seen = {(request.path, request.headers["Authorization"]) for request in far.requests}
        assert seen == {("/games?s=%7e", None)}
        with pytest.raises(OSError, match="more redirects than the limit of 10"):
            output_of(f"http://{home.address}/loop")


def test_a_proxy(monkeypatch):
    with http_site(b"Q0") as site, http_site(b"I0") as proxy:
        monkeypatch.setenv("http_proxy", f"http://me:p%40ss@{proxy.address}")
        assert output_of(site.url + "%2f") == "1\n"
        seen = {(asked.path, asked.headers["Proxy-Authorization"]) for asked in proxy.requests}
        assert seen == {(site.url + "%2f", LOGIN)}
        monkeypatch.setenv("no_proxy", urlsplit(site.url).hostname)
        assert output_of(site.url) == "2\n"
    monkeypatch.delenv("no_proxy")
    with pytest.raises(OSError, match="the proxy failed: Connection refused"):
        output_of(site.url)


def test_https_needs_a_trusted_certificate(games, tmp_path):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    command = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test"
    command += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with http_site(games.text, tls=tls) as site:
        with pytest.raises(OSError, match=r"\d\] \[SSL: CERTIFICATE_VERIFY_FAILED"):
            output_of(site.url)
        trusting = {**os.environ, "SSL_CERT_FILE": str(certificate)}
        done = tetrisbatch("run", site.url + "%2f", "-w2", "--chunk-size=4K", env=trusting)
    assert (done.stdout, done.stderr) == (games.output, "")
    assert {request.path for request in site.requests} == {"/games%2f"}


@pytest.mark.parametrize("text", [b"", b"Q0"])
def test_tiny_files(text):
    with http_site(text) as site:
        assert output_of(site.url) == ("2\n" if text else "")


@pytest.mark.parametrize(
    ("status", "cause"),
    [(404, "No such file"), (403, "Permission denied"), (500, "status 500"), (0, "Q9 sticks")],
)
def test_no_message_shows_a_secret(status, cause):
    with http_site(b"Q9\n", alter=answer(status, when=lambda _: status)) as site:
        done = tetrisbatch("run", f"http://me:hunter2@{site.address}/games?token=hunter3")
    assert done.returncode == 1 and cause in done.stderr and "hunter" not in done.stderr
    assert done.stderr.startswith(f"http://***@{site.address}/games?***")


@pytest.mark.parametrize("password", ["hun/ter", "[hun]ter", "hun#ter"])
def test_a_password_that_spoils_the_url_is_not_shown(password):
    with http_site(b"") as site, pytest.raises(OSError, match="not a valid HTTP") as refusal:
        output_of(f"http://me:{password}@{site.address}/games")
    assert "hun" not in str(refusal.value)


@pytest.mark.parametrize(
    "url",
    [
        "x://me:se/cret@h/p",
        "x://me:se?cret@h/p",
        "x://h/p?a@secret",
        "x://h/p#secret",
        "x://h/p#a@secret",
        "x://me:se::cret@h/p",
        "x://h/p?a::y://secret",
        "x://me:a::se://cret@h",
    ],
)
def test_secrets_with_odd_characters(url):
    assert "cret" not in without_secrets(url) and "se" not in without_secrets(url)


@pytest.mark.parametrize(
    ("chain", "shown"),
    [
        ("simplecache::s3://b/k?versionId=secret", "simplecache::s3://b/k?***"),
        ("zip://g.txt::sftp://me:secret@h/a.zip", "zip://g.txt::sftp://***@h/a.zip"),
        ("zip://g::simplecache::https://h/a?secret", "zip://g::simplecache::https://h/a?***"),
        ("tar://g::zip://t::ftp://me:secret@h/a", "tar://g::zip://t::ftp://***@h/a"),
        ("x://me:secret@h/g::y://me:secret@h/a", "x://***@h/a"),
        ("zip://g.txt::all.zip", "zip://g.txt::all.zip"),
        ("http://[::1]/games", "http://[::1]/games"),
    ],
)
def test_secrets_in_a_chain(chain, shown):
    assert without_secrets(chain) == shown


@pytest.mark.parametrize(
    ("before", "status", "message"),
    [
        ([], 2, "No such command 'tcp://***@127.0.0.1:1/?***'"),
        (["run", "--rules"], 1, "tcp://***@127.0.0.1:1/?***: No such file"),
        (["run", "--scheduler"], 1, "the scheduler at tcp://***@127.0.0.1:1/?***"),
        (["run", "-w"], 2, "Invalid value for '--workers'"),
    ],
)
def test_a_misplaced_url_keeps_its_secret(before, status, message):
    done = tetrisbatch(*before, "tcp://me:hunter2@127.0.0.1:1/?token=hunter3")
    assert done.returncode == status and message in done.stderr
    assert "hunt" not in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("module", "argument", "extra"),
    [
        ("urllib3", "http://127.0.0.1:1/games", "remote"),
        ("fsspec", "memory://games", "remote"),
        ("distributed", "--scheduler=tcp://127.0.0.1:1", "cluster"),
    ],
)
def test_a_missing_extra_says_what_to_install(module, argument, extra):
    hide = f"import sys; sys.modules[{module!r}] = None"
    program = f"{hide}; from tetrisbatch._cli import main; main.tetrisbatch()"
    done = execute(sys.executable, "-c", program, "run", argument)
    assert done.returncode == 1 and f'pip install ".[{extra}]"' in done.stderr


@pytest.mark.parametrize(
    ("typed", "sent"),
    [("%C3%A9", "é".encode()), ("%E2%82%AC", "€".encode()), ("€", "€".encode()), ("%E9", b"\xe9")],
)
def test_a_password_is_sent_as_the_bytes_that_it_spells(monkeypatch, typed, sent):
    login = "Basic " + b64encode(b"me:" + sent).decode()
    with http_site(b"Q0") as site:
        monkeypatch.setenv("http_proxy", f"http://me:{typed}@{site.address}")
        assert output_of(f"http://me:{typed}@{site.address}/games") == "2\n"
    headers = site.requests[0].headers
    assert (headers["Authorization"], headers["Proxy-Authorization"]) == (login, login)


@pytest.mark.parametrize("ranges", [True, False])
@pytest.mark.parametrize("statuses", [[103], [102, 100, 103, 103], [199]])
def test_interim_responses_are_passed_over(games, ranges, statuses):
    def alter(request, _):
        for status in statuses:
            request.wfile.write(b"HTTP/1.1 %d Soon\r\nLink: </style.css>\r\n\r\n" % status)

    with http_site(games.text, ranges, alter=alter) as site:
        assert output_of(site.url, chunk_size=9000) == games.output


def test_a_server_that_drops_every_connection_gets_four_tries_and_no_log_holds_a_secret(caplog):
    caplog.set_level("DEBUG")
    with mute_site(hangs_up=True) as site, pytest.raises(OSError, match="gave up after 4 tries"):
        output_of(f"http://me:hunter2@{site.address}/games?token=hunter3")
    assert len(site.requests) == 4
    assert "Retry" in caplog.text and "hunter" not in caplog.text


@pytest.mark.parametrize("status", [408, 429, 500, 503, 599])
def test_a_passing_status_gets_four_tries(status):
    with http_site(b"Q0", alter=answer(status, {"Retry-After": "soon"})) as site:
        with pytest.raises(OSError, match=f"gave up after 4 tries: HTTP status {status}"):
            output_of(site.url)
        assert len(site.requests) == 4


def test_only_the_opened_file_drops_idle_connections_when_it_is_collected():
    ports = []
    gc.collect()
    with http_site(b"Q0", alter=lambda asked, _: ports.append(asked.client_address[1])) as site:
        file = open_location(site.url)
        copy, other_copy = (pickle.loads(pickle.dumps(file)) for _ in range(2))
        copy.check_unchanged()
        del other_copy
        copy.check_unchanged()
        del file
        copy.check_unchanged()
    first, after_a_copy, after_the_file = ports[-3:]
    assert first == after_a_copy != after_the_file
