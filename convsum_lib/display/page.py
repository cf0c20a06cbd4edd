"""The HTML page: one file without scripts, which asks the network for nothing."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import jinja2

from convsum_lib.display.outline import Outline

CONVERSATIONS_PER_PAGE = 25
SENTENCES_PER_PAGE = 400


def page(conversations: Iterable[Outline]) -> Iterator[str]:
    """The page in pieces, holding only a page's worth of conversations at a time."""
    conversations = iter(conversations)
    first = list(islice(conversations, 2))
    if not first:
        return
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    pieces = environment.get_template("summary.html").stream(
        title=first[0].title if len(first) == 1 else "Summaries",
        single=len(first) == 1,
        conversations=chain(first, conversations),
        conversations_per_page=CONVERSATIONS_PER_PAGE,
        sentences_per_page=SENTENCES_PER_PAGE,
    )
    pieces.enable_buffering(2000)
    yield from pieces
