"""The BC3 email corpus (Ulrich, Murray and Carenini 2008): a row per sentence."""

import html
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import pandas as pd
from dateutil.parser import parse
from lxml import etree

from convsum_lib.corpora.parsing import check_counts, read_xml
from convsum_lib.text import has_quote_mark

COUNTS = {
    "threads": 40,
    "messages": 261,
    "sentences": 3_222,
    "sentences that one annotator or more extracted": 915,
    "sentences that two or more extracted": 555,
    "sentences that all three extracted": 219,
}
ANNOTATORS = ["annotator_1", "annotator_2", "annotator_3"]


def read_bc3(path: Path) -> pd.DataFrame:
    """All threads. A sentence is positive if at least two of its three annotators extracted it."""
    with ZipFile(path) as archive:
        annotations = _annotations(archive)
        threads = read_xml(archive, "corpus.xml").findall("thread")
    table = pd.DataFrame([row for thread in threads for row in _sentences(thread, annotations)])
    check_counts(path, {"threads": len(threads)}, {"threads": COUNTS["threads"]})
    picks = table[ANNOTATORS].sum(axis="columns")
    found = [len(threads), table.groupby(["conversation", "turn"]).ngroups, len(table)]
    check_counts(
        path, dict(zip(COUNTS, found + [(picks >= n).sum() for n in (1, 2, 3)], strict=True)), COUNTS
    )
    return table.assign(
        quoted=has_quote_mark(table["text"]),
        label=(picks >= 2).astype("int8"),
        votes=picks / len(ANNOTATORS),
        group=table["conversation"],
    )


def read_bc3_abstracts(path: Path) -> pd.DataFrame:
    """Three abstracts for each thread."""
    with ZipFile(path) as archive:
        rows = [
            (name, number, " ".join(_text(sentence) for sentence in annotation.iterfind("summary/sent")))
            for name, annotations in _annotations(archive).items()
            for number, annotation in enumerate(annotations, 1)
        ]
    return pd.DataFrame(rows, columns=["conversation", "annotator", "text"])


def _annotations(archive: ZipFile) -> dict[str, list[etree._Element]]:
    threads = read_xml(archive, "annotation.xml").iterfind("thread")
    return {thread.findtext("listno"): thread.findall("annotation") for thread in threads}


def _sentences(thread: etree._Element, annotations: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    name = thread.findtext("listno")
    picks = [{sent.get("id") for sent in one.iterfind("sentences/sent")} for one in annotations[name]]
    for turn, message in enumerate(thread.iterfind("DOC")):
        sender = _text(message.find("From"))
        shared = {
            "speaker": sender.partition(" <")[0].strip('" '),
            "turn": turn,
            "start": parse(message.findtext("Received")).timestamp(),
            "title": _text(thread.find("name")),
        }
        for sentence in message.iter("Sent"):
            marks = {who: int(sentence.get("id") in ids) for who, ids in zip(ANNOTATORS, picks, strict=False)}
            yield {"conversation": name, "text": _text(sentence), **shared, **marks}


def _text(element: etree._Element) -> str:
    """An element's text, which the corpus escaped twice."""
    return " ".join(html.unescape(element.text or "").split())
