"""Lists the files of a folder, or of a pattern, in a store."""

import posixpath
from typing import Any

from tetrisbatch._input.folders import PASSED_OVER, is_pattern
from tetrisbatch._input.remote.file_systems import links, locate, retrying


def files_at(url: str) -> set[str] | None:
    """Return the files' URLs, or None if this URL is neither a folder nor a pattern."""
    first_link, *later_links = links(url)
    is_cached = "://" not in first_link  # It is so in `simplecache::s3://…`.
    is_on_the_web = any(link.lower().startswith("http") for link in later_links)
    if is_cached or "?versionId=" in first_link or (is_on_the_web and not is_pattern(first_link)):
        return None

    def list_files() -> set[str] | None:
        system, path = locate(url)
        paths = _paths_at(system, path)
        if paths is None:
            return None
        # The scheme, and any login and host, stand before the path.
        start = first_link.rstrip("/").removesuffix(path.strip("/"))
        return {"::".join([start + found.lstrip("/"), *later_links]) for found in paths}

    return retrying(url, list_files)


def _paths_at(system: Any, path: str) -> set[str] | None:
    system.invalidate_cache()
    try:
        matches = {path: system.info(path)}
        if matches[path]["type"] != "directory":
            return None
    except (FileNotFoundError, PermissionError):
        if not is_pattern(path):
            return None  # The attempt to open it says why it cannot be read.
        matches = system.glob(path, detail=True)
    paths: set[str] = set()
    for match, details in matches.items():
        if details["type"] == "directory":
            paths.update(file for file in system.find(match) if _is_shown(file, folder=match))
        else:
            paths.add(match)
    return {path for path in paths if not path.endswith("/")}  # Those are marks of folders.


def _is_shown(file: str, folder: str) -> bool:
    names = posixpath.relpath(f"/{file}", f"/{folder}").split("/")
    return not any(name.startswith(PASSED_OVER) for name in names)
