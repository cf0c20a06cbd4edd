"""Written messages as the conversation table, with a turn for each."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import pandas as pd

from convsum_lib.conversations import is_calendar_time
from convsum_lib.errors import InputError
from convsum_lib.files import encodable
from convsum_lib.readers.prose import text_rows
from convsum_lib.readers.sentences import tidy

MAX_POSTS = 1_000_000
"""The most messages in one file or channel."""


class Row(NamedTuple):
    """A sentence, or a line that is not prose."""

    text: str
    prose: bool = True
    quoted: bool = False


class Post(NamedTuple):
    """A message."""

    author: str
    sent: float
    rows: list[Row]


class Thread(NamedTuple):
    """A conversation."""

    title: str
    posts: list[Post]
    name: str = ""
    """By default the title and the day on which it began, as in mail."""


def typed_rows(text: str) -> list[Row]:
    """The rows of a message that was typed into a chat."""
    return [Row(tidy(row) if prose else row, prose) for row, prose in text_rows(text) if row.strip()]


def check_count(messages: int) -> None:
    """Refuse a chat that is past the limit."""
    if messages > MAX_POSTS:
        raise InputError(f"more than the limit of {MAX_POSTS:,} messages for a chat")


def post_table(threads: Iterable[Thread]) -> pd.DataFrame:
    """A row for each sentence. Posts without text take no turn."""
    rows, seen = [], Counter[str]()
    for title, posts, name in threads:
        if not (posts := [post for post in posts if post.rows]):
            continue
        if not name and is_calendar_time(posts[0].sent):
            name = f"{title} ({datetime.fromtimestamp(0, UTC) + timedelta(seconds=posts[0].sent):%Y-%m-%d})"
        name, title = encodable(name or title), encodable(title)
        seen[name] += 1
        name += f", {seen[name]}" * (seen[name] > 1)
        for turn, post in enumerate(posts):
            author = tidy(post.author)
            rows += [
                (name, title, author, turn, post.sent, text, quoted, prose)
                for text, prose, quoted in post.rows
            ]
    types = {"conversation": "str", "title": "str", "speaker": "str", "turn": "int64", "start": "float64"}
    types |= {"text": "str", "quoted": "bool", "prose": "bool"}
    return pd.DataFrame(rows, columns=list(types)).astype(types).assign(modality="email")
