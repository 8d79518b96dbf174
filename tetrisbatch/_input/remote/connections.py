"""Sends one HTTP request through urllib3: by the right proxy, and with its URL as it was typed."""

import os
import ssl
import string
from typing import Any
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection

CONNECT_SECONDS, SILENT_SECONDS = 5, 20
MOST_REDIRECTS = 10

_managers: dict[tuple[str, str | None], urllib3.PoolManager] = {}  # by scheme and proxy
os.register_at_fork(after_in_child=_managers.clear)


def get(url: str, headers: dict[str, str]) -> urllib3.BaseHTTPResponse:
    """The last reply, with its body unread. It is a redirect only if there are too many."""
    first = urlsplit(url)
    for _ in range(MOST_REDIRECTS + 1):  # not left to urllib3, which would keep the first proxy
        parts = urlsplit(url)
        is_home = _origin(parts) == _origin(first)  # no other server is told the password
        login = _login(parts, "basic_auth") or (_login(first, "basic_auth") if is_home else {})
        reply = _manager(parts).urlopen(
            "GET",
            _wrapped(parts),
            headers=headers | login,
            timeout=urllib3.Timeout(connect=CONNECT_SECONDS, read=SILENT_SECONDS),
            retries=False,
            redirect=False,
            preload_content=False,
            decode_content=False,
        )
        if not (location := reply.get_redirect_location()):
            break
        reply.close()
        url = urljoin(url, quote(location, string.punctuation, "latin-1"))
    return reply


def close_idle() -> None:
    for manager in list(_managers.values()):
        manager.clear()


def _manager(parts: SplitResult) -> urllib3.PoolManager:
    proxy = None if proxy_bypass(_host(parts)) else getproxies().get(parts.scheme)
    if (parts.scheme, proxy) not in _managers:
        # One context, as each takes tens of milliseconds to load the system's certificates.
        tls: Any = {"ssl_context": ssl.create_default_context()} if parts.scheme == "https" else {}
        manager = urllib3.PoolManager(**tls)
        if proxy:
            via = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
            login = _login(via, "proxy_basic_auth")
            manager = urllib3.ProxyManager(_origin(via), proxy_headers=login, **tls)
        manager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
        _managers[parts.scheme, proxy] = manager
    return _managers[parts.scheme, proxy]


def _host(parts: SplitResult) -> str:
    return parts.netloc.rpartition("@")[2]


def _origin(parts: SplitResult) -> str:
    return f"{parts.scheme}://{_host(parts)}"


def _login(parts: SplitResult, kind: str) -> dict[str, str]:
    if parts.username is None:
        return {}
    login: Any = {kind: unquote(f"{parts.username}:{parts.password or ''}")}
    return urllib3.make_headers(**login)


def _wrapped(parts: SplitResult) -> str:
    """urllib3 respells escapes, which breaks a signed URL. So it is given one more layer of them,
    and the connection takes that off."""
    target = (parts.path or "/") + "?" * bool(parts.query) + parts.query
    return _origin(parts) + quote(quote(os.fsencode(target), string.punctuation), "/?")


class _Connection(HTTPConnection):
    def putrequest(self, method: str, url: str, *rest: Any, **options: Any) -> None:
        super().putrequest(method, unquote(url), *rest, **options)


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _SecureConnection
