"""The HTML page: one file, which asks the network for nothing and can be read without its one script."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import jinja2

from convsum_lib.display.digest import Entry, index_first
from convsum_lib.display.layout import sections
from convsum_lib.display.outline import Outline

CONVERSATIONS_PER_PAGE = 25
SENTENCES_PER_PAGE = 400

_TEMPLATES = Path(__file__).parent / "templates"


def page(conversations: Iterable[Outline], single: bool) -> Iterator[str]:
    """The page in pieces, holding only a page's worth of conversations at a time."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {
        "single": single,
        "sections": sections,
        "conversations_per_page": CONVERSATIONS_PER_PAGE,
        "sentences_per_page": SENTENCES_PER_PAGE,
    }

    def body(conversations: Iterable[Outline]) -> Iterable[str]:
        pieces = environment.get_template("summary.body.html").stream(conversations=conversations)
        pieces.enable_buffering(500)
        return pieces

    def document(index: list[Entry], body: Iterator[str]) -> Iterable[str]:
        script = (_TEMPLATES / "summary.js").read_text(encoding="utf-8")
        pin = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        template = environment.get_template("summary.html")
        return template.generate(index=index, body=body, script=script, pin=pin)

    return index_first(conversations, body, document)
