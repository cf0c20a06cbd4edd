"""A Markdown or Word document as headings, paragraphs, list items, quotations, code and tables."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from convsum_lib.readers.names import is_person
from convsum_lib.readers.values import CLOCK

_COLUMNS = {
    "name": r"speakers?(?: name)?|name|who|participant|person|sprecher(?:in)?|locuteur|intervenant|hablante",
    "text": r"text|texte|texto|transcri\w+|dialog(?:ue)?|utterance|speech|content|said|comments?|message"
    r"|statement|remarks?|what (?:was|they) said|beitrag",
    "time": r"time(?: ?stamp| ?code|span)?|start(?: time)?|zeit",
}
_TASKS = re.compile(
    r"(?:action|decision|task|next step|resolution|outcome|to-?do)s?(?: (?:items?|points?|required|made))?"
    r"|what|aufgabe|maßnahme|beschluss|décision|tâche|acción|tarea",
    re.I,
)
_NO_DETAIL = re.compile(r"[-–]?|\d{1,3}\.?")

CHECKBOX = re.compile(r"^\[[ xX]\] ")


class Block(NamedTuple):
    """A stretch of a document, without its markup."""

    kind: Literal["heading", "paragraph", "item", "quote", "code"]
    text: str
    level: int = 0
    """A heading's level, or how many lists it is in."""


def table_blocks(rows: list[list[str]]) -> list[Block] | None:
    """A table of who said what as paragraphs like ``[0:03] Ann: Hello.``, or one of actions as a list.

    None for any other table.

    >>> table_blocks([["Text", "Speaker"], ["Hello.", "Ann"]])[0].text
    'Ann: Hello.'
    """
    rows = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
    if not rows:
        return None
    places = {
        column: place
        for column, pattern in _COLUMNS.items()
        for place, cell in enumerate(rows[0])
        if re.fullmatch(pattern, cell.rstrip(":"), re.I)
    }
    if places.keys() >= {"name", "text"}:
        rows = rows[1:]
    elif tasks := [place for place, cell in enumerate(rows[0]) if _TASKS.fullmatch(cell.rstrip(":"))]:
        return [_task(row, tasks[0]) for row in rows[1:]] or None
    elif not (places := _unheaded(rows)):
        return None
    blocks = []
    for row in rows:
        name, text, time = ("".join(row[places.get(column, len(row)) :][:1]) for column in _COLUMNS)
        stamp = re.search(CLOCK, time)
        if len(row) == 1:  # a cell that spans the table
            blocks.append(Block("paragraph", row[0]))
        else:
            name = " ".join(name.rstrip(":").split())
            blocks.append(
                Block("paragraph", (f"[{stamp[0]}] " if stamp else "") + f"{name}: " * bool(name) + text)
            )
    return blocks


def _task(row: list[str], place: int) -> Block:
    """A row as one item, so that an action is not selected without its owner and date."""
    task = " ".join("".join(row[place : place + 1]).split())
    others = [
        " ".join(cell.split()) for cell in row[:place] + row[place + 1 :] if not _NO_DETAIL.fullmatch(cell)
    ]
    details = f" ({', '.join(others)})" * bool(others)
    return Block("item", task.removesuffix(".") + details + "." * task.endswith("."), 1)


def _unheaded(rows: list[list[str]]) -> dict[str, int]:
    """The columns of a table without a header, if names that come again stand before its last column."""
    width = len(rows[0])
    if width not in (2, 3) or any(len(row) != width for row in rows):
        return {}
    timed = [place for place in range(width - 1) if re.search(CLOCK, rows[-1][place])]
    named = [place for place in range(width - 1) if place not in timed]
    names = [row[named[0]].rstrip(":") for row in rows if row[named[0]]] if len(named) == 1 else []
    if len(set(names)) == len(names) or not all(map(is_person, names)):
        return {}
    return dict(zip(_COLUMNS, [named[0], width - 1, *timed], strict=False))


def outline(blocks: Iterable[Block]) -> str:
    """The blocks as text, in which only headings, lists and code are marked, as Markdown marks them."""
    return "\n\n".join(_marked(blocks))


def _marked(blocks: Iterable[Block]) -> Iterator[str]:
    for kind, text, level in blocks:
        if kind == "heading":
            yield f"{'#' * level} {' '.join(text.split())}"
        elif kind == "code":
            yield f"````\n{text}\n````"
        elif level:
            indent, text = "  " * level, CHECKBOX.sub("", text)
            yield (indent[2:] + "- " if kind == "item" else indent) + text.replace("\n", "\n" + indent)
        else:
            yield text
