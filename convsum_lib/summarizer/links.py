"""Which earlier sentence a line needs in order to make sense: by its phrases, or as the encoder says."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from convsum_lib.conversations import run_ids
from convsum_lib.features.context_rows import Runs, first_holder
from convsum_lib.summarizer import phrases
from convsum_lib.summarizer.fitness import QUOTE, SCRAP, SENTENCE, grades
from convsum_lib.text import Tokens

NONE, LEANS, ITEM, ANSWERS, AGREES, VOLUNTEERS, SETTLES, REFUSES, CORRECTS = range(9)
"""The kinds of link. From ``ANSWERS`` on, a line replies to the one that it needs."""

_REACH, _REACH_SPOKEN = 40, 5  # rows that a line looks back; a reply in talk follows at once
_BRIEF = 4  # content words; a longer assent says what it is about
_PAIRS_AT_ONCE = 20_000
_OVERLAP = 0.34  # of the shorter one's content words, between a proposal and what overturns it
_LONGEST_LIST = 20  # rows
_LONGEST_CHAIN = 3


@dataclass(frozen=True)
class Lines:
    """The rows of whole conversations, each conversation's together."""

    table: pd.DataFrame
    tokens: Tokens

    @cached_property
    def conversation(self) -> Runs:
        """The conversations."""
        return Runs(run_ids(self.table["conversation"]))

    @cached_property
    def speaker(self) -> np.ndarray:
        """A number for each name."""
        return pd.factorize(self.table["speaker"])[0]

    @cached_property
    def turn(self) -> Runs:
        """The turns or messages."""
        return Runs(run_ids(self.conversation.ids, self.table["turn"], self.speaker))

    @cached_property
    def written(self) -> np.ndarray:
        """The rows of mail and chats."""
        return (self.table["modality"] == "email").to_numpy(dtype=bool)

    @cached_property
    def grade(self) -> np.ndarray:
        """See `fitness.grades`."""
        return grades(self.table, self.tokens)

    @cached_property
    def content(self) -> np.ndarray:
        """How many of each row's words are not stop words."""
        return np.bincount(self.tokens.rows, self.tokens.is_content[self.tokens.ids], len(self.table))

    @cached_property
    def question(self) -> np.ndarray:
        """The rows that end in a question mark."""
        return self.match(phrases.QUESTION, self.grade <= SCRAP)

    @cached_property
    def _texts(self) -> phrases.Strings:
        return phrases.strings(self.table["text"])

    def match(self, pattern: str, among: np.ndarray) -> np.ndarray:
        """The rows of a mask that hold a pattern."""
        return phrases.matches(self._texts, pattern, among)


@dataclass(frozen=True)
class Links:
    """What each row has to do with earlier ones."""

    target: np.ndarray
    """The row that it needs, or itself."""
    kind: np.ndarray
    overturns: np.ndarray
    """The proposal that it goes against in words of its own, and so does not need; -1 for none."""

    @property
    def needs(self) -> np.ndarray:
        """How many rows back the needed one is; 0 for none."""
        return np.arange(len(self.target)) - self.target


def find_links(lines: Lines) -> Links:
    """Link replies to what they answer, list items to their lead-in, and leaning sentences to the one before.

    What the encoder wrote in ``needs`` comes first. Only a line of the author's own prose is ever needed, so
    a reply to a quotation needs the original.
    """
    rows = np.arange(len(lines.table))
    target, kind = rows.copy(), np.full(len(rows), NONE)
    move = _moves(lines)
    for found, its_kind in ((_before(lines), LEANS), (_lead_in(lines), ITEM), (_answered(lines, move), move)):
        target, kind = np.where(found >= 0, found, target), np.where(found >= 0, its_kind, kind)
    needs = lines.table["needs"].to_numpy(int)
    pointed = rows - needs * (needs <= lines.conversation.place)
    sound = (pointed < rows) & (lines.grade[pointed] == SENTENCE)
    target, kind = np.where(sound, pointed, target), np.maximum(kind, LEANS * sound)
    root = rows
    for _ in range(_LONGEST_CHAIN):
        root = target[root]
    cut = target[root] != root
    return Links(np.where(cut, rows, target), np.where(cut, NONE, kind), _overturned(lines, kind < ANSWERS))


def opening_questions(lines: Lines) -> np.ndarray:
    """The rows in which a thread's first message asks something. A request counts if anyone wrote back."""
    opening = lines.written & (lines.turn.first == lines.conversation.first) & (lines.grade <= SCRAP)
    found = opening & (lines.match(phrases.ASKS, opening) | lines.question)
    found &= ~lines.match(phrases.COURTESY, found)
    found &= lines.question | (lines.conversation.total(lines.turn.place == 0) > 1)
    return np.flatnonzero(found & ((lines.content >= 2) | lines.match(phrases.VAGUE, found)))


