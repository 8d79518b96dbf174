"""Imports run one way, as docs/architecture.md says."""

import ast
import re
from pathlib import Path

import pytest

import tetrisbatch

PACKAGE = Path(tetrisbatch.__file__).parent
EVERYWHERE = {"_errors", "_system", "__version__"}
MAY_IMPORT = {
    "reference": set(),
    "_errors": set(),
    "_system": set(),
    "_input": set(),
    "_splitter": {"_input"},
    "_rules": {"_input"},  # to read a rules file
    "_engine": {"_rules"},
    "_output": {"_input", "_engine"},
    "_workers.runners": set(),
    "_workers": {"_input", "_splitter", "_rules", "_engine", "_output"},
    "_merger": {"_workers", "_workers.runners"},
    "_routes": {"_splitter", "_engine", "_workers", "_workers.runners", "_merger"},
    "_pipeline": {
        "_input",
        "_splitter",
        "_rules",
        "_workers",
        "_workers.runners",
        "_merger",
        "_routes",
    },
    "_tools": {"_input", "_rules", "_engine", "_output", "fillit", "height"},
    "fillit": {"_rules"},
    "goban": {"_input", "_output"},
}
EDGES = {"_cli", "_api", "__init__", "__main__"}  # These may import anything.


def layer_of(module):
    return "_workers.runners" if module.startswith("_workers.runners") else module.split(".")[0]


def imports_of(path):
    """Yield what a module imports of the package, also inside functions and for type checkers."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        else:
            continue
        for name in names:
            if found := re.fullmatch(r"(?:cython\.cimports\.)?tetrisbatch\.(.+)", name):
                yield found[1]


MODULES = {".".join(p.relative_to(PACKAGE).with_suffix("").parts): p for p in PACKAGE.rglob("*.py")}


def test_every_layer_is_listed():
    assert set(map(layer_of, MODULES)) == {*MAY_IMPORT, *EDGES}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_what_it_may_know(layer):
    paths = [path for module, path in MODULES.items() if layer_of(module) == layer]
    imported = {layer_of(name) for path in paths for name in imports_of(path)}
    allowed = set() if layer == "reference" else {layer, *EVERYWHERE, *MAY_IMPORT[layer]}
    assert imported - allowed == set()


def test_only_one_module_asks_which_system_it_is_on():
    question = re.compile(r"\bsys\.platform|\bos\.name\b|\bimport platform|\bos\.uname")
    asking = [
        module for module, path in MODULES.items() if question.search(path.read_text("utf-8"))
    ]
    assert asking == ["_system"]


def test_only_one_header_asks_which_system_it_is_on():
    question = re.compile(r"_WIN32|__linux__|__APPLE__|<sys/|\bposix\.")
    paths = [*PACKAGE.rglob("*.h"), *PACKAGE.rglob("*.pxd"), *MODULES.values()]
    assert [path.name for path in paths if question.search(path.read_text("utf-8"))] == [
        "_system.h"
    ]


def test_no_stage_after_the_input_knows_a_carriage_return():
    stages = {
        "_splitter",
        "_workers",
        "_workers.runners",
        "_engine",
        "_merger",
        "_output",
        "_pipeline",
        "_routes",
    }
    paths = [path for module, path in MODULES.items() if layer_of(module) in stages]
    assert paths and [path.name for path in paths if "\\r" in path.read_text("utf-8")] == []
