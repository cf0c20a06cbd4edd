"""The noun phrases of a stretch of talk, found from each word's usual part of speech."""

import functools
import re
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from convsum_lib.text import STOP_WORDS

_LONGEST_PHRASE = 3  # words
_LONGEST_WORD = 24  # letters
# Letters with the combining marks that \w leaves out, and inner signs as in "x-ray" or "R&D".
_LETTERS = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]+"
_WORD_OR_MARK = re.compile(rf"{_LETTERS}(?:[-'&.]{_LETTERS})*-?|\S")
_NOT_SPEECH = re.compile(r"\[[^][]{0,40}\]|https?://\S+")

_FILLERS = STOP_WORDS | frozenset(
    """alright anybody anyone anyway bit blah bunch bye cool couple damn dunno everybody everyone everything
    fine god gosh gotta guess guy guys hello hey hi kinda kinds lot lots mmm nah nobody nope nothing ones ooh
    oops please somebody someone sorry sorta sorts stuff sure thank thanks whatever whoa whoops wow yay yup
    umm uhm erm ahh ohh mhm aye able little good great nice big whole different certain particular next last
    first second third new old actual real possible interesting several various bad cetera""".split()  # noqa: SIM905
)
_ARTICLES = frozenset("a an the this these those our your my their its his her of about for on with".split())  # noqa: SIM905
_BEFORE_VERBS = frozenset("i we you they he she to can could will would should don't let's just".split())  # noqa: SIM905
_AFTER_THE = {"verb": "noun", "participle": "modifier"}  # as in "the launch" and "a docking station"


class Mention(NamedTuple):
    """One use of a phrase."""

    words: tuple[str, ...]
    """As they were written."""
    weight: float
    """From 0 to 1, how sure it is that they are a whole noun phrase here."""


def mentions(text: str) -> Iterator[Mention]:
    """Every run of up to three adjectives and nouns that ends in a noun.

    >>> [" ".join(mention.words) for mention in mentions("Um, we chose a rubber case.")]
    ['rubber', 'case', 'rubber case']
    """
    run: list[tuple[str, str]] = []
    before = ""
    for word in [*_WORD_OR_MARK.findall(_NOT_SPEECH.sub(".", text.replace("\u2019", "'"))), "."]:
        part = _part_of_speech(word.lower())
        is_verb = not run and before in _BEFORE_VERBS
        if part in _AFTER_THE and not run and before in ("a", "the"):
            part = _AFTER_THE[part]
        if before in ".?!" and word.istitle() and word.lower() in _lexicon():
            word = word.lower()
        if part in ("noun", "modifier") and not is_verb:
            if not run or run[-1][0].lower() != word.lower():  # not a stammer
                run.append((word, part))
            continue
        yield from _within(run, before in _ARTICLES)
        run, before = [], word.lower()


def _within(run: list[tuple[str, str]], after_article: bool) -> Iterator[Mention]:
    for end, (_, part) in enumerate(run, 1):
        if part == "noun":
            for start in reversed(range(max(0, end - _LONGEST_PHRASE), end)):
                weight = (
                    (1 if after_article else 0.6) * (1 if end == len(run) else 0.4) * (0.7 if start else 1)
                )
                yield Mention(tuple(word for word, _ in run[start:end]), weight)


@functools.lru_cache(50_000)
def _part_of_speech(word: str) -> str:
    if word in _FILLERS or not 2 <= len(word) <= _LONGEST_WORD or not word[0].isalpha():
        return "other"
    if "'" in word or word.endswith("-") or all(piece in _FILLERS for piece in word.split("-")):
        return "other"
    tag = _lexicon().get(word) or _lexicon().get(word.capitalize())
    if len(word) == 2 and word.isascii() and word.upper() not in _lexicon():  # a word broken off
        return "other"
    if tag is None or tag.startswith("NN"):  # what the lexicon lacks is mostly names and jargon
        return "noun"
    return {"JJ": "modifier", "VBG": "participle", "VB": "verb", "VBP": "verb"}.get(tag, "other")


@functools.cache
def _lexicon() -> dict[str, str]:
    """TextBlob's word list with Penn Treebank tags, read directly: importing TextBlob takes a second."""
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    return dict(re.findall(r"(?m)^(\S+) (\S+)", path.read_text(encoding="utf-8")))
