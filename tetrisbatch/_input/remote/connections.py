"""Sends one HTTP request through urllib3: by the right proxy, and with its URL as it was typed."""

import http.client
import os
import ssl
import string
from base64 import b64encode
from typing import Any
from urllib.parse import SplitResult, quote, unquote_to_bytes, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection

from tetrisbatch import _system

CONNECT_SECONDS = 5
SILENT_SECONDS = 20
MOST_REDIRECTS = 10

# urllib3 respells the escapes of a URL, which breaks a signed one, and it logs the query, which may
# be secret. So it is told only the server. The path and query pass it by in this header, which
# `_Connection` takes out again.
_TARGET_HEADER = "Tetrisbatch-Target"

# The managers keep idle connections. There is one for each scheme and proxy.
_managers: dict[tuple[str, str | None], urllib3.PoolManager] = {}
_system.after_fork(_managers.clear)


def get(url: str, headers: dict[str, str], retry: urllib3.Retry) -> urllib3.BaseHTTPResponse:
    """Return the last response, with its body unread. It is a redirect only if there are too many.

    Redirects are not left to urllib3, which would send them all through the first one's proxy.
    """
    first_address = urlsplit(url)
    for _ in range(MOST_REDIRECTS + 1):
        address = urlsplit(url)
        login = _login(address, "Authorization")
        # The user's password follows a redirect only if that stays on the same server.
        if not login and _origin(address) == _origin(first_address):
            login = _login(first_address, "Authorization")
        response = _manager(address).urlopen(
            "GET",
            _origin(address) + "/",
            headers=headers | login | {_TARGET_HEADER: _target(address)},
            timeout=urllib3.Timeout(connect=CONNECT_SECONDS, read=SILENT_SECONDS),
            retries=retry,
            redirect=False,
            preload_content=False,
            decode_content=False,
        )
        location = response.get_redirect_location()
        if not location:
            break
        response.close()
        as_sent = location.encode("latin-1")  # That is how Python has decoded the header.
        url = urljoin(url, _escaped(as_sent))
    return response


def close_idle() -> None:
    """Close the connections that are kept for later requests."""
    for manager in list(_managers.values()):
        manager.clear()


def _manager(address: SplitResult) -> urllib3.PoolManager:
    proxy = None if proxy_bypass(_host(address)) else getproxies().get(address.scheme)
    key = (address.scheme, proxy)
    if key not in _managers:
        _managers[key] = _new_manager(address.scheme, proxy)
    return _managers[key]


def _new_manager(scheme: str, proxy: str | None) -> urllib3.PoolManager:
    # Its connections share one context, as each takes tens of milliseconds to load certificates.
    tls: Any = {"ssl_context": ssl.create_default_context()} if scheme == "https" else {}
    manager: urllib3.PoolManager
    if proxy:
        address = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        login = _login(address, "Proxy-Authorization")
        manager = urllib3.ProxyManager(_origin(address), proxy_headers=login, **tls)
    else:
        manager = urllib3.PoolManager(**tls)
    manager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
    return manager


def _host(address: SplitResult) -> str:
    """Return the host and any port, without the user and password."""
    return address.netloc.rpartition("@")[2]


def _origin(address: SplitResult) -> str:
    return f"{address.scheme}://{_host(address)}"


def _target(address: SplitResult) -> str:
    """Return the path and the query, as they stand in a request."""
    target = address.path or "/"
    if address.query:
        target += f"?{address.query}"
    return _escaped(os.fsencode(target))


def _escaped(text: bytes) -> str:
    """Escape only what cannot be sent: spaces, control characters and all that is not ASCII."""
    return quote(text, safe=string.punctuation)


def _login(address: SplitResult, header: str) -> dict[str, str]:
    """Return the header that sends a URL's user and password, as the very bytes that it spells."""
    if address.username is None:
        return {}
    login = unquote_to_bytes(os.fsencode(f"{address.username}:{address.password or ''}"))
    return {header: f"Basic {b64encode(login).decode()}"}


class _FinalResponse(http.client.HTTPResponse):
    """This passes over every interim response, such as 103 Early Hints. Python knows only 100."""

    def begin(self) -> None:
        super().begin()
        while self.status < 200:
            self.headers = None  # type: ignore[assignment]  # Otherwise `begin` does nothing.
            super().begin()


class _Connection(HTTPConnection):
    response_class = _FinalResponse

    def request(  # type: ignore[override]
        self, method: str, url: str, *, headers: dict[str, str], **options: Any
    ) -> None:
        """Put the target in place of the "/" that ends `url`. A proxy needs the server too."""
        headers = dict(headers)
        target = headers.pop(_TARGET_HEADER)
        super().request(method, url.removesuffix("/") + target, headers=headers, **options)


# These three only make urllib3 use `_Connection`.


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Connection  # type: ignore[assignment]


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _SecureConnection  # type: ignore[assignment]
