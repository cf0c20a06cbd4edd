"""Who is to do an action, and by when, where the sentence itself says so."""

import re

import numpy as np
import pandas as pd

from convsum_lib.summarizer import phrases
from convsum_lib.text import STOP_WORDS

_WILL = (
    r"(?:'ll| (?:\w+ly |also |then )?(?:will|shall|(?:is|are) (?:going to|gonna|to)"
    r"|(?:has )?(?:agreed|offered) to))"
)
_PROMISE = re.compile(phrases.PROMISES, re.IGNORECASE)
_GROUP = re.compile(rf"\b(?:we{_WILL}|we're (?:going to|gonna)|let's)\b", re.IGNORECASE)
_SUBJECT = re.compile(
    rf"(?:(?:^|: ?)\W*([\w-]+) to|(?<![\w-])([\w-]+)(?=( (?-i:[A-Z])\w+)?{_WILL}\b))", re.IGNORECASE
)
_YOU = r"(?:(?:can|could|will|would) you|please|you'll|you will|you (?:take|do|own))\b"
_ADDRESSED = re.compile(
    rf"(?<![\w-])([\w-]+)(?:\s?[,:]|\s--?) {_YOU}|(?:^|@)([\w-]+) {_YOU}|^(?=.*\b{_YOU}).*, ([\w-]+)\W*$",
    re.IGNORECASE,
)
_INDIRECT = re.compile(rf"(?:\b(?:to|for|with|from|of)|(?-i:\b[A-Z]\w+) and) (?-i:[A-Z])\w+{_WILL}\b", re.I)
_WORD = re.compile(r"[^\W\d_][\w-]+")

_DEADLINE = re.compile(phrases.DEADLINE, re.IGNORECASE)
_TIME = re.compile(phrases.TIME, re.IGNORECASE)
_CUE = re.compile(
    rf"{phrases.PROMISES}|{phrases.ASKS}|'ll\b|\b(?:will|shall|going to|gonna|let's)\b", re.IGNORECASE
)
_NOT_DUE = re.compile(  # the time of something else
    r"\b(?:last|past|since|from|of|about|for|the|our|your|my|every|each|not|dated|than"
    r"|(?:\w{2,}[^\We]ed|sent|said|saw|met|got|had|was|were|spoke|made|wrote|did)(?: \w+){0,3}) $",
    re.IGNORECASE,
)
_LONGEST = 1_000  # characters that are read of a sentence


def commitments(table: pd.DataFrame) -> dict[str, pd.Series]:
    """The ``owner`` of each action of a completed table, and the ``due`` of each action and request.

    Both are empty on other rows, and wherever the words leave any doubt.

    >>> said = {"Ann Lee": "Ben, please book the room by Friday.", "Ben Ito": "I'll call them tomorrow."}
    >>> table = pd.DataFrame({"conversation": 0, "speaker": list(said), "text": list(said.values())})
    >>> pd.DataFrame(commitments(table.assign(role="action"))).to_numpy().tolist()
    [['Ben Ito', 'by Friday'], ['Ben Ito', 'tomorrow']]
    """
    owner, due = np.full(len(table), "", dtype=object), np.full(len(table), "", dtype=object)
    if "role" in table:
        action = table["role"].isin(["action"]).to_numpy()
        wanted = action | table["role"].isin(["request"]).to_numpy()
        timed = phrases.matches(phrases.strings(table["text"]), f"{phrases.DEADLINE}|{phrases.TIME}", wanted)
        due[timed] = [due_of(text) for text in table["text"][timed].tolist()]
        if action.any():
            names = _participants(table[table["conversation"].isin(table["conversation"][action].unique())])
            columns = (table[name][action].tolist() for name in ("text", "speaker", "conversation"))
            owner[action] = [
                _owner(text, by, names.get(at, {})) for text, by, at in zip(*columns, strict=True)
            ]
    return {name: pd.Series(found, table.index, "str") for name, found in (("owner", owner), ("due", due))}


def due_of(text: str) -> str:
    """The words that say when, as they were spoken.

    >>> due_of("As agreed on Monday, I'll send Tuesday's notes next week.")
    'next week'
    """
    plain = _plain(text)
    start = cue.start() if (cue := _CUE.search(plain)) else 0
    found = _DEADLINE.search(plain, start) or _DEADLINE.match(plain)
    if not found:
        times = [time for time in _TIME.finditer(plain) if time.start() >= start or time.start() == 0]
        times = [
            time for time in times if not _NOT_DUE.search(plain[max(time.start() - 50, 0) : time.start()])
        ]
        times = [time for time in times if plain[time.end() : time.end() + 1] != "'"]
        found = times[0] if len({time[0].lower() for time in times}) == 1 else None
    return text[found.start() : found.end()] if found else ""


def _participants(table: pd.DataFrame) -> dict[object, dict[str, str]]:
    """For each conversation, the speaker that each first name or handle means; "" where it could be two."""
    found: dict[object, dict[str, str]] = {}
    pairs = table[["conversation", "speaker"]].drop_duplicates()
    for conversation, speaker in zip(pairs["conversation"].tolist(), pairs["speaker"].tolist(), strict=True):
        name = _WORD.search(re.sub(r"^\w+, ", "", speaker))
        if name and (first := name[0].casefold()) not in STOP_WORDS:
            names = found.setdefault(conversation, {})
            names[first] = "" if first in names else speaker
    return found


def _owner(text: str, speaker: str, names: dict[str, str]) -> str:
    text = _plain(text)
    if _INDIRECT.search(text):
        names = {}
    owners = {
        names[name.casefold()]
        for pattern in (_SUBJECT, _ADDRESSED)
        if any(first in text.casefold() for first in names)
        for found in pattern.finditer(text)
        for name in filter(None, found.groups())
        if name.casefold() in names
    }
    if promise := _PROMISE.search(text):
        owners.add("" if _GROUP.search(text, 0, promise.start()) else speaker)
    return owners.pop() if len(owners) == 1 else ""


def _plain(text: str) -> str:
    return text[:_LONGEST].replace("’", "'")
