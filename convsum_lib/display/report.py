"""A run's ``report.html``: each notebook's question, figures and answer on one page."""

import re
from pathlib import Path

import jinja2
import nbformat
from nbconvert import HTMLExporter

from convsum_lib.notebook_files import READ_OTHERS, has_tag, load
from convsum_lib.run_folder import RunFolder, changed_parameters

WIDGET = "application/vnd.jupyter.widget-view+json"


def report_page(run: RunFolder) -> str:
    """One self-contained page, from the run's executed notebooks and its manifest."""
    exporter = HTMLExporter(
        template_name="basic", exclude_input=True, exclude_output_prompt=True, exclude_anchor_links=True
    )
    exporter.log.setLevel("ERROR")
    sections = []
    for path in sorted(run.path.glob("notebooks/*.ipynb")):
        notebook = load(path)
        title = next(
            (cell.source for cell in notebook.cells if cell.source.startswith("# ")), f"# {path.stem}"
        )
        notebook.cells = _worth_reporting(notebook.cells, whole=path.name.startswith(READ_OTHERS))
        body, _ = exporter.from_notebook_node(notebook)
        body = re.sub(r'href="(\w+\.ipynb)', r'href="notebooks/\1', body)
        sections.append({"name": path.stem, "title": title.splitlines()[0][2:], "body": body})
    source = Path(__file__).with_name("report.html.j2").read_text(encoding="utf-8")
    return jinja2.Template(source, autoescape=True).render(
        sections=sections,
        manifest=run.manifest,
        changed=changed_parameters(run.manifest["parameters"]),
        tables=sorted(path.name for path in run.path.glob("tables/*.csv")),
    )


def _worth_reporting(cells: list[nbformat.NotebookNode], whole: bool) -> list[nbformat.NotebookNode]:
    """The opening, the figures and the answer; or, ``whole``, everything up to the exercises."""
    kept: list[nbformat.NotebookNode] = []
    for cell in cells:
        if cell.source.startswith("## Exercises"):
            break
        whole = whole or cell.source.startswith("## The answer")
        if cell.cell_type == "code" and not has_tag(cell, "corpus-text"):
            shown = [output for output in cell.outputs if WIDGET not in output.get("data", {WIDGET})]
            shown = [o for o in shown if not o.data.get("text/markdown", "").startswith("> **Sample run")]
            cell.outputs = [output for output in shown if whole or "image/png" in output.data]
            kept += [cell] if cell.outputs else []
        elif cell.cell_type == "markdown" and (whole or not kept):
            kept.append(cell)
    return kept
