"""What can be seen in the text that speaks for or against a sentence."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from convsum_lib.features.context_rows import first_holder, gather
from convsum_lib.features.context_wording import buckets
from convsum_lib.summarizer import links, phrases
from convsum_lib.summarizer.fitness import BLANK, NOT_PROSE, QUOTE, SCRAP, SENTENCE, WORDLESS
from convsum_lib.summarizer.links import Lines, Links
from convsum_lib.summarizer.model import load
from convsum_lib.summarizer.scoring import ModelChoice
from convsum_lib.summarizer.selection import unlabelled
from convsum_lib.text import tokenize

_UNFIT = {QUOTE: "a quotation", WORDLESS: "has no words", NOT_PROSE: "not prose", BLANK: ""}
_REPLIES = {  # what the reply does, and what one or several people do to the line that it needs
    links.ANSWERS: ("answers {}", "answers", "answer"),
    links.AGREES: ("agrees with {}", "agrees", "agree"),
    links.VOLUNTEERS: ("takes on what {} raised", "takes it on", "take it on"),
    links.SETTLES: ("settles what {} proposed", "settles it", "settle it"),
    links.REFUSES: ("says no to {}", "says no", "say no"),
}
_WORDING = {
    "states a decision": phrases.DECIDES,
    "says what the speaker will do": phrases.PROMISES,
    "makes a proposal": phrases.PROPOSES,
    "names a date": phrases.DATE,
    "names an amount": phrases.AMOUNT,
}
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine")
_MOST = 3
_FAVOURED = 0.06  # a word's weight, in log-odds


def explain(table: pd.DataFrame, model: ModelChoice = None) -> pd.Series:
    """For each row, up to three reasons that a reader can check in the conversation, or an empty string.

    They are read from the text, and are no account of the model's arithmetic. An adapted ``model`` adds the
    words that its labels favour.

    >>> said = {"Ann": "Can we move the launch to Friday?", "Ben": "Sounds good.", "Cy": "Agreed."}
    >>> thread = pd.DataFrame({"speaker": list(said), "text": list(said.values()), "modality": "email"})
    >>> explain(thread).tolist()
    ['a question in the first message; two people agree; names a date', 'agrees with Ann', 'agrees with Ann']
    """
    completed, reasons = unlabelled(table), np.empty(len(table), dtype=object)
    if len(table):
        order = gather(pd.factorize(completed["conversation"])[0])[0]
        completed = completed.iloc[order]
        reasons[order] = _reasons(Lines(completed, tokenize(completed["text"])), model)
    return pd.Series(reasons, index=table.index, dtype="str", name="reason")


def _reasons(lines: Lines, model: ModelChoice) -> list[str]:
    found: list[list[str]] = [[] for _ in lines.grade]
    favoured = () if model is None else _favoured(lines, model)
    for row, reason in (*favoured, *_in_dialogue(lines, links.find_links(lines)), *_in_wording(lines)):
        found[row].append(reason)
    rows, texts = np.arange(len(found)), pd.factorize(lines.table["text"].str.strip().str.lower())[0]
    rank = np.where(lines.grade == SENTENCE, rows, len(rows))
    repeated = (first_holder(lines.conversation.ids, rows, texts, rank) < rows) & (lines.grade == SENTENCE)
    return [
        _UNFIT.get(grade, "repeats an earlier sentence" if again else "; ".join(reasons[:_MOST]))
        for grade, again, reasons in zip(lines.grade.tolist(), repeated.tolist(), found, strict=True)
    ]


def _in_dialogue(lines: Lines, found: Links) -> Iterator[tuple[int, str]]:
    speakers, turns = lines.table["speaker"].tolist(), lines.turn.ids
    for row in links.opening_questions(lines):
        yield row, f"a {'question' if lines.question[row] else 'request'} in the first message"
    received: dict[tuple[int, int], dict[object, str]] = defaultdict(dict)
    for row in np.flatnonzero(found.kind >= links.ITEM).tolist():
        target, kind = found.target[row], found.kind[row]
        received[target, kind][speakers[row] or turns[row]] = speakers[row]
        whom = speakers[target] or "an earlier speaker"
        if kind == links.CORRECTS:
            yield row, "corrects an earlier line"
        elif kind in _REPLIES:
            asked = kind == links.ANSWERS and lines.question[target]
            yield row, _REPLIES[kind][0].format(f"{whom}'s question" if asked else whom)
    for (row, kind), people in received.items():
        if kind not in _REPLIES:
            yield row, "corrected later" if kind == links.CORRECTS else "introduces what follows"
        elif len(people) == 1 or not all(people.values()):
            yield row, f"{max(people.values()) or 'someone'} {_REPLIES[kind][1]}"
        else:
            count = _NUMBERS[len(people) - 2] if len(people) < 10 else len(people)
            yield row, f"{count} people {_REPLIES[kind][2]}"
    follows = (lines.turn.place == 0) & (lines.conversation.shifted(lines.question, -1) > 0)
    follows &= (lines.grade == SENTENCE) & ~lines.question & (found.kind == links.NONE)
    for row in np.flatnonzero(follows & (np.roll(lines.content, 1) > 1)).tolist():
        if speakers[row - 1] and speakers[row - 1] != speakers[row]:
            yield row, f"follows {speakers[row - 1]}'s question"


def _in_wording(lines: Lines) -> Iterator[tuple[int, str]]:
    said = lines.grade <= SCRAP
    for reason, pattern in _WORDING.items():
        asking = lines.question & (pattern in (phrases.DECIDES, phrases.PROMISES))
        for row in np.flatnonzero(lines.match(pattern, said & ~asking)).tolist():
            yield row, reason


def _favoured(lines: Lines, model: ModelChoice) -> Iterator[tuple[int, str]]:
    adapted, tokens, found = load(model), lines.tokens, buckets(lines.tokens)[0]
    written, spoken = (adapted[modality].own_wording[found] for modality in ("email", "meeting"))
    weight = np.where(lines.written[tokens.rows], written, spoken) * tokens.is_content[tokens.ids]
    for at in links.best_of(tokens.rows, weight):
        if weight[at] > _FAVOURED:
            yield tokens.rows[at], f'says "{tokens.vocabulary[tokens.ids[at]]}", which your labels favour'
