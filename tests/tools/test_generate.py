"""A seed gives the same bytes in every release, so these digests must never change."""

import hashlib

import pytest

from tests.commands import tetrisbatch
from tetrisbatch._cli.generate import Kind

# Each is the start of a SHA-256. In 4 MiB, every kind of game spans several blocks.
DIGESTS = {
    "--kind random --size 4M --seed 7": "c3aa9a85b828c20c",
    "--kind short --size 4M --seed 7": "25f641fb5683c973",
    "--kind played --size 4M --seed 7": "849921adf9881c61",
    "--kind tower --size 4M --seed 7": "60e3477b50835fdd",
    "--kind steady --size 4M --seed 7": "2acb51d4d07aa707",
    "--kind floor --size 4M --seed 7": "0875b2e39ec6704b",
    "--kind lid --size 4M --seed 7": "dee69db6c6ba07cb",
    "--kind seesaw --size 4M --seed 7": "1885767ba7c20311",
    "--size 1K": "34ca2063592e8e46",
    "--kind played --size 1K --seed 0": "608407c3ed14e87b",
    "--kind short --size 1K --seed 9223372036854775808": "2083dc754087afb9",
    "--kind fillit --pieces 26 --seed 7": "9794fb1d8df3198a",
    "--kind fillit --pieces 5": "a76c046bac004a54",
}


@pytest.mark.parametrize("options", DIGESTS)
def test_a_seed_keeps_its_bytes(options):
    done = tetrisbatch("generate", *options.split())
    assert (done.returncode, done.stderr) == (0, "")
    assert hashlib.sha256(done.stdout.encode()).hexdigest()[:16] == DIGESTS[options]


@pytest.mark.parametrize("kind", Kind)
def test_every_kind_has_a_digest(kind):
    assert any(options.startswith(f"--kind {kind} ") for options in DIGESTS)
