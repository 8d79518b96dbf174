"""What the terminal wants."""

import os
import sys


def wants_colour() -> bool:
    """Is standard output a terminal that shows colour, for a user who has not refused it?"""
    refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not refused
