"""Where the engine keeps what is too large for memory: a tall stack, or a long line."""

import os


def spill_directory() -> str:
    """Return the directory for temporary files. It is not /tmp, which is often memory itself."""
    return os.environ.get("TMPDIR") or "/var/tmp"


def spill_error(what: str, error: OSError) -> OSError:
    """Return the error of a temporary file, with its directory and how to choose another."""
    cause = f"cannot keep {what} here: {error.strerror} (TMPDIR sets the place)"
    return OSError(error.errno, cause, spill_directory())
