"""An executed notebook as it may be committed: no corpus text, widgets, logs or local paths."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from itertools import count

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_notebook, new_output

from convsum_lib import corpora
from convsum_lib.display.report import WIDGET
from convsum_lib.notebook_files import has_tag

QUOTATION_WORDS = 10
"""This many words in a row, shared with a corpus sentence, count as quoting it."""

LOCAL_PATH = re.compile(r"(?<![\w.:/<-])/(home|Users|root|tmp|work|var|opt|mnt|private)/|\b[A-Z]:\\\\\w")

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def for_publishing(executed: NotebookNode, collection: str) -> NotebookNode:
    """A copy with only the outputs that a reader without a kernel can use, stamped with their origin."""
    cells: list[NotebookNode] = []
    counts = count(1)
    for cell in executed.cells:
        if has_tag(cell, "injected-parameters"):
            continue
        tags = cell.metadata.get("tags")
        cell = from_dict({**cell, "id": f"cell-{len(cells)}", "metadata": {"tags": tags} if tags else {}})
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = next(counts), _public_outputs(cell)
        cells.append(cell)
    origin = {"corpora": collection, "code": code_digest(cells)}
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}, "convsum": origin}
    return new_notebook(cells=cells, metadata=metadata)


def code_digest(cells: Iterable[NotebookNode]) -> str:
    """What ties a notebook's outputs to the code cells that made them."""
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]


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
    sentences = (
        text for name in ("ami", "icsi", "bc3", "enron") for text in corpora.load(name).text.tolist()
    )
    return {" ".join(passage) for text in sentences for passage in _passages(text) if passage in ours}


def _passages(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"[a-z]+", text.lower())
    return zip(*(words[start:] for start in range(QUOTATION_WORDS)), strict=False)


def _public_outputs(cell: NotebookNode) -> list[NotebookNode]:
    if has_tag(cell, "corpus-text"):
        return [_note("Run the notebook to see this output, which quotes the corpus.")]
    outputs = []
    for output in cell.outputs:
        data = output.get("data", {})
        if WIDGET in data:
            if "it/s]" not in data.get("text/plain", "") and "s/it]" not in data.get("text/plain", ""):
                outputs.append(_note("Run the notebook in JupyterLab to use the controls here."))
        elif data:
            outputs.append(new_output("display_data", data, metadata=output.metadata))
        elif output.get("name") != "stderr":
            outputs.append(output)
    return outputs


def _note(text: str) -> NotebookNode:
    return new_output("display_data", {"text/markdown": f"*{text}*"})
