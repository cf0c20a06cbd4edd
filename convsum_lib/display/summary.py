"""Summaries as text, Markdown, an HTML page, JSON or CSV. Users' text stays text in all of them."""

import pickle
import re
import tempfile
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import pandas as pd

from convsum_lib.conversations import complete
from convsum_lib.display.digest import Entry, index_first
from convsum_lib.display.layout import Line, sections
from convsum_lib.display.outline import Outline, outlines, with_headings
from convsum_lib.errors import InputError
from convsum_lib.readers.delimited import CONTROLS
from convsum_lib.readers.tables import to_csv
from convsum_lib.summarizer import explain as reasons
from convsum_lib.summarizer.scoring import ModelChoice

FORMATS = ("text", "markdown", "html", "json", "csv")

_MARKUP = re.compile(r"[\\`*_\[\]|~$#]|^[-+=]|^(\d+)([.)])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def render(
    table: pd.DataFrame, format: str = "text", explain: bool = False, model: ModelChoice = None
) -> str:
    """The result of `summarize` as the ``convsum summarize`` command prints it.

    Parameters
    ----------
    table
        A table with ``score`` and ``selected``.
    format
        ``"text"``, ``"markdown"``, ``"html"``, ``"json"`` or ``"csv"``.
    explain
        Whether to give scores and their reasons. The HTML page always has them.
    model
        The model file that `summarize` was given, from which the reasons come.
    """
    if format not in FORMATS:
        raise InputError(f"format is one of {', '.join(FORMATS)}, not {format!r}")
    table = complete(table)
    if "score" not in table or "selected" not in table:
        raise InputError("the table has no 'score' and 'selected'; summarize(table) adds them")
    return "".join(stream([annotate(table, format, explain, model)], format, explain))


def annotate(table: pd.DataFrame, format: str, explain: bool, model: ModelChoice) -> pd.DataFrame:
    """Add to a summarized table what `stream` shows: topic headings, and ``score_reason`` if it is wanted."""
    if explain or format == "html":
        table = table.assign(score_reason=reasons(table, model).to_numpy())
    return with_headings(table)


def stream(tables: Iterable[pd.DataFrame], format: str, explain: bool, width: int = 0) -> Iterator[str]:
    """One document from annotated tables, in pieces, holding one table at a time.

    Text is wrapped to ``width`` columns, unless that is 0.
    """
    if format == "json":
        return _json(tables)
    if format == "csv":
        return _csv(tables)
    return _document(iter(tables), format, explain, width)


def _document(tables: Iterator[pd.DataFrame], format: str, explain: bool, width: int) -> Iterator[str]:
    has_roles = False

    def read() -> Iterator[Outline]:
        nonlocal has_roles
        for table in tables:
            has_roles |= "role" in table
            yield from outlines(table, everything=format == "html")

    others = read()
    first = list(islice(others, 2))
    conversations, indexed = chain(first, others), len(first) > 1 and has_roles

    def body(conversations: Iterable[Outline]) -> Iterator[str]:
        for place, outline in enumerate(conversations):
            number = place + 1 if indexed else 0
            lines = (
                _text(outline, number, explain, width)
                if format == "text"
                else _markdown(outline, number, explain)
            )
            yield "\n" * (place > 0) + "\n".join(lines) + "\n"

    def document(index: list[Entry], body: Iterator[str]) -> Iterator[str]:
        lines = _text_index(index, width) if format == "text" else _markdown_index(index)
        return chain((line + "\n" for line in lines), "\n", body)

    if format == "html" and first:
        from convsum_lib.display.page import page

        yield from page(conversations, single=len(first) == 1)
    else:
        yield from index_first(conversations, body, document) if indexed else body(conversations)


def _notes(line: Line, explain: bool) -> list[str]:
    notes = [line.note] if line.note else []
    if explain:
        notes.append(f"score {line.sentence.score:.2f}: {line.sentence.reason}".removesuffix(": "))
    return notes


def _about(entry: Entry) -> str:
    return f" ({entry.extent})" * bool(entry.extent) + f": {entry.outcomes}" * bool(entry.outcomes)


