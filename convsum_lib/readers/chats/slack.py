"""Slack's messages: each thread is a conversation, and the rest of a channel is split into some."""

import html
import re
from math import isfinite, nan
from typing import Any

import pandas as pd

from convsum_lib.readers.chats.channels import conversations, titled
from convsum_lib.readers.chats.posts import Post, Row, check_count, post_table, typed_rows
from convsum_lib.readers.fields import objects, string

_MESSAGES = "messages.* | *.messages.* | *"
_NAME = "profile.real_name | real_name | profile.display_name | display_name | name"
_TYPED = (
    "",
    "thread_broadcast",
    "reply_broadcast",
    "file_share",
    "file_comment",
    "me_message",
    "bot_message",
)
"""The subtypes of what was written. All others tell of joining, renaming, pinning, deleting and the like."""
_STAMP = re.compile(r"\d{10}\.\d{6}")
_REFERENCE = re.compile(r"<([^<>|\n]{1,2000})(?:\|([^<>\n]{0,2000}))?>")
_EMPHASIS = re.compile(r"(?<![\w*_`/])([*_`])(?![\s*_`])([^\n*_`]{1,500})(?<!\s)\1(?![\w*_`/])")
_STRUCK = re.compile(r"(?<!\S)~(?!\s)[^\n~]{1,500}(?<!\s)~(?!\w)")
_QUOTED = re.compile(r"^&gt; ?(.*)", re.M)


def looks_like_slack(value: Any) -> bool:
    """Whether parsed JSON is a day of an export, or an answer of Slack's API."""
    return any(
        "ts" in item and (item.get("type") == "message" or _STAMP.fullmatch(string(item, "ts")))
        for item in objects(value, _MESSAGES)[:5]
    )


def names_of(listed: Any) -> dict[str, str]:
    """The names by id in an export's list of users or channels."""
    return {
        string(item, "id"): string(item, _NAME) for item in objects(listed, "members.* | *") if "id" in item
    }


def slack_table(days: list[Any], channel: str, names: dict[str, str]) -> pd.DataFrame:
    """The table of a channel's parsed files."""
    messages = [message for day in days for message in objects(day, _MESSAGES)]
    check_count(len(messages))
    profiles = {string(m, "user"): name for m in messages if (name := string(m.get("user_profile"), _NAME))}
    names = profiles | {key: name for key, name in names.items() if name}
    typed = {string(m, "ts"): m for m in messages if string(m, "subtype") in _TYPED and not m.get("hidden")}
    threads: dict[str, list[Post]] = {}
    for stamp, message in sorted(typed.items(), key=lambda item: _seconds(item[0])):
        user = string(message, "user")
        author = names.get(user) or string(message, "username | bot_profile.name") or user
        if rows := _rows(string(message, "text"), names) or _attached(message, names):
            post = Post(author, _seconds(stamp) or nan, rows)
            threads.setdefault(string(message, "thread_ts") or stamp, []).append(post)
    # Older exports mark a thread on its replies only, so a message is loose only if nothing answers it.
    loose = [posts[0] for stamp, posts in threads.items() if len(posts) == 1 and stamp in typed]
    groups = [posts for stamp, posts in threads.items() if len(posts) > 1 or stamp not in typed]
    return post_table(titled(channel, sorted(groups + conversations(loose), key=lambda posts: posts[0].sent)))


def _seconds(stamp: str) -> float:
    try:
        return seconds if isfinite(seconds := float(stamp)) else 0.0
    except ValueError:
        return 0.0


def _attached(message: dict[str, Any], names: dict[str, str]) -> list[Row]:
    """A program writes in attachments. A person's hold someone else's message, or a page that they linked."""
    quoted = "bot_id" not in message and "username" not in message
    text = string(
        message, "attachments.0.text | attachments.0.fallback" if quoted else "attachments.0.fallback"
    )
    return [row._replace(quoted=quoted) for row in _rows(text, names)]


def _rows(text: str, names: dict[str, str]) -> list[Row]:
    def shown(reference: re.Match[str]) -> str:
        target, words = reference.groups()
        if target[0] in "@#":
            return target[0] + (names.get(target[1:]) or words or target[1:]).removeprefix(target[0])
        return words or ("@" + target[1:] if target[0] == "!" else target.removeprefix("mailto:"))

    rows = []
    for number, part in enumerate(_REFERENCE.sub(shown, text).split("```")):
        if number % 2:
            rows += typed_rows(f"```\n{html.unescape(part)}\n```")
            continue
        for place, passage in enumerate(_QUOTED.split(_EMPHASIS.sub(r"\2", _STRUCK.sub("", part)))):
            passage = passage.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
            rows += [row._replace(quoted=place % 2 == 1) for row in typed_rows(passage)]
    return rows
