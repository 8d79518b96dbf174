"""Finds fsspec's file system for a URL, tries its calls again, and reports their errors.

A chain is a URL of several links, such as `zip://games.txt::s3://bucket/all.zip`. Each link is read
through the next one, so the last is the file that is really stored.
"""

import errno
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import fsspec

from tetrisbatch._errors import InputError
from tetrisbatch._input.remote import files, s3
from tetrisbatch._input.remote.files import failure, gave_up

T = TypeVar("T")

_S3 = ("s3", "s3a")
_NEVER_CHAINED = (*_S3, "gs", "gcs")  # In these, "::" is part of a name.
# These have buckets in place of folders, and libraries that try each request again by themselves.
_OBJECT_STORES = (*_NEVER_CHAINED, "abfs", "abfss", "az", "oci", "oss")
_WITH_LOGIN = ("ftp", "sftp", "ssh", "smb")
_CACHES = ("simplecache", "filecache", "blockcache", "cached")

# These errors would only come again, so they get no further try.
_LASTING_ERRORS = (
    FileExistsError,
    FileNotFoundError,
    ImportError,
    IsADirectoryError,
    NotADirectoryError,
    NotImplementedError,
    PermissionError,
    TypeError,
    ValueError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
# So would these refusals by SSH and FTP. They are known by name, as a library may be missing.
_REFUSALS = ("AuthenticationException", "error_perm")


class ShortReplyError(Exception):
    """A store sent fewer bytes than it should have."""


def links(url: str) -> list[str]:
    """Return the links of a chain. Any other URL is its own only link."""
    return [url] if scheme_of(url) in _NEVER_CHAINED else url.split("::")


def scheme_of(link: str) -> str:
    return link.partition("://")[0]


def is_object_store(url: str) -> bool:
    return scheme_of(links(url)[-1]) in _OBJECT_STORES


def locate(url: str, *, is_writing: bool = False) -> tuple[Any, str]:
    """Return a URL's file system, and its path there.

    A file system belongs to one process, and fsspec caches it there. So whatever may be sent to a
    worker keeps only its URL, and calls this for each request.
    """
    prepared = [_prepare(link, is_writing) for link in links(url)]
    if scheme_of(url) in _NEVER_CHAINED:
        # `url_to_fs` would cut the name at "::". These are its steps for a single link.
        _, options = prepared[0]
        system_class = fsspec.get_filesystem_class(scheme_of(url))
        options = system_class._get_kwargs_from_urls(url) | options
        return system_class(**options), system_class._strip_protocol(url)
    chain = "::".join(link for link, _ in prepared)
    options_by_scheme = {scheme_of(link): options for link, options in prepared if options}
    system, path = fsspec.core.url_to_fs(chain, **options_by_scheme)
    return system, path


def _prepare(link: str, is_writing: bool) -> tuple[str, dict[str, Any]]:
    """Return a link as fsspec is to see it, and the options of its file system."""
    scheme = scheme_of(link)
    if scheme in _S3:
        return link, s3.prepare(link, is_writing=is_writing)
    if scheme in _CACHES:  # The cache of an earlier run in this process may be out of date.
        return link, {"skip_instance_cache": True}
    if scheme in _WITH_LOGIN:
        return _take_login(link)
    return link, {}


def _take_login(link: str) -> tuple[str, dict[str, Any]]:
    """Move the user and password into options, as fsspec would not decode their escapes."""
    address = urlsplit(link)
    if not address.password:
        return link, {}
    login = address.netloc.rpartition("@")[0]
    options = {"username": unquote(address.username or ""), "password": unquote(address.password)}
    return link.replace(f"{login}@", "", 1), options


def retrying(url: str, action: Callable[[], T]) -> T:
    """Call an action, and try again after an error that may pass. Errors are as in `reporting`."""
    with reporting(url):
        for attempt in range(files.TRIES):
            if attempt > 0:
                time.sleep(files.BACKOFF_SECONDS * 2 ** (attempt - 1))
            try:
                return action()
            except Exception as error:  # Each of fsspec's back ends has classes of its own.
                if not _is_ours_to_retry(url, error):
                    raise
                cause = _cause(error)
                _forget_connections(url)
    raise gave_up(url, cause)


@contextmanager
def reporting(url: str) -> Iterator[None]:
    """Turn any error of a store's library into an OSError that holds no secret."""
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError:
        raise failure(url, errno.ENOENT, "No such file") from None
    except PermissionError:
        raise failure(url, errno.EACCES, "Permission denied") from None
    except (ImportError, ValueError) as error:
        raise failure(url, errno.EINVAL, _cause(error)) from None
    except Exception as error:
        number = error.errno if isinstance(error, OSError) else None
        raise failure(url, number or errno.EIO, _cause(error)) from None


def _is_ours_to_retry(url: str, error: Exception) -> bool:
    """Say whether an error may pass, and the store's library has not tried again already."""
    if isinstance(error, _LASTING_ERRORS) or type(error).__name__ in _REFUSALS:
        return False
    if isinstance(error, ShortReplyError):
        return True
    if scheme_of(links(url)[-1]) in _S3:
        return type(error).__name__ in s3.BROKEN_REPLY
    return not is_object_store(url)


def _forget_connections(url: str) -> None:
    """Make the next try log in anew, as fsspec would keep a connection that is dead."""
    for scheme in map(scheme_of, links(url)):
        if scheme in _WITH_LOGIN:
            fsspec.get_filesystem_class(scheme).clear_instance_cache()


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
