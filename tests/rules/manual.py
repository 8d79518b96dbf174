"""The code that the manual shows."""

from tests.tools.show.transcripts import blocks


def manual_bot():
    names = {}
    exec(blocks("board.md", "python")[0], names)
    return names["bot"]
