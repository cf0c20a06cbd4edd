"""The order in which sentences enter a summary. No budget changes it, so summaries nest."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from convsum_lib.features.context_rows import pair_ids
from convsum_lib.summarizer.fitness import NOT_PROSE, QUOTE, SCRAP, SENTENCE, repeats, unfinished
from convsum_lib.summarizer.links import ANSWERS, REFUSES, SETTLES, Lines, Links, best_of, opening_questions
from convsum_lib.summarizer.roles import SURE
from convsum_lib.text import word_counts

SHORT = 5
"""A sentence is worth ``score / max(words, SHORT) ** power``."""
TIGHT_POWER, ROOMY_POWER = 0.4, 0.65
"""Up to the default length each sentence must stand by itself. Past it, many short ones cover more."""

_DEFAULT_WORDS = 4.5  # times the square root of the conversation's words
_WRITTEN_OUTCOME, _SPOKEN_OUTCOME = 0.6, 16  # the weight of a decision or an action, which talk buries
_FAINT = 0.08  # a chance up to this adds nothing, so that a talk without decisions keeps its main points
_HEADED = 0.6  # what a line gains that is sure to be a request, a decision, an action or an open question
_STEPS = 10  # the order is packed so that little is left over at the default length, and at every tenth
_TIGHT_FILLER, _ROOMY_FILLER = 0.8, 0.7  # what ends a step is worth this much of what did not fit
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
class _Ranking:
    """Rows by falling worth within each conversation, as lists, which a loop reads faster than arrays."""

    queue: list[int]
    starts: list[int]
    """Where each conversation begins in the queue, and where the last ends."""
    worth: list[float]
    size: list[int]
    filler: float


class Orders:
    """For each conversation, the groups of rows that enter its summary, each whole, in their order.

    A group is a ``new`` row, the lines that it needs and the verdicts on them. A ``power`` turns links off.
    """

    def __init__(self, lines: Lines, links: Links, score: np.ndarray, new: np.ndarray, power: float | None):
        conversation, rows = lines.conversation, np.arange(len(score))
        if power is not None:
            links = Links(rows, np.zeros_like(rows), np.full(len(rows), -1))
        self._lines, self._links, self._score, self._new, self._power = lines, links, score, new, power
        self._target, self._verdicts = links.target.tolist(), _verdicts(lines, links)
        self._overrules = ((links.kind >= REFUSES) & (lines.grade == SENTENCE)) | (links.overturns >= 0)

        # Tokens, since Chinese and Japanese have no spaces to count.
        size = np.maximum(lines.tokens.lengths, 1)
        outcome = _outcomes_first(lines) * (power is None)
        allowed = _allowed(lines, links, score + outcome, new)
        own_words = np.bincount(conversation.ids, lines.tokens.lengths * (new & (lines.grade != QUOTE)))
        self._default_words = (_DEFAULT_WORDS * np.sqrt(own_words)).tolist()
        worth = self._worth(score, size, TIGHT_POWER)
        if power is None:
            worth = _spread(lines, worth, allowed) + self._worth(outcome, size, TIGHT_POWER)
            asking = opening_questions(lines)
            asking = asking[new[asking]]
            opening = asking[best_of(conversation.ids[asking], (score * (1 + lines.question))[asking])]
            worth[opening], allowed[opening] = np.inf, True
        order = np.lexsort((-worth, ~allowed, conversation.ids))
        repeat, self._similar = repeats(lines.tokens, conversation.ids, order)
        self._candidates = np.flatnonzero(allowed & ~repeat)
        self._tight = self._ranked(worth, size, _TIGHT_FILLER)

    @cached_property
    def words(self) -> np.ndarray:
        """Each row's words, as a budget counts them."""
        return word_counts(self._lines.table["text"])

    @cached_property
    def totals(self) -> np.ndarray:
        """Each conversation's new words."""
        return np.bincount(self._lines.conversation.ids, self.words * self._new)

    def default(self, number: int) -> list[list[int]]:
        """The groups of a conversation's summary of default length. The first is taken whatever its size."""
        ranking = self._tight
        waiting = deque(ranking.queue[ranking.starts[number] : ranking.starts[number + 1]])
        if not waiting:
            return []
        # A budget can cut the first group short, and then must not leave a refused proposal alone.
        first = sorted(self._group(waiting[0], set()), key=lambda row: (not self._overrules[row], row))
        room = self._default_words[number] - sum(ranking.size[row] for row in first)
        return [first, *self._pack(ranking, waiting, room, set(first))]

    def groups(self, number: int) -> Iterator[list[int]]:
        """All of a conversation's groups: those of the default length, then the rest, packed step by step."""
        head = self.default(number)
        yield from head
        taken, ranking = {row for group in head for row in group}, self._roomy
        waiting = deque(ranking.queue[ranking.starts[number] : ranking.starts[number + 1]])
        spent = sum(ranking.size[row] for row in taken)
        for step in range(1, _STEPS + 1):
            room = self.totals[number] * step / _STEPS + 1e-9 - spent if step < _STEPS else np.inf
            for group in self._pack(ranking, waiting, room, taken):
                spent += sum(ranking.size[row] for row in group)
                yield group

    def stand_in(self, first: int, words: float) -> int:
        """The best row that fits where the ``first`` does not: a sentence that stands alone, if possible."""
        grade, conversation = self._lines.grade, self._lines.conversation
        rows = conversation.first[first] + np.arange(conversation.size[first])
        return min(
            rows[(grade[rows] <= SCRAP) & self._new[rows] & (self.words[rows] <= words)].tolist(),
            key=lambda row: (grade[row], len(self._group(row, set())) > 1, -self._tight.worth[row]),
            default=first,
        )

    @cached_property
    def _roomy(self) -> _Ranking:
        return self._ranked(self._worth(self._score, self.words, ROOMY_POWER), self.words, _ROOMY_FILLER)

    def _worth(self, score: np.ndarray, size: np.ndarray, power: float) -> np.ndarray:
        """In talk, where context is wordy, a line also pays for the one that it needs."""
        context = ((self._links.needs > 0) & ~self._lines.written) * size[self._links.target]
        return worth_of(score, size + context, power if self._power is None else self._power)

    def _ranked(self, worth: np.ndarray, size: np.ndarray, filler: float) -> _Ranking:
        rows, conversation = self._candidates, self._lines.conversation.ids
        queue = rows[np.lexsort((-worth[rows], self._similar[rows], conversation[rows]))]
        starts = np.searchsorted(conversation[rows], np.arange(conversation[-1] + 2))
        worth = np.where(self._similar, -np.inf, worth)  # a near repeat waits for all else
        return _Ranking(queue.tolist(), starts.tolist(), worth.tolist(), size.tolist(), filler)

    def _group(self, row: int, taken: set[int]) -> list[int]:
        """A row with all that must come with it and is not taken yet."""
        group = [row]
        for member in group:
            for other in (self._target[member], *self._verdicts.get(member, ())):
                if other not in taken and other not in group:
                    group.append(other)
        return group

    def _pack(
        self, ranking: _Ranking, waiting: deque[int], room: float, taken: set[int]
    ) -> Iterator[list[int]]:
        """Take groups while they fit, then only those nearly as good as the first that did not."""
        passed: list[int] = []
        least = -np.inf
        while waiting and room >= 1 and ranking.worth[waiting[0]] >= least:
            row = waiting.popleft()
            if row in taken:
                continue
            group = self._group(row, taken)
            price = sum(map(ranking.size.__getitem__, group))
            if price <= room:
                taken.update(group)
                room -= price
                yield group
            else:
                least = least if passed else ranking.filler * ranking.worth[row]
                passed.append(row)
        waiting.extendleft(reversed(passed))


