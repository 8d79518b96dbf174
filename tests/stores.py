"""Stores for tests that call fsspec in their own process."""

import os
from contextlib import contextmanager
from unittest import mock
from urllib.parse import quote

import fsspec
from fsspec.utils import infer_storage_options


@contextmanager
def s3_in_this_process(endpoint):
    """Make s3:// mean this endpoint."""
    keys = {"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy"}
    forget_endpoint = fsspec.get_filesystem_class("s3").clear_instance_cache
    forget_endpoint()
    with mock.patch.dict(os.environ, AWS_ENDPOINT_URL=endpoint, **keys):
        try:
            yield
        finally:
            forget_endpoint()


@contextmanager
def ftp_like_store(folder, password):
    """Give the URL of a folder, under ftp://. As on a real server, paths are taken as they come."""
    right_password = password

    class Store(fsspec.AbstractFileSystem):
        cachable = False

        def __init__(self, host, username, password):
            super().__init__()
            if password != right_password:
                raise ValueError(f"wrong password {password}")

        @classmethod
        def _strip_protocol(cls, path):
            return infer_storage_options(path)["path"]

        @staticmethod
        def _get_kwargs_from_urls(url):
            options = infer_storage_options(url)
            return {key: options[key] for key in ("host", "username", "password") if key in options}

        def info(self, path):
            return fsspec.filesystem("file").info(f"{folder}/{path}")

        def ls(self, path, detail):
            return [f"{path}/{name}" for name in os.listdir(f"{folder}/{path}")]

        def makedirs(self, path, exist_ok):
            os.makedirs(f"{folder}/{path}", exist_ok=exist_ok)

        def mv(self, old, new):
            os.rename(f"{folder}/{old}", f"{folder}/{new}")

        def rm_file(self, path):
            os.remove(f"{folder}/{path}")

        def _open(self, path, mode, **_):
            return open(f"{folder}/{path}", mode)

    real = fsspec.get_filesystem_class("ftp")
    fsspec.register_implementation("ftp", Store, clobber=True)
    try:
        yield f"ftp://me:{quote(password, safe='')}@127.0.0.1"
    finally:
        fsspec.register_implementation("ftp", real, clobber=True)
