"""From raw messages to the conversation table. Nothing here touches the disk, so any worker can do it."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from convsum_lib.conversations import MAX_SENTENCES
from convsum_lib.errors import InputError
from convsum_lib.readers.mail.bodies import MAX_TEXT_BYTES, Message, read_message, without_attachments
from convsum_lib.readers.mail.dates import ZONE_SPREAD
from convsum_lib.readers.mail.headers import read_subject, sent_at
from convsum_lib.readers.mail.history import Passage, find_markers, split_history
from convsum_lib.readers.mail.layout import Verbatim
from convsum_lib.readers.mail.lines import read_lines
from convsum_lib.readers.mail.people import Person, read_person
from convsum_lib.readers.mail.repeats import Turn
from convsum_lib.readers.mail.turns import thread_turns

NO_SUBJECT = "No subject"
_NAMED_RECIPIENT = re.compile(r'(?:"[^"]{1,80}"|[^",;<>]{1,80}) ?<[^<>]{1,100}>')


class RawThread(NamedTuple):
    title: str
    name: str
    """Empty for the first thread with its title, which is named after the day on which it began."""
    messages: list[tuple[str, bytes]]
    """In order, each with where it came from."""


@dataclass(frozen=True)
class Batch:
    """Whole threads, not yet parsed."""

    threads: list[RawThread]


def parse_batch(batch: Batch) -> tuple[pd.DataFrame, list[str]]:
    """The table of a batch, and a line for each message or thread that could not be read."""
    conversations, problems = [], []
    for title, name, raws in batch.threads:
        messages = []
        for origin, raw in raws:
            try:
                messages.append(read_message(raw))
            except InputError as error:
                problems.append(f"{origin}: {error}")
        try:
            turns = _turns(messages, title)
        except InputError as error:
            problems.append(f"{raws[0][0]}: {error}")
            continue
        began = next((f" ({turn.sent:%Y-%m-%d})" for turn in turns if turn.sent), "")
        conversations.append((name or (title or NO_SUBJECT) + began, title, turns))
    return _table(conversations), problems


def split_message(raw: bytes, name: str) -> pd.DataFrame:
    """One message and the history that it carries, as a thread called ``name``, oldest first."""
    return split_messages({name: raw})


def split_messages(raws: dict[str, bytes]) -> pd.DataFrame:
    """``split_message`` for many, by name, in one table."""
    threads = []
    for name, raw in raws.items():
        message = read_message(without_attachments(raw))
        title = read_subject(message.headers.get("subject", ""))[0]
        threads.append((name, title, _turns([message], title)))
    return _table(threads)


def read_pasted(text: str, name: str) -> pd.DataFrame:
    """A thread copied out of a mail client, as a conversation called ``name``, oldest first.

    >>> read_pasted("Yes.\\n\\nAnn Lee wrote:\\n> Lunch?", "lunch")[["speaker", "text"]].values.tolist()
    [['Ann Lee', 'Lunch?'], ['', 'Yes.']]
    """
    if len(text) > MAX_TEXT_BYTES:
        raise InputError(f"it holds over {MAX_TEXT_BYTES // 10**6} MB of text")
    top = split_history(text, Passage())
    chain = [top]
    while chain[-1].quotes and not chain[-1].quotes[-1].marked:
        chain.append(chain[-1].quotes[-1])
    subject = next((passage.subject for passage in chain if passage.subject), "")
    messages = [top]
    if _oldest_first(chain[1:]) and sum(map(len, top.stretches)) < 8:
        messages = chain
        for passage in chain[:-1]:
            passage.quotes.pop()
    return _table([(name, read_subject(subject)[0], _checked(thread_turns(messages, [])))])


def looks_like_mail(text: str) -> bool:
    """Whether a text has a header block, an attribution line, or replies between ``>`` lines."""
    lines = read_lines(text[:200_000])
    if any(marker.kind != "header" or any(marker.author) for marker in find_markers(lines, pasted=True)):
        return True
    # Captions mark a change of speaker with ">>".
    return lines.depths.count(1) >= 2 and 0 in lines.depths


def _oldest_first(passages: list[Passage]) -> bool:
    """Whether messages pasted one under another run forwards in time, unlike a reply's history."""
    openers = {passage.opener for passage in passages}
    if len(passages) < 2 or openers != {"header"}:
        return "page" in openers and openers <= {"page", "header"}
    first, last = passages[0], passages[-1]
    if first.subject and last.subject and read_subject(first.subject)[1] != read_subject(last.subject)[1]:
        return read_subject(last.subject)[1]
    dates = [passage.sent for passage in passages if passage.sent]
    if len(dates) < 2 or any(earlier > later for earlier, later in pairwise(dates)):
        return False
    return not first.subject or dates[-1] - dates[0] > ZONE_SPREAD or not read_subject(first.subject)[1]


def _turns(messages: list[Message], title: str) -> list[Turn]:
    recipients = dict.fromkeys(message.headers.get(name, "") for message in messages for name in ("to", "cc"))
    named = [read_person(one) for text in recipients if "<" in text for one in _NAMED_RECIPIENT.findall(text)]
    passages = [_passage(message) for message in messages]
    turns = thread_turns(passages, named)
    if not turns and passages and title:  # the subject is all that the message says
        passages[0].stretches = [[title]]
        return thread_turns(passages[:1], named)
    return _checked(turns)


def _passage(message: Message) -> Passage:
    author = read_person(message.headers.get("from", ""))
    if not author.name:  # exports from Lotus Notes, such as Enron's, keep the name apart
        author = Person(read_person(message.headers.get("x-from", "")).name, author.address)
    passage = split_history(
        message.text, Passage(author, sent_at(message.headers), message.headers.get("subject", ""))
    )
    passage.quotes += [_passage(attached) for attached in message.attached]
    return passage


def _checked(turns: list[Turn]) -> list[Turn]:
    count = sum(len(turn.sentences) for turn in turns)
    if count > MAX_SENTENCES:
        raise InputError(f"a thread has {count:,} sentences; the limit is {MAX_SENTENCES:,}")
    return turns


def _table(conversations: list[tuple[str, str, list[Turn]]]) -> pd.DataFrame:
    turns = [
        (name, title, turn.speaker, number, turn.sent.timestamp() if turn.sent else math.nan)
        for name, title, some in conversations
        for number, turn in enumerate(some)
    ]
    sentences = [turn.sentences for _, _, some in conversations for turn in some]
    types = {"conversation": "str", "title": "str", "speaker": "str", "turn": "int64", "start": "float64"}
    table = pd.DataFrame(turns, columns=list(types)).astype(types)
    table = table.take(np.repeat(table.index, [len(some) for some in sentences])).reset_index(drop=True)
    return table.assign(
        text=pd.array([text for some in sentences for text, _ in some], dtype="str"),
        quoted=np.array([quoted for some in sentences for _, quoted in some], dtype=bool),
        prose=np.array(
            [not isinstance(text, Verbatim) for some in sentences for text, _ in some], dtype=bool
        ),
        modality="email",
    )
