"""Says on a terminal what a slow Fillit search is proving."""

import time

from tetrisbatch._cli.progress import BAR_SECONDS, QUIET_SECONDS, Progress


class ProofNotice:
    """One search's notice. It takes the bar's place, so it goes when the bar is cleared."""

    def __init__(self, bar: Progress) -> None:
        self._bar = bar
        self._started = time.monotonic()
        self._due = self._started + QUIET_SECONDS

    def tell(self, subject: str) -> None:
        now = time.monotonic()
        if now >= self._due:
            self._bar.say(f"Proving {subject} ({now - self._started:.0f} s)")
            self._due = now + BAR_SECONDS