def _moves(lines: Lines) -> np.ndarray:
    """The kind of reply that each row's words make it."""
    written, turn = lines.written, lines.turn
    said = (lines.grade <= SCRAP) & ~lines.question
    after_quote = turn.shifted(lines.grade == QUOTE, -1) > 0
    earlier = turn.before(lines.grade == SENTENCE)
    replies = said & (turn.first > lines.conversation.first)
    early = replies & ((earlier <= written) | after_quote)
    first = early & ((earlier == 0) | after_quote)
    brief = lines.content <= np.where(written, _BRIEF, _BRIEF - 1)
    asked = lines.conversation.shifted(lines.question, -1) > 0
    plain = first & (written | (asked & (lines.tokens.lengths <= 6)))
    no = lines.match(phrases.NO, first)
    refusal = no & (written | np.roll(lines.match(phrases.FLOATS, np.roll(no & ~written, -1)), 1))
    moves = {
        CORRECTS: lines.match(phrases.CORRECTS, said),
        REFUSES: lines.match(phrases.REFUSES, early | (replies & ~written & (earlier <= 1)))
        | lines.match(phrases.REGRETS, first & written)
        | refusal,
        SETTLES: lines.match(phrases.SETTLES, said),
        VOLUNTEERS: lines.match(phrases.VOLUNTEERS, early & brief),
        AGREES: lines.match(phrases.AGREES, early & brief)
        | lines.match(phrases.GO_AHEAD, early & brief & written),
        ANSWERS: lines.match(phrases.YES, plain & brief) | (no & asked & brief),
    }
    return np.select(list(moves.values()), list(moves), NONE)


def _answered(lines: Lines, move: np.ndarray) -> np.ndarray:
    """For each reply, the earlier sentence that most likely called for it; -1 for none."""
    found, replies = np.full(len(move), -1), np.flatnonzero(move)
    far = lines.written[replies] | (move[replies] == SETTLES)
    reply, source = _pairs(lines, replies, np.where(far, _REACH, _REACH_SPOKEN))
    named = (lines.table["speaker"] != "").to_numpy(dtype=bool)
    own = (lines.turn.ids[source] == lines.turn.ids[reply]) | (
        named[reply] & (lines.speaker[source] == lines.speaker[reply])
    )
    keep = (lines.grade[source] == SENTENCE) & ((own == (move[reply] == CORRECTS)) | (move[reply] == SETTLES))
    keep &= (move[source] == NONE) | (lines.content[source] > 2) | own
    reply, source, own = reply[keep], source[keep], own[keep]

    among = np.bincount(source, minlength=len(move)) > 0
    asks, proposes = lines.match(phrases.ASKS, among), lines.match(phrases.PROPOSES, among)
    offers = lines.match(phrases.OFFERS, among & lines.written)
    calls = 2 * lines.question + 2 * proposes + asks + offers
    calls = np.minimum(calls, 2.5) * ~lines.match(phrases.COURTESY, among & (calls > 0))
    shared = np.minimum(_shared_words(lines.tokens, reply, source), 3) * (lines.grade[reply] == SENTENCE)
    turns = lines.turn.ids[reply] - lines.turn.ids[source]
    late = np.log1p(lines.turn.before(lines.grade == SENTENCE))[source]  # a message opens with its matter
    distance = np.where(lines.written[reply], np.maximum(turns - 1, 0) + 0.3 * late, 0.4 * (reply - source))
    merit = calls[source] * ~own + 1.5 * shared + np.minimum(lines.content[source], 8) / 4 - distance
    bare = (move[reply] != ANSWERS) | (lines.content[reply] <= 1)
    sure = (calls[source] > 0) | (shared > 0) | own | (lines.written[reply] & bare)
    vote = move[reply] == SETTLES  # is on the last proposal, whoever made it
    merit = np.where(vote, (proposes[source] & (lines.content[source] > 2)) * 1.0, merit)
    sure = np.where(vote, merit > 0, sure)
    best = best_of(reply, merit)
    best = best[sure[best]]
    found[reply[best]] = source[best]

    inline = replies[(lines.turn.place[replies] > 0) & (lines.grade[replies - 1] == QUOTE)]
    if len(inline):
        original = _originals(lines, inline - 1)
        found[inline] = np.where(original >= 0, original, found[inline])
    return found


