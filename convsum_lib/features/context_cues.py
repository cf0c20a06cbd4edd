"""Features of a sentence alone: its punctuation, and the kinds of words in it."""

import numpy as np
import pandas as pd

from convsum_lib.text import Tokens

CUES = {
    "we": "we we'll we're we'd we've our us let's",
    "i": "i i'm i'll i'd i've my me",
    "you": "you you'll you're your",
    "plan": "will we'll i'll shall should must need needs gonna going let's plan plans",
    "opinion": "think suggest suggestion propose proposal prefer recommend vote favor favour like "
    "idea better",
    "decision": "decide decided decision agree agreed approve approved confirm confirmed conclusion final",
    "problem": "problem problems issue issues concern concerns cannot can't unable fail fails "
    "failed difficult",
    "request": "please could would can anyone",
    "when": "monday tuesday wednesday thursday friday saturday sunday today tomorrow week weeks month "
    "deadline january february march april june july august september october november december",
    "courtesy": "hi hello dear hey thanks thank regards cheers sincerely best wishes sorry bye welcome",
    "assent": "yeah yes yep okay ok right mm hmm huh sure exactly alright",
    "filler": "uh um er erm ah oh",
}
"""English words that mark what a sentence does."""

_MASKS: dict[str, int] = {}
for _bit, _words in enumerate(CUES.values()):
    _MASKS |= {word: _MASKS.get(word, 0) | 1 << _bit for word in _words.split()}

_MARKS = {
    "question": "[?？؟]",
    "stop": "[.!。！][\"')”\\s]*$",
    "colon": r":\s*$",
    "address": r"(?i)://|www\.|\w@\w|\[at\]",
}


def cue_features(tokens: Tokens) -> dict[str, np.ndarray]:
    """Whether each sentence holds a word of each kind in ``CUES``."""
    found = np.zeros(len(tokens.lengths), dtype=np.int64)
    masks = np.array([_MASKS.get(word, 0) for word in tokens.vocabulary], dtype=np.int64)
    np.bitwise_or.at(found, tokens.rows, masks[tokens.ids])
    return {f"cues.{kind}": (found >> bit & 1).astype(float) for bit, kind in enumerate(CUES)}


def form_features(texts: pd.Series, tokens: Tokens) -> dict[str, np.ndarray]:
    """How much each sentence looks like prose, and not like an address, a table or a stammer."""
    features = {
        f"form.{name}": texts.str.contains(mark).to_numpy(dtype=float) for name, mark in _MARKS.items()
    }
    letters = np.array([len(word) for word in tokens.vocabulary], dtype=float)[tokens.ids]
    number = np.array([word[0].isdigit() for word in tokens.vocabulary], dtype=bool)[tokens.ids]
    again = (np.diff(tokens.ids, prepend=-1) == 0) & (np.diff(tokens.rows, prepend=-1) == 0)

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(tokens.rows, values, len(texts))

    words, content = np.maximum(tokens.lengths, 1), total(tokens.is_content[tokens.ids])
    marks = texts.str.strip().str.len().to_numpy() - total(letters) - (words - 1)
    return features | {
        "length.content": np.log1p(content),
        "length.letters": np.log1p(total(letters)),
        "length.long_words": np.log1p(total(letters >= 7)),
        "form.content": content / words,
        "form.word_length": np.minimum(total(letters) / words, 12),
        "form.numbers": total(number) / words,
        "form.stammer": total(again) / words,
        "form.marks": np.clip(marks / words, 0, 3),
    }
