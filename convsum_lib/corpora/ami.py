"""The AMI meeting corpus (Carletta et al. 2005): a row per dialogue act."""

from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
from lxml import etree

from convsum_lib.corpora.nxt import (
    Layer,
    members_by_meeting,
    read_abstracts,
    spoken,
    summary_counts,
    summary_marks,
    unbroken,
)
from convsum_lib.corpora.parsing import check_counts, read_xml

COUNTS = {
    "meetings": 139,
    "dialogue acts": 117_915,
    "acts in summarized meetings": 115_388,
    "extracted acts": 19_152,
    "linked acts": 17_602,
}


def read_ami(path: Path) -> pd.DataFrame:
    """The meetings that have dialogue acts. An act is positive if it is linked to the abstract."""
    with ZipFile(path) as archive:
        words, acts = members_by_meeting(archive, "words", ".words.xml"), _act_files(archive)
        check_counts(path, {"meetings": len(acts)}, {"meetings": COUNTS["meetings"]})
        table = pd.concat(
            [
                _meeting(archive, name, Layer(archive, words[name]), Layer(archive, acts[name]))
                for name in acts
            ]
        )
    check_counts(path, summary_counts(table), COUNTS)
    table = spoken(table, label="linked")
    table["topic"] = table.groupby("conversation")["topic"].transform(unbroken)
    return table.assign(group=table["conversation"].str[:6])


def read_ami_abstracts(path: Path) -> pd.DataFrame:
    """One abstract for each meeting that has one."""
    with ZipFile(path) as archive:
        rows = list(read_abstracts(archive, "abstractive", _act_files(archive)))
    return pd.DataFrame(rows, columns=["conversation", "annotator", "text"])


def _act_files(archive: ZipFile) -> dict[str, list[str]]:
    return members_by_meeting(archive, "dialogueActs", ".dialog-act.xml")


def _meeting(archive: ZipFile, name: str, words: Layer, acts: Layer) -> pd.DataFrame:
    topics = np.full(len(words.elements), np.nan)
    if f"topics/{name}.topic.xml" in archive.NameToInfo:
        for number, topic in enumerate(read_xml(archive, f"topics/{name}.topic.xml")):
            topics[words.under(topic)] = number
    rows = []
    for act in acts.elements:
        places = [place for place in words.under(act) if words.elements[place].tag == "w"]
        tokens = [words.elements[place] for place in places]
        times = _time(tokens, "starttime"), _time(tokens[::-1], "endtime")
        rows.append((_text(tokens), *times, topics[places[0]] if places else np.nan))
    table = pd.DataFrame(rows, columns=["text", "start", "end", "topic"])
    table.insert(0, "conversation", name)
    return table.assign(speaker=acts.agents, **summary_marks(archive, "", name, acts))


def _time(tokens: list[etree._Element], attribute: str) -> float:
    return next((float(token.get(attribute)) for token in tokens if token.get(attribute)), np.nan)


def _text(tokens: list[etree._Element]) -> str:
    """The words as a person would write them: punctuation closed up, and ``T_V_`` as ``TV``."""
    words = [token.text or "" for token in tokens]
    text = "".join(word if word in ".,?!:" else f" {word}" for word in words)
    return text.replace("_", "").lstrip(" .,?!:")
