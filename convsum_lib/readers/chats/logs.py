"""Chats saved as text, in any of the `layouts`."""

import re
from math import nan

import pandas as pd

from convsum_lib.readers.chats.channels import conversations, titled
from convsum_lib.readers.chats.clock import sent_times
from convsum_lib.readers.chats.posts import Post, check_count, post_table, typed_rows
from convsum_lib.readers.layouts import Entry, Layout, scan, typed
from convsum_lib.readers.sentences import has_ended

_DAY_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_.]?([01]\d)[-_.]?([0-3]\d)(?!\d)")


def log_table(text: str, layout: Layout, name: str, day_first: bool | None) -> pd.DataFrame:
    """The messages that people typed. A log without dates takes its day from ``name``, if that has one."""
    check_count(text.count("\n") // 5)
    heads, bodies = [Entry("")], [[""]]
    for entry in scan(text, layout):
        if entry.is_head:
            heads.append(entry)
            bodies.append([entry.text.rstrip()])
        elif len(heads) > 1 or has_ended(entry.text.strip()):  # a title above the messages is left out
            bodies[-1].append(entry.text.rstrip())
    check_count(len(heads))
    day = _DAY_IN_NAME.search(name) if layout.kind == "channel" else None
    named = [("-".join(day.groups()), "")] if day else []
    times = sent_times(named + [(head.date, head.time) for head in heads], day_first)[len(named) :]
    posts = []
    for head, body, sent in zip(heads, bodies, times, strict=True):
        said = typed("\n".join(body).strip(), layout).replace("\u200e", "").strip()
        if (head.name or not head.is_head) and (rows := typed_rows(said)):
            author = (head.name or "").replace("\u200e", "").strip().removeprefix("~").strip()
            posts.append(Post(author, sent if head.date or head.time else nan, rows))
    return post_table(titled(name, conversations(posts) if layout.kind == "channel" else [posts]))
