"""An executed notebook as it may be committed: no corpus text, logs or local paths."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_notebook, new_output

from convsum_lib import corpora
from convsum_lib.study.notebooks import KERNEL, has_tag
from convsum_lib.study.report import WITHHELD

QUOTATION_WORDS = 10
"""This many words in a row, shared with a corpus sentence, count as quoting it."""

LOCAL_PATH = re.compile(r"(?<![\w.:/<-])/(home|Users|root|tmp|work|var|opt|mnt|private)/|\b[A-Z]:\\\\\w")

_AUTHORED = ("tags", "wrong")  # the rest of a cell's metadata is papermill's or Jupyter's


def for_publishing(executed: NotebookNode, origin: Mapping[str, Any]) -> NotebookNode:
    """A copy with only the outputs that may be committed, stamped with their origin."""
    cells: list[NotebookNode] = []
    counts = count(1)
    for cell in executed.cells:
        if has_tag(cell, "injected-parameters"):
            continue
        kept = {key: cell.metadata[key] for key in _AUTHORED if cell.metadata.get(key)}
        cell = from_dict({**cell, "id": f"cell-{len(cells)}", "metadata": kept})
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = next(counts), _public_outputs(cell)
        cells.append(cell)
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}, "convsum": origin}
    return new_notebook(cells=cells, metadata=from_dict(metadata))


def readable_text(notebook: NotebookNode) -> str:
    """Everything in a notebook but its images."""
    parts = [cell.source for cell in notebook.cells]
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        parts += [output.get("text", "")]
        parts += [str(value) for kind, value in output.get("data", {}).items() if kind != "image/png"]
    return "\n".join(parts)


def corpus_quotations(texts: Iterable[str]) -> set[str]:
    """The passages of these texts that stand in the published corpora too."""
    ours = {passage for text in texts for passage in _passages(text)}
    sentences = (text for name in corpora.NAMES for text in corpora.load(name).text.tolist())
    return {" ".join(passage) for text in sentences for passage in _passages(text) if passage in ours}


def _passages(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"[a-z]+", text.lower())
    return zip(*(words[start:] for start in range(QUOTATION_WORDS)), strict=False)


def _public_outputs(cell: NotebookNode) -> list[NotebookNode]:
    if has_tag(cell, "corpus-text"):
        return [new_output("display_data", {"text/markdown": f"*{WITHHELD}*"})]
    return [
        new_output("display_data", output.data, metadata=output.metadata) if "data" in output else output
        for output in cell.outputs
        if output.get("name") != "stderr" and output.get("data") != {}
    ]
