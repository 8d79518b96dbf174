"""Keeps a URL's password or token out of messages that quote an argument, as typer's do."""

import sys
from typing import Any, TextIO

from tetrisbatch._errors import without_secrets


def hide_in_messages(arguments: list[str]) -> None:
    """Put a filter before standard error, if any argument has a secret."""
    # Only what follows the scheme is replaced, as the argument may be `--option=URL`.
    urls = ["://" + argument.partition("://")[2] for argument in arguments]
    secret = [url for url in urls if without_secrets(url) != url]
    if secret:
        sys.stderr = _Filter(sys.stderr, secret)


class _Filter:
    """A text stream that writes these URLs without their secrets."""

    def __init__(self, stream: TextIO, urls: list[str]) -> None:
        self._stream = stream
        self._urls = sorted(urls, key=len, reverse=True)  # One may be the start of another.

    def write(self, text: str) -> int:
        for url in self._urls:
            text = text.replace(url, without_secrets(url))
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