def _overturned(lines: Lines, among: np.ndarray) -> np.ndarray:
    """For each sentence that turns against something, the proposal of an earlier turn that has its words."""
    found, sentence = np.full(len(among), -1), lines.grade == SENTENCE
    against = np.flatnonzero(lines.match(phrases.REVERSES, among & sentence & ~lines.question))
    row, source = _pairs(lines, against, _REACH)
    earlier = source < lines.turn.first[row]
    row, source = row[earlier], source[earlier]
    proposes = lines.match(phrases.PROPOSES, sentence & (np.bincount(source, minlength=len(among)) > 0))
    proposes[against] = False
    row, source = row[proposes[source]], source[proposes[source]]
    shared = _shared_words(lines.tokens, row, source)
    best = best_of(row, shared)
    least = np.minimum(lines.content[row[best]], lines.content[source[best]])
    best = best[shared[best] >= np.maximum(2, _OVERLAP * least)]
    found[row[best]] = source[best]
    return found


def _pairs(lines: Lines, rows: np.ndarray, reach: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """Each of some rows beside each row within its reach in its conversation, the nearest first."""
    reach = np.minimum(reach, lines.conversation.place[rows])
    later = np.repeat(rows, reach)
    return later, later - (np.arange(len(later)) - np.repeat(np.cumsum(reach) - reach, reach) + 1)


def _shared_words(tokens: Tokens, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each pair of rows, how many distinct content words of the later are in the earlier."""
    wanted = np.zeros(len(tokens.lengths), dtype=bool)
    wanted[rows] = wanted[others] = True
    held = wanted[tokens.rows] & tokens.is_content[tokens.ids]
    keys = np.unique(tokens.rows[held] << 32 | tokens.ids[held])
    shared = np.zeros(len(rows))
    for first in range(0, len(rows), _PAIRS_AT_ONCE):
        some = slice(first, first + _PAIRS_AT_ONCE)
        start = np.searchsorted(keys, rows[some] << 32)
        count = np.searchsorted(keys, (rows[some] + 1) << 32) - start
        pair = np.repeat(np.arange(len(count)), count)
        own = keys[np.arange(len(pair)) + np.repeat(start - np.cumsum(count) + count, count)]
        sought = own + ((others[some] - rows[some])[pair] << 32)
        shared[some] = np.bincount(pair, keys[np.searchsorted(keys, sought)] == sought, len(count))
    return shared


def _originals(lines: Lines, quotes: np.ndarray) -> np.ndarray:
    """The earlier sentence that holds the last three words of each quoted row; -1 for none."""
    tokens, conversation = lines.tokens, lines.conversation.ids
    ends = np.cumsum(tokens.lengths)[quotes] - 1
    at = np.concatenate([ends, np.flatnonzero(np.isin(tokens.ids, tokens.ids[ends]))])
    triples = (tokens.ids[at - 2 + (at < 2) * 2] << 42) + (tokens.ids[at - 1] << 21) + tokens.ids[at]
    rank = np.where(lines.grade == SENTENCE, np.arange(len(conversation)), len(conversation))
    holder = first_holder(conversation, tokens.rows[at], pd.util.hash_array(triples), rank)[: len(quotes)]
    return np.where((holder < quotes) & (tokens.lengths[quotes] >= 3), holder, -1)


def _lead_in(lines: Lines) -> np.ndarray:
    """For each item of a written list, the line that ends in a colon above it; -1 for none."""
    rows, own = np.arange(len(lines.table)), lines.written & (lines.grade <= SCRAP)
    leads = lines.match(phrases.LEAD_IN, own & (lines.tokens.lengths > 1))
    lead = np.maximum.accumulate(np.where(np.roll(leads, 1) & (rows > 0), rows - 1, -1))
    near = own & (lead >= lines.turn.first) & (rows - lead <= _LONGEST_LIST)
    item = lines.match(phrases.ITEM, near)
    listed = item & item[np.minimum(lead + 1, len(rows) - 1)]
    return np.where(listed | (near & (rows == lead + 1) & (lines.grade[lead] == SENTENCE)), lead, -1)


def _before(lines: Lines) -> np.ndarray:
    """For each sentence that opens by pointing back, the one before it in its turn; -1 for none."""
    follows = (lines.grade <= SCRAP) & (lines.turn.shifted(lines.grade == SENTENCE, -1) > 0)
    leans = lines.match(f"{phrases.LEANS}|{phrases.VAGUE}", follows & lines.written)
    leans |= lines.match(phrases.LEANS_IN_SPEECH, follows & ~lines.written)
    return np.where(leans, np.arange(len(leans)) - 1, -1)


def best_of(group: np.ndarray, merit: np.ndarray) -> np.ndarray:
    """The place of the highest merit in each group; the first of equals."""
    order = np.lexsort((-merit, group))
    return order[np.diff(group[order], prepend=-1) != 0]
