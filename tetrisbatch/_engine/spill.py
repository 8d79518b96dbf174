"""Words the failure of a temporary file, in which a tall stack or a long line is kept."""

from tetrisbatch._system import spill_directory


def spill_error(what: str, error: OSError) -> OSError:
    """Return the error of a temporary file, with its directory and how to choose another."""
    cause = f"cannot keep {what} here: {error.strerror} (TMPDIR sets the place)"
    return OSError(error.errno, cause, spill_directory())
