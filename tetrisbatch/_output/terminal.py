"""What the terminal wants."""

import os
import sys


def wants_colour() -> bool:
    """Say whether standard output is a terminal that shows colour, and the user allows it."""
    refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not refused
