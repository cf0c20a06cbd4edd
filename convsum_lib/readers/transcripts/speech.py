"""Pieces of speech, as captions and recognizers cut them, joined into sentences with times."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice, pairwise
from math import isnan, nan
from typing import Any, NamedTuple

import pandas as pd

from convsum_lib.conversations import MAX_SENTENCES
from convsum_lib.errors import InputError
from convsum_lib.readers.prose import verbatim_rows
from convsum_lib.readers.sentences import STOPS, has_ended, split_sentences, tidy
from convsum_lib.readers.source import too_long
from convsum_lib.text import STOP_WORDS

MAX_CHARACTERS = 30_000_000
"""The longest transcript: some 150 characters for each sentence of the longest conversation."""

PAUSE = 0.7
"""The seconds of silence that end a sentence where there is no punctuation to go by."""

_NO_PAUSE, _PAUSE_IF_INTERRUPTED, _PAUSE_BEFORE_CAPITAL, _PAUSE_IN_SENTENCE = 0.25, 1.5, 1.5, 4.0
_LONGEST_UNPUNCTUATED, _LONGEST_PUNCTUATED = 160, 320  # letters: about 40 and 80 words
_USUAL_PACE, _SLOWEST_PACE = 0.08, 0.13  # seconds a letter

_SENTENCE_END = re.compile(r"[.?!।؟](?!\S)|[。？！]")
_STOP_INSIDE = re.compile(rf"[{STOPS}].")
_SOUND = re.compile(r"\[[^\]]{1,40}\]|[♪♫ ]+")
_UNSPACED = re.compile("[\u3001-\u30ff\u3400-\u9fff\uff01-\uff1f]{2}")
_STARTER = re.compile(r"(?:And|But|How|It|Now|Okay|So|There|They|This|We|Well|What|Why|Yeah|You)\b")
_OPENERS = {"so": 3, "okay": 3, "ok": 3, "but": 3, "anyway": 3, "now": 1.5, "and": 1.5, "well": 1.5}
_OPENERS |= {"yeah": 2, "because": 1, "um": 1, "i": 1, "we": 1, "let's": 2}


class Piece(NamedTuple):
    """A cue, a line or a word."""

    text: str
    speaker: str = ""
    start: float = nan
    end: float = nan
    opens: bool = False
    """Whether the file shows that a new speaker or paragraph starts here."""
    topic: str = ""
    prose: bool = True
    """Code, a log or a table is kept line by line."""


def is_punctuated(text: str) -> bool:
    """Whether the sentences of this text are marked."""
    return len(_SENTENCE_END.findall(text)) * 300 > len(text)


def check_length(text: str) -> None:
    """Refuse, before the work of reading it, a transcript that is plainly past the limits."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"longer than the limit of {MAX_CHARACTERS:,} characters for a transcript")
    if (text.count("-->") or sum(map(bool, map(str.strip, text.split("\n"))))) > MAX_SENTENCES:
        raise InputError(f"more than the limit of {MAX_SENTENCES:,} cues or lines for a transcript")
    # Some of the stops may be abbreviations.
    if any(islice(_SENTENCE_END.finditer(text), MAX_SENTENCES * 5 // 4, None)):
        raise too_long()


def sentence_table(pieces: list[Piece]) -> pd.DataFrame:
    """A row per sentence. A sentence that starts or ends inside a piece gets its time by interpolation.

    >>> pieces = [Piece("Good. We ship", "Ana", 0, 2.2), Piece("on Friday.", "Ana", 2.3, 3)]
    >>> sentence_table(pieces).to_numpy().tolist()
    [['Ana', 0.0, 1.0, 'Good.'], ['Ana', 1.0, 3.0, 'We ship on Friday.']]
    """
    texts = (tidy(piece.text) if piece.prose else piece.text for piece in pieces)
    pieces = [Piece(text, tidy(p.speaker), *p[2:]) for p, text in zip(pieces, texts, strict=True) if text]
    if not pieces:
        raise InputError("the transcript holds no speech")
    said = " ".join(piece.text for piece in pieces if piece.prose)
    check_length(said)
    punctuated = is_punctuated(said)
    timed = _with_times(pieces)
    rows: list[tuple[Any, ...]] = []
    for places in _utterances(pieces, punctuated):
        own = timed[places[0]]
        if own.prose:
            found = list(_sentences([timed[place] for place in places], punctuated))
        else:
            found = [(0, own.start, own.end, text) for text in verbatim_rows(own.text)]
        rows += [(places[first], own.speaker, *row, own.topic or None, own.prose) for first, *row in found]
        if len(rows) > MAX_SENTENCES:
            raise too_long()
    rows.sort(key=lambda row: row[0])
    columns = ["speaker", "start", "end", "text", "topic", "prose"]
    table = pd.DataFrame([row[1:] for row in rows], columns=columns).round(3)
    timeless = table["start"].isna().all()
    unused = {
        "start": timeless,
        "end": timeless,
        "topic": table["topic"].isna().all(),
        "prose": table["prose"].all(),
    }
    # In a table, an empty topic continues the one above, and a number has its heading found for it.
    topic = table["topic"]
    table["topic"] = topic.astype("str").where(topic.notna()).mask(topic.isna() & topic.ffill().notna(), "0")
    return table.drop(columns=[name for name in unused if unused[name]])


def _letters(text: str) -> int:
    return len(text) - text.count(" ")


def _with_times(pieces: list[Piece]) -> list[Piece]:
    """Estimate the times that the file leaves out, by sharing the time between two stamps among the text."""
    timed = list(pieces)
    stamped = [place for place, piece in enumerate(pieces) if not isnan(piece.start)]
    for first, following in pairwise([*stamped, len(pieces)]):
        clock, known_end = pieces[first].start, pieces[first].end
        if known_end >= clock:
            clock, first = known_end, first + 1
        run = pieces[first:following]
        if not run:
            continue
        room = pieces[following].start - clock if following < len(pieces) else 0
        letters = sum(_letters(piece.text) for piece in run)
        pace = min(room / letters, _SLOWEST_PACE) if room > 0 else _USUAL_PACE
        for place, piece in enumerate(run, first):
            timed[place] = piece._replace(start=clock, end=clock + pace * _letters(piece.text))
            clock = timed[place].end
    return timed


def _utterances(pieces: list[Piece], punctuated: bool) -> list[list[int]]:
    """The places of the pieces that one speaker says without a break."""
    utterances: list[list[int]] = []
    latest: dict[str, list[int]] = {}
    for place, piece in enumerate(pieces):
        own = latest.get(piece.speaker)
        if own and _goes_on(pieces[own[-1]], piece, punctuated, interrupted=own[-1] != place - 1):
            own.append(place)
        else:
            utterances.append([place])
            latest[piece.speaker] = utterances[-1]
    return utterances


def _goes_on(before: Piece, after: Piece, punctuated: bool, interrupted: bool) -> bool:
    if after.opens or _SOUND.fullmatch(before.text) or _SOUND.fullmatch(after.text):
        return False
    if before.topic != after.topic or not (before.prose and after.prose):
        return False
    gap, ended = after.start - before.end, has_ended(before.text)
    unfinished = punctuated and not ended and (after.text[0].islower() or before.text[-1] == ",")
    if interrupted:  # someone spoke over a sentence that went on
        return not ended and gap <= (_PAUSE_IF_INTERRUPTED if unfinished else _NO_PAUSE)
    if isnan(gap):
        caption = not after.speaker and not ended and after.start - before.start < 10
        return unfinished or caption
    if unfinished:
        return gap < _PAUSE_IN_SENTENCE
    if not punctuated or ended:
        return gap < PAUSE
    # Zoom starts every cue with a capital, and leaves out many full stops.
    starts_anew = _STARTER.match(after.text) and before.text.rpartition(" ")[2] not in STOP_WORDS
    return gap < (_NO_PAUSE if starts_anew else _PAUSE_BEFORE_CAPITAL)


def _sentences(pieces: list[Piece], punctuated: bool) -> Iterator[tuple[int, float, float, str]]:
    """For each sentence of an utterance, its first piece, start, end and text."""
    only = pieces[0]
    if len(pieces) == 1 and len(only.text) <= _LONGEST_UNPUNCTUATED and not _STOP_INSIDE.search(only.text):
        yield 0, only.start, max(only.start, only.end), only.text  # the usual cue or line, quickly
        return
    # A caption may stay on the screen well into the next one.
    ends = [b.start if a.start < b.start < a.end - 0.5 else a.end for a, b in pairwise(pieces)]
    ends.append(pieces[-1].end)
    edges = [0, *accumulate(_letters(piece.text) for piece in pieces)]
    gaps = {edge: after.start - end for edge, end, after in zip(edges[1:], ends, pieces[1:], strict=False)}

    def time(place: int, letter: int) -> float:
        share = (letter - edges[place]) / (edges[place + 1] - edges[place])
        return pieces[place].start + share * (ends[place] - pieces[place].start)

    parts = [pieces[0].text]
    for before, after in pairwise(pieces):
        unspaced = punctuated and _UNSPACED.match(before.text[-1] + after.text[0])
        parts += ["" if unspaced else " ", after.text]
    at, longest = 0, _LONGEST_PUNCTUATED if punctuated else _LONGEST_UNPUNCTUATED
    for sentence in split_sentences("".join(parts), bounded=False):
        for text in _shortened(sentence, at, gaps, longest):
            stop = at + _letters(text)
            first, last = bisect_right(edges, at) - 1, bisect_left(edges, stop) - 1
            start = time(first, at)
            yield first, start, max(start, time(last, stop)), text
            at = stop


def _shortened(sentence: str, at: int, gaps: dict[int, float], longest: int) -> Iterator[str]:
    """Cut an overlong sentence, which starts at the letter ``at``, where a break is likeliest."""
    if len(sentence) <= longest:
        yield sentence
        return
    words = sentence.split()
    edges = list(accumulate(map(len, words), initial=at))

    def likelihood(place: int) -> float:
        gap = gaps.get(edges[place])
        silence = 0 if gap is None else 1 + (min(10 * gap, 4) if gap > 0 else 0)
        mark = 3 * (words[place - 1][-1] in ",;:" or has_ended(words[place - 1][-1]))
        opener = _OPENERS.get(words[place].lower().rstrip(","), 0) + 2 * bool(_STARTER.match(words[place]))
        return silence + mark + opener - 3 * (words[place - 1].lower() in _OPENERS)

    first = 0
    while edges[-1] - edges[first] > longest and first < len(words) - 1:
        earliest = min(bisect_left(edges, edges[first] + longest // 4), len(words) - 1)
        latest = bisect_right(edges, min(edges[first] + longest, edges[-1] - longest // 4))
        cut = max(reversed(range(earliest, max(latest, earliest + 1))), key=likelihood)
        yield " ".join(words[first:cut])
        first = cut
    yield " ".join(words[first:])
