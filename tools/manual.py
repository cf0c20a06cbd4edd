"""The parts of the manual that are written from code and results, between marker comments."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import papermill

from convsum_lib.files import write_text
from convsum_lib.study import notebooks, parameters

ROOT = Path(__file__).parent.parent
_BLOCK = re.compile(r"(<!-- begin ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def filled(page: str, blocks: Mapping[str, str]) -> str:
    """A page with the named blocks replaced.

    >>> filled("<!-- begin a -->\\nold\\n<!-- end -->", {"a": "new"}).split("\\n")
    ['<!-- begin a -->', 'new', '<!-- end -->']
    """
    return _BLOCK.sub(lambda m: f"{m[1]}{blocks[m[2]]}\n{m[3]}" if m[2] in blocks else m[0], page)


def pages() -> list[Path]:
    """The README and the pages under ``docs/``."""
    return [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def fill_pages(blocks: Mapping[str, str]) -> None:
    """Replace these blocks wherever the manual has them."""
    for page in pages():
        write_text(page, filled(page.read_text(encoding="utf-8"), blocks))


def markdown_table(table: pd.DataFrame) -> str:
    """A table's columns, without its index."""
    rows = [list(table.columns), ["---"] * table.shape[1], *table.fillna("").to_numpy().tolist()]
    return "\n".join("| " + " | ".join(str(cell).replace("|", r"\|") for cell in row) + " |" for row in rows)


def parameter_table() -> str:
    """Every parameter with its default, its quick value, the notebooks that have it, and its meaning."""
    rows = []
    for path in notebooks.packaged():
        defaults = {name: parameter.default for name, parameter in notebooks.parameters(path).items()}
        set_up = notebooks.set_up(notebooks.load(path))
        full, quick = (parameters.rehearse(set_up, defaults | {"preset": name}) for name in ("full", "quick"))
        for name, about in papermill.inspect_notebook(str(path)).items():
            shrinks = name != "preset" and quick[name] != full[name]
            rows.append(
                {
                    "Parameter": f"`{name}`",
                    "Default": f"`{full[name]!r}`",
                    "Quick": f"`{quick[name]!r}`" if shrinks else "",
                    "Notebooks": path.name[:2],
                    "Meaning": about["help"][:1].upper() + about["help"][1:],
                }
            )
    alike = pd.DataFrame(rows).groupby(["Parameter", "Default", "Quick"], sort=False, as_index=False)
    table = alike.agg({"Notebooks": ", ".join, "Meaning": "first"})
    table = table.replace({"Notebooks": {", ".join(path.name[:2] for path in notebooks.packaged()): "all"}})
    return markdown_table(table.sort_values("Notebooks", key=lambda users: users != "all", kind="stable"))
