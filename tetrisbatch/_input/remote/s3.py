"""The settings of s3fs. Its defaults hold 50 MiB at a time, and try a request over 100 times."""

from typing import Any

import fsspec

from tetrisbatch._input.remote import files

# botocore tries again until a reply begins. These name the errors of one that breaks off later.
BROKEN_REPLY = (
    "AioReadTimeoutError",
    "ClientPayloadError",
    "IncompleteReadError",
    "ResponseStreamingError",
)

# A try fails after so long without an answer. Four tries, and up to 7 seconds of waiting between
# them, then take less than half a minute.
SILENT_SECONDS = 5
SILENT_SECONDS_WHEN_WRITING = 20  # A store answers only when it has taken or copied all the bytes.

_BLOCK_SIZE = 5 << 20  # S3 allows no smaller piece of an upload.


def prepare(url: str, *, is_writing: bool) -> dict[str, Any]:
    """Set up the file system for a URL, and return the options by which fsspec finds it again."""
    _, version_mark, version = url.partition("?versionId=")
    if version_mark and not version:  # s3fs would read the newest.
        raise ValueError("the version is empty")
    botocore_settings = {
        "retries": {"total_max_attempts": files.TRIES, "mode": "standard"},
        "connect_timeout": SILENT_SECONDS,
        "read_timeout": SILENT_SECONDS_WHEN_WRITING if is_writing else SILENT_SECONDS,
    }
    users_settings = fsspec.config.conf.get("s3", {}).get("config_kwargs", {})
    options = {
        "config_kwargs": botocore_settings | users_settings,
        "default_block_size": _BLOCK_SIZE,
        "max_concurrency": 1,
        "version_aware": bool(version),
    }
    # s3fs has no option for its own tries, which would multiply botocore's. But fsspec keeps one
    # file system for each set of options, so this also reaches the one inside a chain.
    fsspec.filesystem("s3", **options).retries = 1
    return options
