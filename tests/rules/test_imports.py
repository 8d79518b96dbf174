"""The modules of `_rules` import each other in the order that its first page lists."""

import ast
import re
from pathlib import Path

from tetrisbatch import _rules

FOLDER = Path(_rules.__file__).parent
ORDER = re.findall(r"^ *(\w+)  +\S", _rules.__doc__, re.M)


def imported_by(module):
    """Yield full names, from every import: also those in functions, or only for type checkers."""
    for node in ast.walk(ast.parse((FOLDER / f"{module}.py").read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_each_module_imports_only_those_before_it():
    assert {*ORDER, "__init__"} == {path.stem for path in FOLDER.glob("*.py")}
    for number, module in enumerate(ORDER):
        for name in imported_by(module):
            if name.startswith("tetrisbatch._rules."):
                assert name.split(".")[2] in ORDER[:number], module
            elif name.startswith("tetrisbatch"):
                assert name.startswith("tetrisbatch._"), f"{module} imports the top package"
