"""`--help` is for people."""

import re

import pytest

from tests.commands import tetrisbatch
from tetrisbatch._cli.help import EXAMPLES


@pytest.mark.parametrize("command", EXAMPLES)
def test_it_fits_and_shows_nothing_of_python(command):
    done = tetrisbatch(command, "--help")
    assert done.returncode == 0 and max(map(len, done.stdout.splitlines())) <= 80
    assert not re.search(r"<\w+|[0-9]{10}|None\.|\[default", done.stdout)
    options, _, examples = done.stdout.partition("Examples:\n")
    assert examples.startswith(f"  tetrisbatch {command} ")
    assert all(option in options for option in re.findall(r"--\w[\w-]*", examples))


@pytest.mark.parametrize("command", ["run", "stats"])
def test_many_options_are_grouped(command):
    text = tetrisbatch(command, "--help").stdout
    assert re.findall(r"^(\w+):$", text, re.M)[1:5] == ["Input", "Output", "Rules", "Speed"]
    assert re.findall(
        r"^  \S*? ?(--[\w-]+)", text.split("Options:")[1].split("Examples")[0], re.M
    ) == [
        "--progress",
        "--help",
    ]
