"""Runs the `console` blocks of a manual page."""

import doctest
import os
import re
import shlex
import sys

from tests.commands import ROOT, tetrisbatch


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
    assert found
    return found


def assert_transcripts_hold(page, folder=ROOT):
    """A line of `...` stands for any output."""
    for block in blocks(page, "console"):
        command, _, expected = block.partition("\n")
        words = shlex.split(command.removeprefix("$ tetrisbatch "))
        words = [sys.executable if word == "python" else word for word in words]
        output = tetrisbatch(*words, cwd=folder, env=os.environ | {"COLUMNS": "80"}).stdout
        flags = doctest.ELLIPSIS if "\n...\n" in expected else 0
        assert doctest.OutputChecker().check_output(expected, output, flags), output
