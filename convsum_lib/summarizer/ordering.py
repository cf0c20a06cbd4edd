"""The order in which sentences enter a summary. No budget changes it, so summaries nest."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from convsum_lib.features.context_rows import pair_ids
from convsum_lib.summarizer.fitness import NOT_PROSE, QUOTE, SCRAP, SENTENCE, repeats, unfinished
from convsum_lib.summarizer.links import ANSWERS, REFUSES, SETTLES, Lines, Links, best_of, opening_questions

SHORT = 5
"""A sentence is worth ``score / max(words, SHORT) ** power``."""
TIGHT_POWER, ROOMY_POWER = 0.4, 0.7
"""Up to the default length each sentence must stand by itself. Past it, many short ones cover more."""

_DEFAULT_WORDS = 4.5  # times the square root of the conversation's words
_WRITTEN_OUTCOME, _SPOKEN_OUTCOME = 0.5, 8  # the weight of a decision or an action, which talk buries
_FILLER = 0.8  # what ends the default length is worth this much of what did not fit
_STRETCH = 400  # words of a meeting; in mail a stretch is a message
_CROWDING = 0.15  # what a sentence loses for each better one in its stretch, up to the default length
_UNFINISHED = 0.6  # what a sentence that breaks off keeps of its worth there


def worth_of(score: np.ndarray, words: np.ndarray, power: float) -> np.ndarray:
    """What a sentence gives for its words.

    >>> worth_of(np.array([0.6, 0.8]), np.array([9, 25]), 0.5).round(2).tolist()
    [0.2, 0.16]
    """
    return score / np.maximum(words, SHORT) ** power


@dataclass(frozen=True)
class _Rows:
    """What the orders of a table share, as lists, which a loop reads faster than arrays."""

    size: list[int]
    worth: list[float]
    """In a tight summary; infinite for an opening question, and minus that for a near repeat."""
    target: list[int]
    verdicts: dict[int, list[int]]
    """The replies that a row is never shown without."""
    overrules: np.ndarray
    """The full sentences that refuse or correct their target."""
    grade: np.ndarray
    new: np.ndarray

    def group(self, row: int, taken: set[int]) -> list[int]:
        """A row with all that must come with it and is not taken yet."""
        group = [row]
        for member in group:
            for other in (self.target[member], *self.verdicts.get(member, ())):
                if other not in taken and other not in group:
                    group.append(other)
        return group


@dataclass(frozen=True)
class Order:
    """One conversation's groups of rows, each of which enters a summary whole."""

    rows: _Rows
    span: slice
    tight: np.ndarray
    roomy: np.ndarray
    default_words: float

    def __iter__(self) -> Iterator[list[int]]:
        taken: set[int] = set()
        yield from self._head(taken)
        for row in self.roomy.tolist():
            if row not in taken:
                group = self.rows.group(row, taken)
                taken.update(group)
                yield group

    def default(self) -> list[int]:
        """The rows of the summary of default length."""
        return [row for group in self._head(set()) for row in group]

    def stand_in(self, prices: list[int], limit: float, otherwise: int) -> int:
        """The best row that fits where the first does not: a sentence that stands alone, if there is one."""
        rows = self.rows
        said = np.flatnonzero((rows.grade[self.span] <= SCRAP) & rows.new[self.span]) + self.span.start
        return min(
            (row for row in said.tolist() if prices[row] <= limit),
            key=lambda row: (rows.grade[row], len(rows.group(row, set())) > 1, -rows.worth[row]),
            default=otherwise,
        )

    def _head(self, taken: set[int]) -> Iterator[list[int]]:
        """The groups that fit the default length, then those nearly as good as the first that did not."""
        rows, left, least = self.rows, self.default_words, -np.inf
        for row in self.tight.tolist():
            if rows.worth[row] < least or (taken and left < 1):
                return
            if row in taken:
                continue
            group = rows.group(row, taken)
            price = sum(map(rows.size.__getitem__, group))
            if price <= left or not taken:
                # The first group can be cut short, and then must not leave a refused proposal alone.
                yield group if taken else sorted(group, key=lambda at: (not rows.overrules[at], at))
                taken.update(group)
                left -= price
            elif least == -np.inf:
                least = _FILLER * rows.worth[row]


