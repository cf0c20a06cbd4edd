"""A channel's messages as conversations: cut at silences, and told apart by who addresses whom."""

import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

from convsum_lib.readers.chats.posts import Post, Thread

_HOUR = 3600
PAUSE, NIGHT, LATE_ANSWER = _HOUR, 8 * _HOUR, 48 * _HOUR
FEWEST = 3
"""Fewer messages than this are not yet a conversation."""
MOST = 400
"""More messages than this are cut where they are quietest, even without a pause."""

_ATTENTION = 20 * 60
"""The seconds for which someone stays in a conversation without a word to them or from them."""
_ADDRESS = re.compile(r"@?([^\s:,]{1,40})[:,](?:\s|$)|@(\S{1,40})")


def conversations(posts: list[Post]) -> list[list[Post]]:
    """The posts, which are in order, in groups that are each in order."""
    strands = [strand for session in _sessions(posts) for strand in _strands(session)]
    return [part for strand in strands for part in _shortened(strand)]


def titled(channel: str, groups: list[list[Post]]) -> list[Thread]:
    """Each conversation under its channel's name and its opening words. A lone one is the channel."""
    if len(groups) == 1:
        return [Thread(channel, groups[0], channel)]
    return [Thread(f"{channel}: {_opening(posts)}", posts) for posts in groups]


def _opening(posts: list[Post]) -> str:
    """The first sentence that is more than a greeting."""
    texts = [row.text[:200] for post in posts[:5] for row in post.rows if row.prose and not row.quoted]
    text = next(
        (text for text in texts if text.count(" ") > 2), "".join(texts[:1]) or posts[0].rows[0].text[:200]
    )
    return textwrap.wrap(text, 60, max_lines=1, placeholder="…")[0]


def _sessions(posts: list[Post]) -> list[list[Post]]:
    cuts = [place for place in range(1, len(posts)) if posts[place].sent - posts[place - 1].sent >= PAUSE]
    sessions: list[list[Post]] = []
    for first, end in pairwise([0, *cuts, len(posts)] if posts else []):
        burst = posts[first:end]
        if sessions and _continues(sessions[-1], burst):
            sessions[-1] += burst
        else:
            sessions.append(burst)
    return sessions


def _continues(session: list[Post], burst: list[Post]) -> bool:
    """Whether messages that follow a silence belong with those before it."""
    last, silence = session[-1], burst[0].sent - session[-1].sent
    asked = last.rows[-1].text.endswith(("?", "？", "؟"))
    if asked and burst[0].author != last.author and silence < LATE_ANSWER:
        return True
    return (min if silence < NIGHT else max)(len(session), len(burst)) < FEWEST


def _strands(posts: list[Post]) -> list[list[Post]]:
    """Part the conversations that run at once, in a crowd whose members say whom they answer."""
    people = {post.author.casefold() for post in posts}
    found = [_ADDRESS.match(post.rows[0].text) for post in posts]
    named = [(match[1] or match[2]).casefold() if match else "" for match in found]
    if len(people) < 4 or sum(name in people for name in named) < max(4, len(posts) / 4):
        return [posts]
    latest: dict[str, tuple[int, float]] = {}  # each person's strand, and when they were last in it
    strands: list[int] = []
    for place, (post, addressed) in enumerate(zip(posts, named, strict=True)):
        author = post.author.casefold()
        known = [latest[addressed]] if addressed in latest else []
        if author in latest and not post.sent - latest[author][1] > _ATTENTION:
            known.append(latest[author])
        strands.append(known[0][0] if known else place)
        for person in {author, addressed} & people:
            latest[person] = strands[-1], post.sent
    groups: dict[int, list[Post]] = {}
    for strand, post in zip(strands, posts, strict=True):
        groups.setdefault(strand, []).append(post)
    # What nobody answered stays together.
    answered = {strand for strand, group in groups.items() if len({post.author for post in group}) > 1}
    if len(answered) < 2:
        return [posts]
    rest = [post for strand, post in zip(strands, posts, strict=True) if strand not in answered]
    return [group for strand, group in groups.items() if strand in answered] + [rest] * bool(rest)


def _shortened(posts: list[Post]) -> Iterator[list[Post]]:
    first = 0
    while len(posts) - first > MOST:
        places = range(min(first + MOST, len(posts) - MOST // 4), first + MOST // 4, -1)
        cut = max(places, key=lambda place: posts[place].sent - posts[place - 1].sent)
        yield posts[first:cut]
        first = cut
    yield posts[first:]
