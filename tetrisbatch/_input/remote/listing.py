"""Lists the files of a folder, or of a pattern, in a store."""

import posixpath
from typing import Any

from tetrisbatch._input.folders import PASSED_OVER, is_pattern
from tetrisbatch._input.remote.file_systems import links, locate, retrying


def files_at(url: str) -> set[str] | None:
    """Return the files' URLs, or None if this URL is neither a folder nor a pattern."""
    first_link, *later_links = links(url)
    starts_with_cache = "://" not in first_link  # `simplecache::s3://bucket/a` does.
    if starts_with_cache or "?versionId=" in first_link:  # Each of these stands for one file.
        return None
    # A look into an archive on the web may download all of it, so only a pattern is worth that.
    is_on_the_web = any(link.lower().startswith(("http://", "https://")) for link in later_links)
    if is_on_the_web and not is_pattern(first_link):
        return None

    def list_files() -> set[str] | None:
        system, path = locate(url)
        paths = _paths_at(system, path)
        if paths is None:
            return None
        prefix = _before_path(first_link, path)
        return {"::".join([prefix + found.lstrip("/"), *later_links]) for found in paths}

    return retrying(url, list_files)


def _before_path(link: str, path: str) -> str:
    """Return what stands before the path that ends a link, such as `s3://` or `ftp://me@host/`."""
    if path.strip("/"):
        return link.rstrip("/").removesuffix(path.strip("/"))
    return link.removesuffix("/") + "/"  # The link is a store's root, as `ftp://me@host` is.


def _paths_at(system: Any, path: str) -> set[str] | None:
    """Return the files of a folder or a pattern, or else None. A name as typed wins."""
    system.invalidate_cache()
    try:
        details = system.info(path)
    except (FileNotFoundError, PermissionError):
        if not is_pattern(path):
            return None  # The attempt to open it says why it cannot be read.
        matches = system.glob(path, detail=True)
    else:
        if details["type"] != "directory":
            return None
        matches = {path: details}
    paths: set[str] = set()
    for match, details in matches.items():
        if details["type"] == "directory":
            paths.update(file for file in system.find(match) if _is_shown(file, folder=match))
        else:
            paths.add(match)
    # An object store may mark a folder with an empty file whose name ends in a slash.
    return {file for file in paths if not file.endswith("/")}


def _is_shown(file: str, folder: str) -> bool:
    """Say whether no name on the way from the folder to the file is one that is passed over."""
    names = posixpath.relpath(f"/{file}", f"/{folder}").split("/")
    return not any(name.startswith(PASSED_OVER) for name in names)
