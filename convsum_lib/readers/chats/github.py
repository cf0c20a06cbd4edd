"""GitHub's issues, pull requests and discussions, as ``gh --json``, the REST API and GraphQL give them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from math import isnan
from pathlib import Path
from typing import Any

import pandas as pd

from convsum_lib.readers.blocks import CHECKBOX
from convsum_lib.readers.chats.posts import Post, Row, Thread, check_count, post_table, typed_rows
from convsum_lib.readers.fields import first, string
from convsum_lib.readers.markdown import markdown_blocks
from convsum_lib.readers.prose import verbatim_rows
from convsum_lib.readers.values import numbers

_AUTHOR = "author.login | user.login | actor.login"
_SENT = "createdAt | created_at | submittedAt | submitted_at"
_ADDRESS = "html_url | issue_url | pull_request_url | url"
_NUMBERED = re.compile(r"/([\w.-]{1,100}/[\w.-]{1,100})/(?:issues|pulls?|discussions)/(\d+)")
_OWN_ADDRESS = re.compile(rf'"(?:html_|issue_|pull_request_)?url": *"[^"]{{0,200}}?{_NUMBERED.pattern}')
_OPENING = 300_000  # a post's own address may follow its text
_NO_POSTS = frozenset(
    ["commits", "latestReviews", "milestone", "head", "base", "source", "closingIssuesReferences"]
)
_BOTS = re.compile(
    r".*(?:\[bot\]|-bot|-robot)|app/.*|github-actions|codecov(?:-\w+)?|dependabot|netlify|vercel|stale"
)
_BY_MAIL = re.compile(r"^(?:On .{10,200}\n?.{0,100}wrote:\s*\n>|—\s*\nReply to this email directly)", re.M)
_TEMPLATE = re.compile(r"\[[ xX]\] I\b|No response$")
_QUOTABLE = 50_000
"""How many characters back the source of a quotation is looked for."""


def issue_groups(files: list[Path]) -> list[list[Path]]:
    """The files from GitHub's REST API that are read together: an issue's, or with lists a repository's."""
    issues, empty = {}, []
    for file in files:
        with suppress(OSError), file.open("rb") as stream:  # a fault is reported when the file is read
            # PowerShell saves UTF-16.
            opening = stream.read(_OPENING).replace(b"\0", b"").decode("ascii", "ignore")
            if '"node_id"' in opening and (found := _OWN_ADDRESS.findall(opening)):
                issues[file] = found
            elif "".join(opening.split()) == "[]":
                empty.append(file)
    listed = {found[0][0] for found in issues.values() if len(set(found)) > 1}
    groups: dict[object, list[Path]] = {}
    beside = {}
    for file, ((repository, number), *_) in issues.items():
        beside[file.parent] = groups.setdefault(
            repository if repository in listed else (repository, number), []
        )
        beside[file.parent].append(file)
    for file in empty:  # the answer where nobody has commented
        beside.get(file.parent, []).append(file)
    return list(groups.values())


def looks_like_github(value: Any) -> bool:
    """Whether parsed JSON holds GitHub's posts, and is not a table."""
    post = next(_posts(value, None), None)
    if post is None or "text" in post[1]:
        return False
    return bool(first(post[1], _AUTHOR)) or bool(post[1].keys() & {"title", "createdAt", "node_id"})


def _posts(value: Any, issue: dict[str, Any] | None, depth: int = 0) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each issue and comment, with the issue that it stands in."""
    if isinstance(value, dict):
        if "title" in value and value.keys() & {"body", "comments", "reviews"}:
            issue = value
        if "body" in value or issue is value:
            yield issue, value
        value = [child for key, child in value.items() if key not in _NO_POSTS]
    if isinstance(value, list) and depth < 20:
        for child in value:
            if isinstance(child, dict | list):
                yield from _posts(child, issue, depth + 1)


def github_table(value: Any, name: str) -> pd.DataFrame:
    """A conversation for each issue. Comments that come apart from their issue join it by their address."""
    found = list(_posts(value, None))
    check_count(len(found))
    threads: dict[object, list[dict[str, Any]]] = {}
    key: object = None
    for issue, post in found:
        address = _NUMBERED.search(string(issue or post, _ADDRESS))
        key = address.groups() if address else id(issue) if issue else key
        threads.setdefault(key, []).append(post)
    return post_table(_thread(posts, key, name) for key, posts in threads.items())


def _thread(items: list[dict[str, Any]], key: object, name: str) -> Thread:
    issue = next((item for item in items if "title" in item), {})
    # A comment is in both the timeline and the list of comments, and a pull request is also an issue.
    distinct = {
        (string(c, _AUTHOR), string(c, _SENT), string(c, "body")): c for c in items if "title" not in c
    }
    comments = [c for c in distinct.values() if not c.get("isMinimized") and c.get("state") != "PENDING"]
    items = [issue, *comments]
    times = numbers([string(item, _SENT) for item in items], "created_at", times=True).tolist()
    dated = list(zip(times, items, strict=True))
    if not any(map(isnan, times[1:])):
        dated[1:] = sorted(dated[1:], key=lambda pair: pair[0])
    title, posts, said = string(issue, "title").strip(), [], ""
    for sent, item in dated:
        author, rows = string(item, _AUTHOR), list(_rows(string(item, "body"), said))
        if item is issue:
            rows = rows or typed_rows(title)
        elif _BOTS.fullmatch(author) or string(item, "user.type") == "Bot":
            rows = [row._replace(prose=False) for row in rows]
        said = " ".join([said, *(" ".join(row.text.split()) for row in rows)])[-_QUOTABLE:]
        posts.append(Post(author, sent, rows))
    number = string(issue, "number") or (key[1] if isinstance(key, tuple) else "")
    title = title or name
    return Thread(title, posts, f"{title} (#{number})" if number else title)


def _rows(body: str, said: str) -> Iterator[Row]:
    """A post's rows. What it quotes from the posts above it is left out, as in mail."""
    body = body.replace("\r\n", "\n")
    history = _BY_MAIL.search(body, 1)
    if history and all(line[:1] in ">—" for line in body[history.end() :].split("\n")[1:]):
        body = body[: history.start()]
    for kind, text, _ in markdown_blocks(body):
        if kind in ("code", "heading") or _TEMPLATE.match(text):
            yield from (Row(row, False) for line in text.split("\n") for row in verbatim_rows(line))
        elif kind == "quote":
            rows = typed_rows(text)
            yield from (row._replace(quoted=True) for row in rows if row.text.strip(" .…") not in said)
        else:
            yield from typed_rows(CHECKBOX.sub("", text))
