"""Runs the `console` blocks of a manual page."""

import doctest
import os
import shlex
import sys

from tests.commands import ROOT, tetrisbatch
from tests.manual import blocks


def assert_transcripts_hold(page, folder=ROOT):
    """A line of `...` stands for any output."""
    transcripts = blocks(f"docs/{page}", "console")
    assert transcripts
    for block in transcripts:
        command, _, expected = block.partition("\n")
        words = shlex.split(command.removeprefix("$ tetrisbatch "))
        words = [sys.executable if word == "python" else word for word in words]
        output = tetrisbatch(*words, cwd=folder, env=os.environ | {"COLUMNS": "80"}).stdout
        flags = doctest.ELLIPSIS if "\n...\n" in expected else 0
        assert doctest.OutputChecker().check_output(expected, output, flags), output
