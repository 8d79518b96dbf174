"""Asks an HTTP server for a file or a range of it, and tells what the reply holds."""

import errno
import re
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple

from urllib3 import BaseHTTPResponse, HTTPHeaderDict, Retry
from urllib3.exceptions import HTTPError

from tetrisbatch._input.remote import connections, retries
from tetrisbatch._input.remote.files import failure, gave_up

# If a request for a range gets no usable reply, but one of these, the whole file is asked for.
# 416 and 501 refuse the range. With 200 and 206, it came, but cannot be placed in the file.
_NO_RANGE_STATUSES = frozenset({200, 206, 416, 501})
_CONTENT_RANGE = re.compile(r"bytes (\d+)-(\d+)/(\d+)")  # `bytes 0-9/50` is the first 10 of 50.
_UNREAD_ENCODINGS = ("br", "deflate")  # The others are known by their content, and decompressed.


class Version(NamedTuple):
    """What a reply says of the whole file."""

    size: int | None
    encoding: str
    etag: str | None
    last_modified: str | None  # It is left out beside a strong ETag, as mirrors differ in it.


class Reply(NamedTuple):
    """A reply that holds the file, or some of it. Its body is still to be read."""

    body: BaseHTTPResponse
    span: range | None  # It is None if the body is the whole file.
    version: Version
    has_strong_validator: bool  # If so, any change to the file's bytes changes `version`.


def ask(url: str, span: range | None, retry: Retry) -> Reply:
    """Return a reply with a range of the file, or with all of it if no range can be had.

    `span` is the offsets of the wanted bytes, or None for the whole file.
    """
    response = _get(url, span, retry)
    reply = _as_reply(response)
    if reply:
        return reply
    response.close()
    if span and response.status in _NO_RANGE_STATUSES:
        return ask(url, None, retry)
    raise _refusal(url, response)


def _get(url: str, span: range | None, retry: Retry) -> BaseHTTPResponse:
    headers = {}
    if span:
        headers["Range"] = f"bytes={span[0]}-{span[-1]}"
        # A refused range is not tried again, as `ask` goes on without it.
        retry = retry.new(status_forcelist=retries.RETRIED_STATUSES - _NO_RANGE_STATUSES)
    try:
        return connections.get(url, headers, retry)
    except ValueError:  # Its message is not shown, as it may quote a part of the password.
        cause = "this URL, a redirect or the proxy is not a valid HTTP address"
        raise failure(url, errno.EINVAL, cause) from None
    except HTTPError as error:
        raise retries.last_error(url, error) from None


def _as_reply(response: BaseHTTPResponse) -> Reply | None:
    """Return None unless this is a whole file, or a range that has a sure place in one."""
    headers = response.headers
    if _encoding(headers) in _UNREAD_ENCODINGS:
        return None
    if response.status in (200, 203) and "Content-Range" not in headers:
        return _reply(response, None, response.length_remaining)
    content_range = _CONTENT_RANGE.fullmatch(headers.get("Content-Range", ""))
    if response.status in (200, 206) and content_range and _encoding(headers) == "identity":
        first, last, size = map(int, content_range.groups())
        if first <= last < size:
            return _reply(response, range(first, last + 1), size)
    return None


def _reply(response: BaseHTTPResponse, span: range | None, size: int | None) -> Reply:
    headers = response.headers
    etag = headers.get("ETag")
    if etag and not etag.upper().startswith("W/"):  # That marks a weak one.
        version = Version(size, _encoding(headers), etag, last_modified=None)
        return Reply(response, span, version, has_strong_validator=True)
    version = Version(size, _encoding(headers), etag, headers.get("Last-Modified"))
    return Reply(response, span, version, has_strong_validator=_has_strong_date(headers))


def _has_strong_date(headers: HTTPHeaderDict) -> bool:
    """Say whether the second of Last-Modified is over, so that a later write would change it.

    This is the rule of RFC 9110, section 8.8.2.2.
    """
    modified = parsedate_tz(headers.get("Last-Modified", ""))
    sent = parsedate_tz(headers.get("Date", ""))
    if not modified or not sent:
        return False
    try:
        return mktime_tz(modified) < mktime_tz(sent)
    except (ValueError, OverflowError):  # The year is out of range.
        return False


def _encoding(headers: HTTPHeaderDict) -> str:
    return headers.get("Content-Encoding", "").lower() or "identity"


def _refusal(url: str, response: BaseHTTPResponse) -> OSError:
    """Return the error for a response that does not hold the file."""
    status = response.status
    encoding = _encoding(response.headers)
    if status in (404, 410):
        return failure(url, errno.ENOENT, "No such file")
    if status in (401, 403):
        return failure(url, errno.EACCES, "Permission denied")
    if response.get_redirect_location():
        cause = f"more redirects than the limit of {connections.MOST_REDIRECTS}"
    elif status == 200 and encoding != "identity":
        cause = f"Content-Encoding {encoding} is not read: pipe it in from `curl --compressed`"
    elif status not in retries.RETRIED_STATUSES:
        cause = f"HTTP status {status} ({response.reason}) in place of the file"
    elif retries.asks_too_long_a_wait(response):
        limit = f"the limit of {retries.LONGEST_WAIT} seconds"
        cause = f"HTTP status {status}, and a longer wait than {limit}: try later"
    else:
        return gave_up(url, f"HTTP status {status}")
    return failure(url, errno.EIO, cause)