def _indented(line: str, depth: int, width: int, hanging: int = 2) -> str:
    line, indent = " " * depth + line, " " * (depth + hanging)
    if not width:
        return line
    return textwrap.fill(
        line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _text_index(index: list[Entry], width: int) -> Iterator[str]:
    title, digits = f"{len(index):,} conversations", len(str(len(index)))
    yield from (title, "=" * len(title))
    for entry in index:
        yield _indented(f"{entry.number:{digits}}. {entry.title}{_about(entry)}", 2, width, digits + 2)


def _text(outline: Outline, number: int, explain: bool, width: int) -> Iterator[str]:
    title = f"{number}. {outline.title}" if number else outline.title
    yield from (title, "=" * min(len(title), width or 100), outline.facts)
    above = ""
    for heading, lines, kind in sections(outline):
        margin = 2 * (kind == "subtopic")
        yield "\n" * (above != "rest") + " " * margin + heading if heading else ""
        above = kind
        for line in lines:
            sentence, depth = line.sentence, 2 + margin + 2 * line.depth
            when = f"[{sentence.when}] " if sentence.when else ""
            speaker = f"{sentence.speaker}: " if sentence.speaker else ""
            by = "- " if kind == "message" else "↳ " * (line.depth > 0) + when + speaker
            yield _indented(by + sentence.text, depth, width)
            for note in _notes(line, explain):
                yield _indented(f"({note})", depth + 4, width)


def _markdown_index(index: list[Entry]) -> Iterator[str]:
    yield from (f"# {len(index):,} conversations", "")
    for entry in index:
        yield f"- [{entry.number}. {_literal(entry.title)}](#c{entry.number}){_about(entry)}"


def _markdown(outline: Outline, number: int, explain: bool) -> Iterator[str]:
    anchor = f'<a id="c{number}"></a>{number}. ' if number else ""
    yield from (f"# {anchor}{_literal(outline.title)}", "", f"*{outline.facts}*")
    for heading, lines, kind in sections(outline):
        level = "###" if kind == "subtopic" else "##"
        yield f"\n{level} {_literal(heading)}" + "\n" * bool(lines) if heading else ""
        for line in lines:
            sentence, margin = line.sentence, "  " * line.depth
            when = f"`{sentence.when}` " if sentence.when else ""
            speaker = f"**{_literal(sentence.speaker)}**: " if sentence.speaker else ""
            by = "" if kind == "message" else "↳ " * (line.depth > 0) + when + speaker
            yield f"{margin}- {by}{_literal(sentence.text)}"
            for note in _notes(line, explain):
                yield f"{margin}  - *{_literal(note)}*"


def _literal(text: str) -> str:
    r"""Markdown that shows the text as it is.

    >>> print(_literal("1. *See* <b>[this](x)"))
    1\. \*See\* &lt;b&gt;\[this\](x)
    """
    escaped = _MARKUP.sub(lambda mark: f"{mark[1]}\\{mark[2]}" if mark[1] else f"\\{mark[0]}", text)
    return escaped.translate(_ENTITIES)


def _json(tables: Iterable[pd.DataFrame]) -> Iterator[str]:
    opening = "[\n"
    for table in filter(len, tables):
        rows = table.to_json(orient="records", lines=True, force_ascii=False, date_format="iso")
        rows = re.sub(f"[{CONTROLS}]", lambda control: f"\\u{ord(control[0]):04x}", rows)
        yield opening + rows.rstrip("\n").replace("\n", ",\n")
        opening = ",\n"
    yield "\n]\n" if opening == ",\n" else "[]\n"


def _csv(tables: Iterable[pd.DataFrame]) -> Iterator[str]:
    # The header needs every table's columns, so the tables wait in a file that only this process can open.
    with tempfile.TemporaryFile() as waiting:
        columns: dict[str, None] = {}
        count = 0
        for table in tables:
            columns |= dict.fromkeys(table.columns)
            pickle.dump(table, waiting)
            count += 1
        waiting.seek(0)
        for place in range(count):
            yield to_csv(pickle.load(waiting).reindex(columns=list(columns)), header=place == 0)
