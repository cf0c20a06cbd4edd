"""Imports follow the flow that docs/architecture.md draws."""

import ast
import subprocess
import sys

import pytest

from convsum_lib.files import PACKAGE

FLOW = """errors files onnx_graph model_file text conversations provenance cache parallel readers labels
corpora evaluation features adaptation meetings summarizer evaluate study display
sweep commands cli __init__ __main__"""
# The folds and metrics of `evaluation` come before the methods, and its loop over methods after them.
EVALUATE = {"__init__", "held_out", "measuring", "systems", "evaluate"}
DRAWING = {"IPython", "ipywidgets", "matplotlib", "seaborn"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "the cache follows absolute imports only"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def place(parts):
    """Where a module, or a name in the package, stands in the flow."""
    upper = parts[0] == "evaluation" and set(parts[1:2]) <= EVALUATE
    return FLOW.split().index("evaluate" if upper else "errors" if parts[0] == "IMPORTED_AT" else parts[0])


def test_a_part_imports_only_from_those_before_it_and_only_display_draws():
    against = []
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for name in imports(path):
            upstream = name[0] == "convsum_lib" and place(name[1:]) > place(parts)
            if upstream or (name[0] in DRAWING and parts[0] != "display"):
                against.append(("/".join(parts), ".".join(name)))
    assert against == []


@pytest.mark.parametrize(
    ("module", "slow"),
    [("cli", {"numpy", "pandas"}), ("commands.summarize", {"sklearn", "nltk", "scipy.stats", *DRAWING})],
)
def test_the_command_starts_without_its_slow_libraries(module, slow):
    code = f"import sys, convsum_lib.{module}; print(*sys.modules)"
    assert not slow & set(subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split())
