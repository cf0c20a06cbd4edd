"""Markdown as blocks of plain text: a link gives its words, and escapes and marks are gone."""

import html
import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from convsum_lib.readers.blocks import Block, table_blocks
from convsum_lib.readers.names import label
from convsum_lib.readers.prose import prose_lines
from convsum_lib.readers.values import CLOCK

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n((?:#.*\n)*[\w-]+ ?[:=].*\n(?:.*\n){0,200}?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
_TITLE = re.compile(r"^title ?[:=] *([\"']?)(.*)\1$", re.I | re.M)
_HEADING = re.compile(r"^#{1,6} \S", re.M)
_ANCHOR = re.compile(r"\{#[^{}]{1,200}\}$")
# Other text between < and >, such as List<String>, is what someone typed.
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|</?(?:a|b|blockquote|br|center|code|dd|details|div|dl|dt|em|font|h\d|hr|i|img|kbd|li|mark"
    r"|ol|p|picture|pre|source|span|strong|su[bp]|summary|t[dhrt]|table|tbody|thead|ul?|video)(?:[\s/][^<>]*)?>",
    re.I | re.S,
)
_SUMMARY = re.compile(r"<summary>[^<]{0,200}</summary>", re.I)
_OWN_LINE = re.compile(rf"[\[(]?{CLOCK}|.{{0,80}}\d:\d\d\W{{0,2}}$")
_NOTE_MARK = re.compile(
    r"\A\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]\s*|^\[\^\w{1,20}\]: |(?<=\S)\[\^\w{1,20}\]", re.I | re.M
)
_BREAK_IN_BOLD = re.compile(r"(?m)^\*\*(?: +|\\)\n(?=\S)")  # as Teams' Word files are converted
_MARKS = re.compile(r"[\n\\`*_~\[<&]")
_STRUCK = {"s_open": 1, "s_close": -1}
_WRAPPED_FROM = 50


def looks_like_markdown(text: str) -> bool:
    """Whether text has front matter, opens with a heading, or has several."""
    opening = text[:20_000].lstrip()
    return bool(front_matter(text)[0] or _HEADING.match(opening) or len(_HEADING.findall(opening)) > 1)


def front_matter(text: str) -> tuple[str, str]:
    """The title in a document's front matter, and the text below that."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return "", text
    title = _TITLE.search("\n".join(map(str.rstrip, found[2].split("\n"))))
    return title[2] if title else "", text[found.end() :]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # only Markdown pays for the import

    parser = MarkdownIt("js-default", {"html": True})
    # "[Ann]: Yes." is speech, and defines no link.
    parser.validateLink = lambda url: bool(re.search(r"[/:#]|\w\.\w|^$", url))  # type: ignore[method-assign]
    return parser.disable("inline")  # most text has no marks, so `_plain` parses only what has


def markdown_blocks(text: str) -> Iterator[Block]:
    """The blocks of a document or a post. Pictures, comments and what is struck out are left out.

    >>> [block[:2] for block in markdown_blocks("## Plan\\n- See [the *list*](https://a.org)\\\\.")]
    [('heading', 'Plan'), ('item', 'See the list.')]
    """
    links: dict[str, Any] = {}
    tokens = iter(_parser().parse(_BREAK_IN_BOLD.sub("**", text), links))
    lists = quotes = heading = 0
    opens_item = False
    for token in tokens:
        found: list[Block] = []
        if token.type.startswith("list_item"):
            lists, opens_item = lists + token.nesting, token.nesting > 0
        elif token.type.startswith("blockquote"):
            quotes += token.nesting
        elif token.type.startswith("heading"):
            heading = int(token.tag[1]) * (token.nesting > 0) * (1 if token.markup[0] == "#" else -1)
        elif token.type == "table_open":
            found = _table(takewhile(lambda inside: inside.type != "table_close", tokens), links)
        elif token.type == "fence":
            found = [Block("code", token.content.rstrip())]
        elif token.type == "code_block":  # people indent notes too
            found = [
                Block(
                    "paragraph" if all(prose_lines(token.content.split("\n"))) else "code",
                    token.content.rstrip(),
                )
            ]
        elif token.type == "html_block":
            kind = "code" if "<pre" in token.content or "<table" in token.content else "paragraph"
            found = [Block(kind, html.unescape(_TAG.sub("", _SUMMARY.sub("", token.content))).strip())]  # type: ignore[arg-type]
        elif token.type == "inline":
            said = _NOTE_MARK.sub("", _plain(token, links))
            # A rule typed right under a paragraph makes a heading of it by mistake.
            if heading > 0 or (heading and "\n" not in token.content and not said.endswith((".", "!"))):
                found = [Block("heading", _ANCHOR.sub("", said).strip(), abs(heading))]
            elif not any(prose_lines(token.content.split("\n"))) and "](" not in token.content:
                found = [Block("code", token.content)]
            else:
                found, opens_item = [Block("item" if opens_item else "paragraph", said, lists)], False
        for block in found:
            if block.text.strip():
                yield Block("quote", block.text, lists) if quotes else block


def _table(tokens: Iterator["Token"], links: dict[str, Any]) -> list[Block]:
    rows: list[list[str]] = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_plain(token, links))
    lines = (" | ".join(" ".join(cell.split()) for cell in row) for row in rows)
    return table_blocks(rows) or [Block("code", "\n".join(lines))]


def _plain(inline: "Token", links: dict[str, Any]) -> str:
    """The text, with wrapped lines joined again."""
    if not _MARKS.search(inline.content):
        return inline.content.strip()
    lines: list[list[str]] = [[]]
    hard, struck = set(), 0
    for token in _parser().inline.parse(inline.content, _parser(), links, []):
        struck += _STRUCK.get(token.type, 0)
        if (
            token.type in ("softbreak", "hardbreak")
            or token.type == "html_inline"
            and token.content[:3] == "<br"
        ):
            if token.type != "softbreak":
                hard.add(len(lines))
            lines.append([])
        elif not struck and token.type != "image":
            lines[-1].append(_TAG.sub("", token.content) if token.type == "html_inline" else token.content)
    texts = ["".join(line).strip() for line in lines]
    prose, parts = prose_lines(texts) if texts[1:] else [], texts[:1]
    for place, text in enumerate(texts[1:], 1):
        above = texts[place - 1]
        wrapped = place not in hard and len(above) >= _WRAPPED_FROM and prose[place] and prose[place - 1]
        wrapped &= (len(above) <= 120 or text[:1].islower()) and not (label(text)[0] or _OWN_LINE.match(text))
        parts += [" " if wrapped else "\n", text]
    return "".join(parts)
