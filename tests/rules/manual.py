"""The code that the manual shows."""

from tests.manual import blocks


def manual_bot():
    names = {}
    exec(blocks("docs/board.md", "python")[0], names)
    return names["bot"]
