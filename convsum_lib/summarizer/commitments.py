"""Who is to do an action, and by when, where the sentence itself says so."""

import re

import numpy as np
import pandas as pd

from convsum_lib.features.context_rows import pair_ids
from convsum_lib.summarizer import phrases
from convsum_lib.text import STOP_WORDS

# Patterns stay strings, since compiling them all would slow every start of the command.
_WILL = (
    r"(?:'ll| (?:\w+ly |also |then )?(?:will|shall|(?:is|are) (?:going to|gonna|to)"
    r"|(?:has )?(?:agreed|offered) to))"
)
_YOU = r"(?:(?:can|could|will|would) you|please|you'll|you will|you (?:take|do|own))\b"
_CAPITALIZED = r"(?-i:[A-Z])\w+"
_PROMISE = f"(?i){phrases.PROMISES}"
_GROUP = rf"(?i)\b(?:we{_WILL}|we're (?:going to|gonna)|let's)\b"
_SUBJECT = rf"(?i)(?:^|: ?)\W*([\w-]+) to\b|(?<![\w-])([\w-]+)(?=(?: {_CAPITALIZED})?{_WILL}\b)"
_ADDRESSED = (
    rf"(?i)(?<![\w-])([\w-]+)(?:\s?[,:]|\s--?) {_YOU}|(?:^|@)([\w-]+) {_YOU}|^(?=.*\b{_YOU}).*, ([\w-]+)\W*$"
)
_INDIRECT = rf"(?i)\b(?:to|for|with|from|of|{_CAPITALIZED} and) {_CAPITALIZED}{_WILL}\b"
_FIRST_NAME = r"^(?:\w+, )?[\W\d_]*([^\W\d_][\w-]+)"

_DEADLINE, _TIME = f"(?i){phrases.DEADLINE}", f"(?i){phrases.TIME}"
_CUE = rf"{_PROMISE}|{phrases.ASKS}|'ll\b|\b(?:will|shall|going to|gonna|let's)\b"
_NOT_DUE = (  # the time of something else
    r"(?i)\b(?:last|past|since|from|of|about|for|the|our|your|my|every|each|not|dated|than"
    r"|(?:\w{2,}[^\We]ed|sent|said|saw|met|got|had|was|were|spoke|made|wrote|did)(?: \w+){0,3}) $"
)
_MAYBE_TIMED = (
    r"day|week|month|year|hour|morrow|night|morning|noon|evening|asap|soon|eo[dw]|cob|\d"
    r"|\b(?:by|before|due|mid|end of|close of|after th|quarter|sprint|later than)"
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
        timed = phrases.matches(phrases.strings(table["text"]), _MAYBE_TIMED, wanted)
        due[timed] = [due_of(text) for text in table["text"][timed].tolist()]
        if action.any():
            names = _participants(table, action)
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
    start = cue.start() if (cue := re.search(_CUE, plain)) else 0
    found = re.compile(_DEADLINE).search(plain, start) or re.match(_DEADLINE, plain)
    if not found:
        times = [time for time in re.finditer(_TIME, plain) if time.start() >= start or time.start() == 0]
        times = [
            time for time in times if not re.search(_NOT_DUE, plain[max(time.start() - 50, 0) : time.start()])
        ]
        times = [time for time in times if plain[time.end() : time.end() + 1] != "'"]
        found = times[0] if len({time[0].lower() for time in times}) == 1 else None
    return text[found.start() : found.end()] if found else ""


def _participants(table: pd.DataFrame, action: np.ndarray) -> dict[object, dict[str, str]]:
    """In each conversation with an action, whom each first name or handle means; "" if it could be two."""
    found: dict[object, dict[str, str]] = {}
    conversations, speakers = (pd.factorize(table[name])[0] for name in ("conversation", "speaker"))
    firsts = np.unique(pair_ids(conversations, speakers), return_index=True)[1]
    pairs = table[["conversation", "speaker"]].iloc[
        firsts[np.isin(conversations[firsts], conversations[action])]
    ]
    for conversation, speaker in zip(pairs["conversation"].tolist(), pairs["speaker"].tolist(), strict=True):
        name = re.match(_FIRST_NAME, speaker)
        if name and (first := name[1].casefold()) not in STOP_WORDS:
            names = found.setdefault(conversation, {})
            names[first] = "" if first in names else speaker
    return found


def _owner(text: str, speaker: str, names: dict[str, str]) -> str:
    text = _plain(text)
    lower = text.casefold()
    named = any(word in names for word in re.findall(r"[\w-]+", lower)) and not re.search(_INDIRECT, text)
    owners = {
        names[name.casefold()]
        for pattern in (_SUBJECT, _ADDRESSED)
        if named
        for found in re.finditer(pattern, text)
        for name in filter(None, found.groups())
        if name.casefold() in names
    }
    if promise := re.search(_PROMISE, text):
        owners.add("" if re.search(_GROUP, text[: promise.start()]) else speaker)
    return owners.pop() if len(owners) == 1 else ""


def _plain(text: str) -> str:
    return text[:_LONGEST].replace("’", "'")
