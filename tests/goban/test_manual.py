"""The Python examples in docs/goban.md."""

import doctest

from tests.commands import ROOT


def test_the_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile("docs/goban.md", module_relative=False, encoding="utf-8")
    assert attempted and not failed
