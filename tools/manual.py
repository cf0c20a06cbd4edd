"""The parts of the manual that are written from code and results, between marker comments."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from convsum_lib import notebook_files, parameters
from convsum_lib.files import write_text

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
    cells = {path.name[:2]: notebook_files.defaults(path) for path in sorted(notebook_files.find())}
    rows = []
    for name, field in parameters.declared().items():
        users, quick = [number for number, cell in cells.items() if name in cell], field.metadata["quick"]
        rows.append(
            {
                "Parameter": f"`{name}`",
                "Default": f"`{field.default!r}`",
                "Quick": "" if quick is None else f"`{quick!r}`",
                "Notebooks": "all" if len(users) == len(cells) else ", ".join(users),
                "Meaning": field.metadata["doc"],
            }
        )
    rows.sort(key=lambda row: (row["Notebooks"] != "all", row["Notebooks"][:2]))
    return markdown_table(pd.DataFrame(rows))
