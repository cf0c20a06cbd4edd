"""A run, checked before it starts: which notebooks, with which values."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from convsum_lib.errors import InputError
from convsum_lib.study import notebooks, parameters, sources
from convsum_lib.study.origins import beyond_the_papers
from convsum_lib.study.parameters import PLACES, Parameter


@dataclass(frozen=True)
class Step:
    """A notebook, the values that the run gives it, all its values, and those not at their defaults."""

    path: Path
    notebook: NotebookNode
    given: dict[str, Any]
    values: dict[str, Any]
    changed: dict[str, Any]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def reads_results(self) -> bool:
        """Whether it reads other notebooks' tables, and so runs after them."""
        return any("lesson.results(" in source for source in notebooks.code(self.notebook))

    @property
    def entry(self) -> dict[str, Any]:
        """What the manifest says of it from the start."""
        values = {name: value for name, value in self.values.items() if name not in PLACES}
        return {"parameters": values, "changed": self.changed, "needs": self.needs}

    @property
    def needs(self) -> list[str]:
        """The corpora beyond the papers' that its parameters, or its ``Lesson``'s ``needs``, name."""
        listed = re.search(r"\bneeds=[\[(]([^\])]*)", notebooks.set_up(self.notebook))
        return beyond_the_papers([*re.findall(r"\w+", listed[1] if listed else ""), *self.values.values()])

    def key(self) -> str | None:
        """A digest of its cells and values; None if it may read what no digest covers.

        That is so of code that is not the course's own, and of a notebook that is given a user's files.
        """
        ours = [notebooks.peek(path) for path in notebooks.packaged() if path.name == self.path.name]
        if [notebooks.code(self.notebook)] != list(map(notebooks.code, ours)) or sources.own_files(
            self.changed
        ):
            return None
        cells = [
            (cell.source, cell.metadata.get("tags"), cell.metadata.get("wrong"))
            for cell in self.notebook.cells
        ]
        return sources.digest([self.name, cells, self.entry])


def plan(wanted: Sequence[str], values: Mapping[str, Any]) -> tuple[list[Step], dict[str, Any]]:
    """The steps in running order, and the run's ``corpora``, ``out`` and ``scheduler``.

    Raises ``InputError`` for a misspelt or invalid parameter.
    """
    declared = {path: notebooks.parameters(path) for path in notebooks.find(wanted)}
    known = set(PLACES).union(*declared.values())
    for name in values.keys() - known:
        if any(name in notebooks.parameters(path) for path in notebooks.packaged()):
            raise InputError(f"parameter {name!r} belongs to none of the notebooks chosen")
    parameters.refuse_unknown(values, known)
    steps = [_step(path, own, values) for path, own in declared.items()]

    places = {}
    for name, default in zip(PLACES, ("auto", "", ""), strict=True):
        in_cells = (step.values[name] for step in steps if step.values.get(name, default) != default)
        places[name] = parameters.typed(name, values.get(name, next(in_cells, default)), Parameter("", str))
    return sorted(steps, key=lambda step: step.reads_results), places


def _step(path: Path, own: Mapping[str, Parameter], chosen: Mapping[str, Any]) -> Step:
    known = {**own, **notebooks.packaged_parameters(path.stem)}  # a copy may have other values in its cell
    values = {name: parameters.typed(name, chosen.get(name, own[name].default), known[name]) for name in own}
    notebook = notebooks.load(path)
    try:
        parameters.rehearse(notebooks.set_up(notebook), values)
    except InputError as error:
        raise InputError(f"{path.stem}: {error}") from None
    given = {name: values[name] for name in chosen if name in own}
    return Step(path, notebook, given, values, parameters.changed(values, known))
