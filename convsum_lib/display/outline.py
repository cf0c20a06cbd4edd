"""A summarized table as a reader meets it: conversations, their topics, and who said what when."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import compress, groupby
from math import isfinite, nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from convsum_lib.conversations import is_calendar_time, run_ids
from convsum_lib.meetings.phrases import topic_headings
from convsum_lib.meetings.topics import sections
from convsum_lib.readers.delimited import CONTROLS
from convsum_lib.text import word_counts

_CONTROL = re.compile(f"[{CONTROLS}]")
_ROLES = ("request", "decision", "action", "question")


class Sentence(NamedTuple):
    """A row, with its strings made safe to print."""

    number: int
    speaker: str
    when: str
    text: str
    score: float
    reason: str
    selected: bool
    turn: int
    topic: int
    heading: str
    role: str
    """Empty unless it is one that has a heading."""
    owner: str
    due: str
    needed: int
    """The number of the sentence that it leans on, or 0."""
    verbatim: str
    """Code or a log, with its line breaks and indentation. Empty for prose."""


class Outline(NamedTuple):
    """One conversation."""

    title: str
    facts: str
    extent: str
    is_mail: bool
    sentences: list[Sentence]

    @property
    def summary(self) -> list[Sentence]:
        """The selected sentences."""
        return [sentence for sentence in self.sentences if sentence.selected]


def printable(text: object) -> str:
    r"""Text on one line, with what would steer a terminal spelt out.

    >>> print(printable("red\x1b[31m\nalert"))
    red\x1b[31m alert
    """
    return "" if text == "" else _spelt_out(" ".join(str(text).split()))


def _spelt_out(line: str) -> str:
    return line if line.isprintable() else _CONTROL.sub(lambda control: ascii(control[0])[1:-1], line)


def _verbatim(text: str) -> str:
    return "\n".join(_spelt_out(line.expandtabs()) for line in re.split(r"\r?\n", text.rstrip()))


def with_headings(table: pd.DataFrame) -> pd.DataFrame:
    """Give a completed table's meetings a ``topic`` and a ``topic_heading``. Their own topics come first."""
    is_meeting = table["modality"].eq("meeting").to_numpy()
    if not is_meeting.any():
        return table
    index, table = table.index, table.reset_index(drop=True)
    own = table["topic"] if "topic" in table else pd.Series(nan, table.index)
    # A spreadsheet often names a topic on its first row only.
    topic = own.groupby(table["conversation"]).ffill().astype(object)
    unsegmented = is_meeting & topic.isna().groupby(table["conversation"]).transform("all")
    if unsegmented.any():
        topic[unsegmented] = sections(table[unsegmented])
    heading = topic.map(lambda name: name if isinstance(name, str) and not name.isdecimal() else "")
    unnamed = is_meeting & heading.eq("")
    if unnamed.any():
        numbered = table[unnamed].assign(topic=pd.factorize(topic[unnamed])[0] + 1)
        heading[unnamed] = topic_headings(numbered).to_numpy()
        among_headed = heading.ne("").groupby(table["conversation"]).transform("any")
        heading[heading.eq("") & among_headed] = "Other"
    topic = own.astype(object).mask(unsegmented, topic).infer_objects()
    return table.assign(topic=topic, topic_heading=heading).set_axis(index)


def outlines(table: pd.DataFrame, everything: bool) -> Iterator[Outline]:
    """Each conversation of a summarized table, with all its sentences or only the selected ones."""
    conversation = pd.factorize(table["conversation"])[0]
    order = np.argsort(conversation, kind="stable")
    table, conversation = table.iloc[order], conversation[order]

    def column(name: str) -> list[str]:
        return table[name].to_numpy(object, na_value="").tolist() if name in table else [""] * len(table)

    names, titles, speakers, texts = map(column, ["conversation", "title", "speaker", "text"])
    headings, reasons, modalities = map(column, ["topic_heading", "score_reason", "modality"])
    roles, owners, dues = map(column, ["role", "owner", "due"])
    needs = pd.to_numeric(table.reindex(columns=["needs"])["needs"], errors="coerce").fillna(0).tolist()
    prose = table["prose"].tolist() if "prose" in table else [True] * len(table)
    starts, ends = table.reindex(columns=["start", "end"]).to_numpy(float).T
    scores, selected = table["score"].tolist(), table["selected"].to_numpy(bool).tolist()
    starts, ends, words = starts.tolist(), ends.tolist(), word_counts(texts).tolist()
    turns = run_ids(conversation, table["turn"], table["speaker"]).tolist()
    topics = run_ids(conversation, np.array(headings, dtype=object)).tolist()

    for _, group in groupby(range(len(table)), conversation.__getitem__):
        rows = list(group)
        first, span = rows[0], slice(rows[0], rows[-1] + 1)
        is_mail = modalities[first] == "email"
        sentences = [
            Sentence(
                row - first + 1,
                printable(speakers[row]),
                _when(starts[row], is_mail),
                printable(texts[row]),
                scores[row],
                printable(reasons[row]),
                selected[row],
                turns[row],
                topics[row],
                printable(headings[row]),
                roles[row] if roles[row] in _ROLES else "",
                printable(owners[row]),
                printable(dues[row]),
                row - first + 1 - int(needs[row]) if 1 <= needs[row] <= row - first else 0,
                "" if prose[row] else _verbatim(texts[row]),
            )
            for row in rows
            if everything or selected[row]
        ]
        share = sum(compress(words[span], selected[span])) / max(sum(words[span]), 1)
        extent = _extent(starts[span] + ends[span], is_mail)
        facts = [
            counted(turns[rows[-1]] - turns[first] + 1, "message") if is_mail else "",
            counted(len(set(speakers[span]) - {""}), "author" if is_mail else "speaker"),
            extent,
            f"{sum(selected[span]):,} of {counted(len(rows), 'sentence')}, {share:.0%} of the words",
        ]
        title = _title(printable(names[first]), printable(titles[first]))
        yield Outline(title, "; ".join(filter(None, facts)), extent, is_mail, sentences)


def _title(name: str, title: str) -> str:
    if re.fullmatch(r" \(\d{4}-\d\d-\d\d\)", name.removeprefix(title)):  # the facts give a thread's dates
        return title
    if title.casefold()[:40] in name.casefold():
        return name
    return title if name.casefold() in title.casefold() and not name.isdecimal() else f"{title} ({name})"


def counted(number: int, noun: str) -> str:
    """A number with its noun, or nothing for none."""
    return f"{number:,} {noun}{'s' * (number != 1)}" if number else ""


@lru_cache(maxsize=64)  # a message's sentences share their time
def _when(seconds: float, is_mail: bool) -> str:
    if is_calendar_time(seconds):
        moment = datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds)
        return f"{moment:%Y-%m-%d}" if is_mail else f"{moment:%Y-%m-%d %H:%M}"
    if not 0 <= seconds < 1000 * 3600:  # unknown, or more than a clock shows
        return ""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def _extent(times: list[float], is_mail: bool) -> str:
    times = list(filter(isfinite, times))
    if not times:
        return ""
    if is_mail:
        return " to ".join(dict.fromkeys(filter(None, (_when(min(times), True), _when(max(times), True)))))
    seconds = max(times) - min(times)
    return counted(round(seconds / 60), "minute") if seconds >= 90 else counted(round(seconds), "second")
