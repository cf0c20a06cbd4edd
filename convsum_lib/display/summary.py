"""Summaries as text, Markdown, an HTML page, JSON or CSV. Users' text stays text in all of them."""

import pickle
import re
import tempfile
import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

import pandas as pd

from convsum_lib.conversations import complete
from convsum_lib.display.outline import Outline, Sentence, outlines, with_headings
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
    conversations = (outline for table in tables for outline in outlines(table, everything=format == "html"))
    if format == "html":
        from convsum_lib.display.page import page

        return page(conversations)
    blocks = (_text(c, explain, width) if format == "text" else _markdown(c, explain) for c in conversations)
    return ("\n" * (place > 0) + "\n".join(lines) + "\n" for place, lines in enumerate(blocks))


def _sections(outline: Outline, escape: Callable[[str], str] = str) -> Iterator[tuple[str, list[Sentence]]]:
    """A meeting's topics or a thread's messages, each with its heading."""
    groups = [
        list(some) for _, some in groupby(outline.summary, lambda s: s.turn if outline.is_mail else s.topic)
    ]
    for group in groups:
        first = group[0]
        heading = ", ".join(filter(None, [first.speaker, first.when])) if outline.is_mail else first.heading
        if outline.is_mail and not heading and len(groups) > 1:
            heading = "Unknown author"
        yield escape(heading), group


def _why(sentence: Sentence) -> str:
    return f"score {sentence.score:.2f}: {sentence.reason}".removesuffix(": ")


def _text(outline: Outline, explain: bool, width: int) -> Iterator[str]:
    def indented(line: str, depth: int) -> str:
        line, hanging = " " * depth + line, " " * (depth + 2)
        if not width:
            return line
        return textwrap.fill(
            line, width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
        )

    yield from (outline.title, "=" * min(len(outline.title), width or 100), outline.facts)
    for heading, sentences in _sections(outline):
        yield "\n" + heading if heading else ""
        for sentence in sentences:
            when = f"[{sentence.when}] " if sentence.when else ""
            speaker = f"{sentence.speaker}: " if sentence.speaker else ""
            yield indented(("- " if outline.is_mail else when + speaker) + sentence.text, 2)
            if explain:
                yield indented(f"({_why(sentence)})", 6)


def _markdown(outline: Outline, explain: bool) -> Iterator[str]:
    yield from (f"# {_literal(outline.title)}", "", f"*{outline.facts}*")
    for heading, sentences in _sections(outline, _literal):
        yield f"\n## {heading}\n" if heading else ""
        for sentence in sentences:
            when = f"`{sentence.when}` " if sentence.when else ""
            speaker = f"**{_literal(sentence.speaker)}**: " if sentence.speaker else ""
            yield f"- {'' if outline.is_mail else when + speaker}{_literal(sentence.text)}"
            if explain:
                yield f"  - *{_literal(_why(sentence).strip())}*"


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
