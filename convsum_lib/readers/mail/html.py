"""An HTML body as the plain text that its client would have sent, with ``>`` before quoted lines."""

import re
from collections.abc import Mapping

from lxml import etree

from convsum_lib.errors import InputError

MAX_QUOTE_DEPTH = 500

_CELL = "\0"
_HIDDEN = frozenset(["style", "script", "title", "xml", "template"])
_LINES = frozenset(
    ["div", "tr", "li", "dt", "dd", "section", "article", "header", "footer", "center", "address"]
)
_PARAGRAPHS = frozenset(
    ["p", "pre", "hr", "table", "ul", "ol", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"]
)
_INVISIBLE = re.compile(r"display: ?none", re.IGNORECASE)
_SIGNATURE = re.compile(r"gmail_signature|moz-signature")
_CITATION = re.compile(r"cite|quote|border-left", re.IGNORECASE)
_INDENTATION = re.compile(r"border: ?none|margin-(?:top|right)|margin: ?0(?:px)? 0(?:px)? 0(?:px)? 40px")


def html_to_text(html: str) -> str:
    """Each block on a line of its own, and table rows one after another.

    >>> html_to_text("Yes &amp; no.<blockquote>Ready?</blockquote>").splitlines()[:3]
    ['Yes & no.', '', '> Ready?']
    """
    # A parser with a target builds no tree, so it has no limit on depth past which text would be lost.
    parser = etree.HTMLParser(target=_Writer(), encoding="utf-8", huge_tree=True)
    parser.feed(html.replace("\0", "").encode() or b" ")
    return parser.close()


class _Writer:
    """Turns the parser's events into lines."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.pieces: list[str] = []
        self.open: list[tuple[str, str]] = []
        """For each open element, how it breaks the text and what it does to the text inside."""
        self.row = 0
        """The line on which the latest table row began."""
        self.inside = {"": 0, "hidden": 0, "quote": 0, "pre": 0}

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        looks = " ".join(attributes.values()) if attributes else ""
        kind = "line" if tag in _LINES or "MsoNormal" in looks else "paragraph" if tag in _PARAGRAPHS else ""
        role = ""
        if tag in _HIDDEN or (looks and _INVISIBLE.search(looks)):
            role = "hidden"
        elif tag == "blockquote" and (_CITATION.search(looks) or not _INDENTATION.search(looks)):
            role = "quote"
        elif tag == "pre":
            role = "pre"
        self.separate(kind)
        self.open.append((kind, role))
        self.inside[role] += 1
        if self.inside["quote"] > MAX_QUOTE_DEPTH:
            raise InputError(f"quotations are nested over {MAX_QUOTE_DEPTH} deep")
        if tag == "br":
            self.end_line()
        elif tag == "li":
            self.data("* ")
        elif tag == "tr":
            if self.pieces[-1:] == [_CELL]:  # the row above ends in an empty cell
                self.end_line()
            self.row = len(self.lines)
        elif tag in ("td", "th"):
            self.next_cell()
        elif kind and _SIGNATURE.search(looks):
            self.data("--")
            self.end_line()

    def end(self, tag: str) -> None:
        if self.open:
            kind, role = self.open.pop()
            self.separate(kind)
            self.inside[role] -= 1

    def data(self, text: str) -> None:
        if self.inside["hidden"]:
            return
        if self.inside["pre"]:
            *whole, text = text.split("\n")
            for line in whole:
                self.pieces.append(line)
                self.end_line()
        if self.pieces[-1:] not in ([], [_CELL]) or text.strip(" \t\r\n"):
            self.pieces.append(text)

    def next_cell(self) -> None:
        """Keep a row of short cells on one line, though Outlook makes a paragraph of each."""
        cells = self.lines[self.row :] if len(self.lines) - self.row < 4 else []
        filled = [text for line in cells if (text := line.lstrip("> "))]
        if not self.pieces and len(filled) == 1 and len(filled[0].rpartition("\t")[2]) < 60:
            self.pieces = [filled[0].replace("\t", _CELL)]
            del self.lines[self.row :]
        if self.pieces:
            self.pieces.append(_CELL)

    def separate(self, kind: str) -> None:
        if kind and self.pieces and self.pieces != ["* "] and self.pieces[-1] != _CELL:
            self.end_line()
        if kind == "paragraph" and not self.pieces:
            self.end_line()

    def end_line(self) -> None:
        cells = "".join(self.pieces).split(_CELL)
        text = "\t".join(cell if self.inside["pre"] else " ".join(cell.split()) for cell in cells)
        self.lines.append("> " * self.inside["quote"] + text)
        self.pieces = []

    def close(self) -> str:
        self.end_line()
        return "\n".join(self.lines)
