"""Finds the examples in a page of the manual."""

import re

from tests.commands import ROOT


def blocks(page, language):
    """Return the page's fenced blocks in one language. `page` is a path from the project's root."""
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
