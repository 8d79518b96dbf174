"""Where the engine keeps what is too large for memory: a tall stack, or a long line."""

from tetrisbatch._system import spill_directory


def spill_error(what: str, error: OSError) -> OSError:
    """Return the error of a temporary file, with its directory and how to choose another."""
    cause = f"cannot keep {what} here: {error.strerror} (TMPDIR sets the place)"
    return OSError(error.errno, cause, spill_directory())
