"""Every example in the README and the manual prints what it shows, and every link leads somewhere.

The blocks of a page run in order, in one scratch folder that has `data/` and `tetrisbatch/`.
The first word after a block's opening fence is its kind:

    console   Each line that starts with "$ " runs in a shell of its own, and must print the lines
              under it, on standard output and standard error together. A line of "..." stands for
              any lines. A command that is shown with no output must also succeed.
    pycon     It runs as a doctest. Its names last until the end of the page.
    python    It runs among the same names, and must print nothing.
    toml      It must be valid TOML.
    text      It is a drawing or a grammar, and does not run. So is a block with no kind.

Two options may follow the kind:

    file=NAME       Saves the block under that name, for later examples.
    skip="REASON"   Leaves out a block, of any kind, that cannot run in a test.

An example may use two servers, which are then started on loopback: a Dask scheduler at
tcp://HOST:8786, and S3 with a copy of data/input.txt at s3://bucket/games.txt.
"""

import doctest
import io
import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from tests.commands import DATA, ROOT, script
from tests.manual import PAGES, Block, anchors, blocks, links
from tests.servers import dask_cluster
from tests.stores import s3_in_this_process

SCHEDULER = "tcp://HOST:8786"
BUCKET = "s3://bucket"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_console(block, names):
    before, *examples = re.split(r"^\$ ", block.text, flags=re.M)
    assert examples and not before, f"{block.place}: a console block starts with '$ '"
    for example in examples:
        command, _, shown = example.partition("\n")
        done = subprocess.run(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        report = f"{block.place}: {command}\nhad status {done.returncode}, and printed\n"
        assert re.fullmatch(pattern_of(shown), done.stdout), report + done.stdout
        assert shown or done.returncode == 0, report


def pattern_of(shown):
    lines = shown.splitlines(keepends=True)
    return "".join(r"(?:.*\n)*" if line == "...\n" else re.escape(line) for line in lines)


def run_pycon(block, names):
    test = doctest.DocTestParser().get_doctest(block.text, names, block.place, None, 0)
    report = io.StringIO()
    runner = doctest.DocTestRunner(verbose=False)
    failed, attempted = runner.run(test, out=report.write, clear_globs=False)
    assert attempted, f"{block.place}: a pycon block starts with '>>> '"
    assert not failed, report.getvalue()
    names.update(test.globs)


def run_python(block, names):
    with redirect_stdout(io.StringIO()) as output:
        exec(compile(block.text, block.place, "exec"), names)
    assert not output.getvalue(), f"{block.place}: use a pycon block, which shows the output"


def check_toml(block, names):
    tomllib.loads(block.text)


def check_text(block, names):
    has_prompt = re.search(r"^(\$|>>>) ", block.text, re.M)
    assert not has_prompt, f"{block.place}: this is an example, so call it console or pycon"


KINDS = {
    "console": run_console,
    "pycon": run_pycon,
    "python": run_python,
    "toml": check_toml,
    "text": check_text,
}


def check_fence(block):
    assert set(block.options) <= {"file", "skip"}, f"{block.place}: an option is unknown"
    assert all(block.options.values()), f"{block.place}: an option has no value"
    is_known = block.kind in KINDS or "skip" in block.options
    assert is_known, f'{block.place}: use one of {list(KINDS)}, or add skip="REASON"'


@pytest.fixture
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(DATA, tmp_path / "data")
    (tmp_path / "tetrisbatch").symlink_to(ROOT / "tetrisbatch")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(script("tetris")).parent), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys, "path", sys.path.copy())  # A movements file adds its folder.


@pytest.fixture
def scheduler():
    with dask_cluster(workers=1) as cluster:
        yield cluster.address


@pytest.fixture
def s3(bucket):
    bucket.s3.put_object(Bucket="bucket", Key="games.txt", Body=(DATA / "input.txt").read_bytes())
    with s3_in_this_process(bucket.env["AWS_ENDPOINT_URL"]):
        yield


def on_loopback(block, request):
    """Start the servers that a block names, and return the block with their addresses."""
    others = block.text.replace(SCHEDULER, "").replace(BUCKET, "")
    assert "://" not in others, f"{block.place}: the only servers are {SCHEDULER} and {BUCKET}"
    if BUCKET in block.text:
        request.getfixturevalue("s3")
    if SCHEDULER in block.text:
        address = request.getfixturevalue("scheduler")
        return block._replace(text=block.text.replace(SCHEDULER, address))
    return block


@each_page
def test_every_block_is_of_a_known_kind(page):
    for block in blocks(page):
        check_fence(block)


@each_page
def test_the_examples_print_what_they_show(page, scratch_folder, request):
    names = {"__name__": "manual"}
    for block in blocks(page):
        if "skip" in block.options or block.kind not in KINDS:
            continue
        if "file" in block.options:
            Path(block.options["file"]).write_text(block.text, encoding="utf-8")
        if block.kind in ("console", "pycon", "python"):
            block = on_loopback(block, request)
        KINDS[block.kind](block, names)


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for link in links(page):
        if "://" in link:
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize(
    ("kind", "options", "text"),
    [
        ("console", {}, "$ echo 1\n2\n"),
        ("console", {}, "$ echo 1; echo 2\n...\n1\n"),
        ("console", {}, "$ exit 1\n"),
        ("console", {}, "echo 1\n"),
        ("pycon", {}, ">>> 1\n2\n"),
        ("pycon", {}, "1\n"),
        ("python", {}, "print(1)\n"),
        ("text", {}, "$ echo 1\n"),
        ("sh", {}, "echo 1\n"),
        ("sh", {"skip": ""}, "echo 1\n"),
        ("text", {"name": "a.txt"}, ""),
    ],
)
def test_a_wrong_block_fails(kind, options, text):
    block = Block(kind, options, text, "page.md:1")
    with pytest.raises(AssertionError, match=r"page\.md:1"):
        check_fence(block)
        KINDS[kind](block, {})
