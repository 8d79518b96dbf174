"""The settings by which urllib3 tries a request again, and the wording of its errors."""

import errno
import ssl
from typing import Any, Self

from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import HTTPError, InvalidHeader, MaxRetryError, ProxyError

from tetrisbatch._input.remote import files
from tetrisbatch._input.remote.files import failure, gave_up

LONGEST_WAIT = 60  # A Retry-After may ask for this many seconds.
RETRIED_STATUSES = frozenset({408, 429, *range(500, 600)})


def new_retry() -> Retry:
    """Return urllib3's count of tries, with none used yet."""
    return _Retry(
        total=files.TRIES - 1,
        backoff_factor=files.BACKOFF_SECONDS,
        status_forcelist=RETRIED_STATUSES,
        raise_on_status=False,
    )


def asks_too_long_a_wait(response: BaseHTTPResponse) -> bool:
    """Say whether a response's Retry-After is over the limit."""
    return (new_retry().get_retry_after(response) or 0) > LONGEST_WAIT


def last_error(url: str, error: HTTPError) -> OSError:
    """Return what the user is told of the error at which the tries ended."""
    root = _root(error)
    cause = getattr(root, "strerror", None) or str(root)
    if isinstance(error, MaxRetryError) and isinstance(error.reason, ProxyError):
        cause = f"the proxy failed: {cause}"
    if isinstance(root, ssl.SSLCertVerificationError):
        return failure(url, errno.EINVAL, cause)
    return gave_up(url, cause)


def _root(error: BaseException) -> BaseException:
    """Return the plain cause, which urllib3 wraps in several layers."""
    if isinstance(error, MaxRetryError) and error.reason:
        error = error.reason
    while isinstance(error, HTTPError) and isinstance(error.args[-1], Exception):
        error = error.args[-1]
    return error.__cause__ or error


class _Retry(Retry):
    """This gives up at once on a bad certificate, and on a server that asks for too long a wait."""

    def increment(self, *arguments: Any, **details: Any) -> Self:
        """Count a failed try. urllib3 calls this, and gives up if it raises MaxRetryError."""
        error, response = details.get("error"), details.get("response")
        is_untrusted = error and isinstance(_root(error), ssl.SSLCertVerificationError)
        if is_untrusted or (response and asks_too_long_a_wait(response)):
            used_up = self.new(total=0)
            return Retry.increment(used_up, *arguments, **details)  # With no try left, it raises.
        return super().increment(*arguments, **details)

    def parse_retry_after(self, retry_after: str) -> float:
        try:
            return super().parse_retry_after(retry_after)
        except InvalidHeader:  # A header that makes no sense asks for no wait.
            return 0
