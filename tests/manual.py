"""Reads the pages of the manual: their fenced blocks, links and headings."""

import re
import shlex
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt

from tests.commands import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


class Block(NamedTuple):
    """A fence such as ```toml file=cup.toml has the kind "toml" and the options {"file": ...}."""

    kind: str
    options: dict[str, str]
    text: str
    place: str


def blocks(page):
    for token in _tokens(page):
        if token.type == "fence":
            kind, *words = shlex.split(token.info) or ["text"]
            options = {name: value for name, _, value in (word.partition("=") for word in words)}
            yield Block(kind, options, token.content, f"{page.name}:{token.map[0] + 1}")


def shown_file(page_name, file_name):
    """Return the text that a page in docs/ shows under `file=file_name`."""
    page = ROOT / "docs" / page_name
    [text] = [block.text for block in blocks(page) if block.options.get("file") == file_name]
    return text


def manual_bot():
    names = {}
    exec(shown_file("board.md", "bot.py"), names)
    return names["bot"]


def links(page):
    """Yield the target of every link and picture."""
    for token in _tokens(page):
        for child in token.children or []:
            if child.type == "link_open":
                yield unquote(child.attrs["href"])
            elif child.type == "image":
                yield unquote(child.attrs["src"])


def anchors(page):
    """Yield the anchor that GitHub gives to each heading."""
    tokens = _tokens(page)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[index + 1].children)
            yield re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
