"""`python -m tetrisbatch`."""

import sys
from importlib.util import find_spec

if __name__ == "__main__":
    compiled = find_spec("tetrisbatch._tools.generate")
    if compiled and str(compiled.origin).endswith(".py"):
        sys.exit("this checkout is not built: run make, and then .venv/bin/tetrisbatch")
    from tetrisbatch._cli.main import tetrisbatch

    tetrisbatch()