def orders(
    lines: Lines, links: Links, score: np.ndarray, new: np.ndarray, power: float | None = None
) -> Iterator[tuple[int, Order]]:
    """The number and order of each conversation that has ``new`` prose. Older rows enter only in a group."""
    conversation, size = lines.conversation, np.maximum(lines.tokens.lengths, 1)
    grade, rows = lines.grade, np.arange(len(score))
    if power is not None:
        links = Links(rows, np.zeros_like(rows), np.full(len(rows), -1))
    lead = score if power is not None else _outcomes_first(lines, score)
    is_verdict = (links.kind > ANSWERS) | ((links.kind == ANSWERS) & lines.written)
    sentence = grade == SENTENCE
    typical = conversation.total(np.where(sentence, lead, 0)) / np.maximum(conversation.total(sentence), 1)
    grade = np.where(new, np.where(is_verdict & (lead >= typical), SENTENCE, grade), NOT_PROSE)
    allowed = (grade == -conversation.most(-grade)) & (grade < NOT_PROSE)

    if power is None:
        spent = size + ((links.needs > 0) & ~lines.written) * size[links.target]  # talk is wordy context
        tight = _tight_worth(lines, worth_of(lead, spent, TIGHT_POWER), allowed)
        roomy = worth_of(score, spent, ROOMY_POWER)
        opening = opening_questions(lines)
        opening = opening[new[opening]]
        opening = opening[best_of(conversation.ids[opening], (score * (1 + lines.question))[opening])]
        tight[opening], allowed[opening] = np.inf, True
    else:
        tight = roomy = worth_of(score, size, power)
    repeat, similar = repeats(
        lines.tokens, conversation.ids, np.lexsort((-tight, ~allowed, conversation.ids))
    )
    queue = np.flatnonzero(allowed & ~repeat)
    first, later = (
        queue[np.lexsort((-worth[queue], similar[queue], conversation.ids[queue]))]
        for worth in (tight, roomy)
    )
    shared = _Rows(
        size.tolist(),
        np.where(similar, -np.inf, tight).tolist(),
        links.target.tolist(),
        _verdicts(lines, links),
        ((links.kind >= REFUSES) & sentence) | (links.overturns >= 0),
        lines.grade,
        new,
    )
    # Tokens, since Chinese and Japanese have no spaces to count.
    own_words = np.bincount(conversation.ids, lines.tokens.lengths * (new & (lines.grade != QUOTE)))
    lengths = (_DEFAULT_WORDS * np.sqrt(own_words)).tolist()
    starts = [*np.flatnonzero(conversation.place == 0).tolist(), len(rows)]
    for number, (start, stop) in enumerate(pairwise(np.searchsorted(queue, starts).tolist())):
        if start < stop:
            span = slice(starts[number], starts[number + 1])
            yield number, Order(shared, span, first[start:stop], later[start:stop], lengths[number])


def _outcomes_first(lines: Lines, score: np.ndarray) -> np.ndarray:
    """Up to the default length, a likely decision or action goes before a sentence that only scores well."""
    if "outcome_score" not in lines.table:
        return score
    outcome = pd.to_numeric(lines.table["outcome_score"], errors="coerce").fillna(0).to_numpy(float)
    return score + np.where(lines.written, _WRITTEN_OUTCOME, _SPOKEN_OUTCOME) * outcome


def _verdicts(lines: Lines, links: Links) -> dict[int, list[int]]:
    """For each row, the last of each: a vote, refusal or correction; a written assent; what overturns it."""
    rows = np.flatnonzero((links.kind >= SETTLES) | ((links.kind >= ANSWERS) & lines.written))
    keys = zip(links.target[rows].tolist(), (links.kind[rows] >= SETTLES).tolist(), strict=True)
    verdicts: dict[int, list[int]] = {}
    for (target, _), row in dict(zip(keys, rows.tolist(), strict=True)).items():
        verdicts.setdefault(target, []).append(row)
    rows = np.flatnonzero(links.overturns >= 0)
    for target, row in dict(zip(links.overturns[rows].tolist(), rows.tolist(), strict=True)).items():
        verdicts.setdefault(target, []).append(row)
    return verdicts


def _tight_worth(lines: Lines, worth: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Prefer finished sentences from all parts of the conversation."""
    worth = worth * np.where(unfinished(lines.table, allowed), _UNFINISHED, 1)
    spoken = (lines.conversation.before(lines.tokens.lengths) + lines.tokens.lengths) // _STRETCH
    stretch = pair_ids(lines.conversation.ids, np.where(lines.written, lines.turn.ids, spoken))
    better = pd.Series(np.where(allowed, -worth, np.inf)).groupby(stretch).rank(method="first").to_numpy() - 1
    return worth / (1 + _CROWDING * np.minimum(better, 3))