def _outcomes_first(lines: Lines) -> np.ndarray:
    """What a likely outcome or a sure role adds to its score up to the default length, crowded or not."""
    if "outcome_score" not in lines.table:
        return np.zeros(len(lines.table))
    outcome = pd.to_numeric(lines.table["outcome_score"], errors="coerce").fillna(0).to_numpy(float)
    outcome = np.where(lines.written, _WRITTEN_OUTCOME, _SPOKEN_OUTCOME) * np.maximum(outcome - _FAINT, 0)
    return (
        outcome + _HEADED * lines.table["role"].isin(list(SURE)).to_numpy()
        if "role" in lines.table
        else outcome
    )


def _allowed(lines: Lines, links: Links, score: np.ndarray, new: np.ndarray) -> np.ndarray:
    """The new rows of their conversation's best grade. A verdict of above the mean score is no scrap."""
    conversation, sentence = lines.conversation, lines.grade == SENTENCE
    is_verdict = (links.kind > ANSWERS) | ((links.kind == ANSWERS) & lines.written)
    typical = conversation.total(np.where(sentence, score, 0)) / np.maximum(conversation.total(sentence), 1)
    grade = np.where(new, np.where(is_verdict & (score >= typical), SENTENCE, lines.grade), NOT_PROSE)
    return (grade == -conversation.most(-grade)) & (grade < NOT_PROSE)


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


def _spread(lines: Lines, worth: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Prefer finished sentences from all parts of the conversation."""
    worth = worth * np.where(unfinished(lines.table, allowed), _UNFINISHED, 1)
    spoken = (lines.conversation.before(lines.tokens.lengths) + lines.tokens.lengths) // _STRETCH
    stretch = pair_ids(lines.conversation.ids, np.where(lines.written, lines.turn.ids, spoken))
    better = pd.Series(np.where(allowed, -worth, np.inf)).groupby(stretch).rank(method="first").to_numpy() - 1
    return worth / (1 + _CROWDING * np.minimum(better, 3))
