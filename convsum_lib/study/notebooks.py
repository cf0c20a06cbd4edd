"""The notebooks as files: finding them, reading their parameters and copying them."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from convsum_lib.errors import InputError
from convsum_lib.files import atomic, bundled
from convsum_lib.study.parameters import Parameter, assignments, declared

if TYPE_CHECKING:
    from nbformat import NotebookNode

READ_OTHERS = ("07_", "00_")
"""The notebooks that read the others' tables, in the order in which they run after them."""

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
WIDGET = "application/vnd.jupyter.widget-view+json"


def packaged() -> list[Path]:
    """The lessons that come with convsum."""
    return sorted(bundled("notebooks").glob("*.ipynb"))


def find(wanted: Sequence[str] = ()) -> list[Path]:
    """The notebooks that numbers, names or paths stand for, in running order; with none, the whole course.

    A copy of a lesson in the working directory, or in its ``notebooks``, comes before the packaged one.
    """
    places = [path.parent for path in packaged()[:1]]
    places += [Path("notebooks").absolute(), Path.cwd()]
    ours = {path.name for path in packaged()}
    copies = [place for place in places if any((place / name).is_file() for name in ours)]
    # A run's folder has a `notebooks` too, but those are results.
    copies = [place for place in copies if not (place.parent / ".written").is_dir()]
    lessons = {path.name: path for place in copies for path in place.glob("[0-9][0-9]_*.ipynb")}
    course = [lessons[name] for name in sorted(lessons) if name in ours]
    found = {path.stem: path for path in [_find_one(name, lessons, ours) for name in wanted] or course}
    return sorted(found.values(), key=lambda path: [path.name.startswith(p) for p in reversed(READ_OTHERS)])


def _find_one(name: str, lessons: dict[str, Path], ours: set[str]) -> Path:
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name).absolute()
    matches = [file for file in lessons if file.startswith(name.zfill(2))]
    matches = [file for file in matches if file in ours] or matches  # not JupyterLab's "-Copy1"
    if len(matches) != 1:
        there = ", ".join(file.removesuffix(".ipynb") for file in sorted(lessons))
        raise InputError(f"no notebook {name!r}; there are {there}")
    return lessons[matches[0]]


def load(path: Path) -> "NotebookNode":
    """Read a notebook."""
    import nbformat  # takes longer than pandas, so a lesson's kernel makes do with `peek`

    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise InputError(f"{path}: not a Jupyter notebook") from None


def peek(path: Path) -> dict[str, Any]:
    """A notebook's cells as plain JSON, unchecked, for ``code`` and ``has_tag``."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return {"cells": [{"metadata": {}, **cell, "source": "".join(cell["source"])} for cell in cells]}
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{path}: not a Jupyter notebook") from None


def has_tag(cell: Mapping[str, Any], tag: str) -> bool:
    """Whether a cell carries a tag."""
    return tag in cell["metadata"].get("tags", [])


def parameters(path: Path) -> dict[str, Parameter]:
    """What a notebook's parameters cell declares."""
    cells = [cell for cell in peek(path)["cells"] if has_tag(cell, "parameters")]
    if len(cells) != 1:
        raise InputError(f"{path}: needs one cell tagged 'parameters', and has {len(cells)}")
    try:
        found = declared(cells[0]["source"])
        if found.keys() == assignments(cells[0]["source"]).keys():
            return found
    except SyntaxError:
        pass
    raise InputError(f"{path}: its parameters cell may only assign plain values to names")


def packaged_parameters(name: str) -> dict[str, Parameter]:
    """The parameters of the lesson of this name as convsum has it; none, if it has no such lesson."""
    return next((parameters(path) for path in packaged() if path.stem == name), {})


def copy_to(folder: Path) -> bool:
    """Give a folder that has no notebooks an editable copy of them all. Return whether it needed one."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder")
    if any(folder.glob("*.ipynb")):
        return False
    for path in packaged():
        with atomic(folder / path.name) as scratch:
            shutil.copyfile(path, scratch)  # the bytes alone, not a read-only install's permissions
    return True


def code(notebook: Mapping[str, Any]) -> list[str]:
    """The sources of the code cells, but for those of parameters."""
    cells = [cell for cell in notebook["cells"] if cell.get("cell_type") == "code"]
    return [c["source"] for c in cells if not (has_tag(c, "parameters") or has_tag(c, "injected-parameters"))]


def set_up(notebook: "NotebookNode") -> str:
    """The source of the cell that makes the ``Lesson``."""
    return next((source for source in code(notebook) if "Lesson(" in source), "")


def without_widgets(notebook: "NotebookNode") -> "NotebookNode":
    """The notebook, with each widget's still picture or text in its place. A bare widget leaves nothing."""
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if output.get("data", {}).pop(WIDGET, None) and output.data.keys() <= {"text/plain"}:
                cell.outputs.remove(output)
    return notebook
