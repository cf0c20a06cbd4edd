"""Imports follow the flow that docs/architecture.md draws."""

import ast
import subprocess
import sys

import pytest

from convsum_lib.files import PACKAGE

FLOW = """errors files onnx_graph model_file text conversations provenance cache parallel parameters readers labels
corpora evaluation features adaptation meetings summarizer experiments study display
sweep commands cli __init__ __main__"""
DRAWING = {"IPython", "ipywidgets", "matplotlib", "seaborn"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "the cache follows absolute imports only"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_a_part_imports_only_from_those_before_it_and_only_display_draws():
    flow, against = FLOW.split(), []
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for name in imports(path):
            ours = name[0] == "convsum_lib" and name[1] != "IMPORTED_AT"
            upstream = ours and flow.index(name[1]) > flow.index(part)
            if upstream or (name[0] in DRAWING and part != "display"):
                against.append((str(path.relative_to(PACKAGE)), ".".join(name)))
    assert against == []


@pytest.mark.parametrize(
    ("module", "slow"),
    [("cli", {"numpy", "pandas"}), ("commands.summarize", {"sklearn", "nltk", "scipy.stats", *DRAWING})],
)
def test_the_command_starts_without_its_slow_libraries(module, slow):
    code = f"import sys, convsum_lib.{module}; print(*sys.modules)"
    assert not slow & set(subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split())
