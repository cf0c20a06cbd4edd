"""A run's report: ``report.html`` with each question and answer, and a page per lesson in ``lessons/``."""

from collections.abc import Callable, Container
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from nbformat import NotebookNode

from convsum_lib.study import pages, sources
from convsum_lib.study.folder import Entry, RunFolder
from convsum_lib.study.notebooks import has_tag, load

WITHHELD = "This output quotes conversations, so it is only in the notebook when you run it."


def write_report(run: RunFolder) -> None:
    """Write the site from the run's executed notebooks and its manifest; ``report.html`` comes last."""
    manifest = run.manifest
    entries = {n: e for n, e in run.sound().items() if (run.path / "notebooks" / f"{n}.ipynb").is_file()}
    lessons = [_lesson(run, name, entry, entries) for name, entry in entries.items() if entry.get("finished")]
    site = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("site")), autoescape=True
    )
    site.globals |= {"lessons": lessons, "code_style": pages.CODE_STYLE}
    for lesson in lessons:
        page = site.get_template("lesson.html").render(lesson=lesson)
        run.files.write(f"lessons/{lesson['name']}.html", page.encode())
    own = {name for entry in entries.values() for name in entry["digests"]["own_files"]}
    page = site.get_template("report.html").render(
        sample=manifest["corpora"] == "sample",
        changed={n: Path(str(value)).name if n in own else value for n, value in manifest["changed"].items()},
        tables=[Path(name).name for name in run.files.names("tables/*.csv")],
    )
    run.files.write("report.html", page.encode())


def _lesson(run: RunFolder, name: str, entry: Entry, names: Container[str]) -> dict[str, Any]:
    cells = [c for c in load(run.path / "notebooks" / f"{name}.ipynb").cells if not has_tag(c, "check")]
    # The sample is ours to show. Corpora and a user's files are not.
    quotable = run.manifest["corpora"] == "sample" and not entry["digests"]["own_files"]

    def part(chosen: list[NotebookNode], prefix: str, with_code: bool) -> str:
        def keep(picture: bytes) -> str:
            file = f"{name}-{sources.digest(picture)[:8]}.png"
            run.files.write(f"lessons/{file}", picture)
            return prefix + quote(file)

        return pages.linked(
            "\n".join(_cell(c, entry, keep, quotable, with_code) for c in chosen), names, prefix
        )

    opening = next((cell.source for cell in cells if cell.source.startswith("# ")), f"# {name}")
    title, *paragraphs = opening.replace("\n", "\n\n", 1).split("\n\n")
    asked = [text for text in paragraphs if text.startswith("**Question")] or paragraphs
    question = next((text for text in asked if text.strip()), "").strip().removeprefix("**Question.**")
    said = [o.get("data", {}).get("text/markdown", "") for cell in cells for o in cell.get("outputs", [])]
    answer = part([cell for cell in cells if has_tag(cell, "answer")], "lessons/", with_code=False)
    return {
        "name": name,
        "title": title[2:],
        "question": pages.linked(pages.markdown(question), names, "lessons/"),
        "answer": pages.without_headings(answer),
        "body": part(cells, "", with_code=True),
        "shows_published": any("**published tables**" in text for text in said),
    }


def _cell(
    cell: NotebookNode, entry: Entry, keep: Callable[[bytes], str], quotable: bool, with_code: bool
) -> str:
    if cell.cell_type != "code":
        return pages.markdown(cell.source) if cell.cell_type == "markdown" else ""
    if has_tag(cell, "injected-parameters"):  # papermill's own holds local paths
        shown = {n: v for n, v in entry["changed"].items() if n not in entry["digests"]["own_files"]}
        lines = [f"{name} = {value!r}" for name, value in shown.items()]
        return pages.code("\n".join(["# In this run", *lines])) if lines else ""
    withheld = has_tag(cell, "corpus-text") and not quotable
    shown_outputs = f"<p><em>{WITHHELD}</em></p>" if withheld else pages.outputs(cell, keep)
    source = pages.code(cell.source) if with_code else ""
    if source and (has_tag(cell, "parameters") or "Lesson(" in cell.source):
        title = "Parameters" if has_tag(cell, "parameters") else "Imports and set-up"
        source = f"<details><summary>{title}</summary>{source}</details>"
    return source + shown_outputs
