"""The ICSI meeting corpus (Janin et al. 2003), with Galley's topics and Murray's prosody."""

from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
from lxml import etree

from convsum_lib.corpora.nxt import (
    NITE,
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
    "meetings": 75,
    "dialogue acts": 111_500,
    "acts in summarized meetings": 85_779,
    "extracted acts": 7_474,
    "linked acts": 4_935,
    "meetings with Galley's topics": 25,
}

_EXTRA = "ICSIplus/Contributions"
_PROSODY = {"pitch": "f0_mean", "intensity": "energy"}
_MOST_PROSODY = 10.0  # values are ratios to the speaker's usual level; more than this is a tracking error
_NO_SPACE_BEFORE = {".", "CM", "APOSS", "HYPH", "RQUOTE"}
_CLITICS = {"'d", "'ll", "'m", "'re", "'s", "'ve", "n't"}
_NO_SPACE_AFTER = {"HYPH", "LQUOTE"}


def read_icsi(path: Path) -> pd.DataFrame:
    """All meetings, a row per dialogue act. An act is positive if it was extracted."""
    with ZipFile(path) as archive:
        layers = {
            "acts": _act_files(archive),
            "words": members_by_meeting(archive, "ICSIplus/Words", ".words.xml"),
            "segments": members_by_meeting(archive, "ICSIplus/Segments", ".segs.xml"),
            "prosody": members_by_meeting(archive, f"{_EXTRA}/AutomaticProsody", ".prosody.xml"),
        }
        check_counts(path, {"meetings": len(layers["acts"])}, {"meetings": COUNTS["meetings"]})
        table = pd.concat(
            _meeting(archive, name, {kind: files.get(name, []) for kind, files in layers.items()})
            for name in layers["acts"]
        )
    galley = table.dropna(subset="topic")["conversation"].nunique()
    check_counts(path, summary_counts(table) | {"meetings with Galley's topics": galley}, COUNTS)
    table = spoken(table, label="extracted")
    table["corpus_topic"] = table.groupby("conversation")["corpus_topic"].transform(unbroken)
    return table.assign(group=table["conversation"])


def read_icsi_abstracts(path: Path) -> pd.DataFrame:
    """One abstract for each meeting that has one."""
    with ZipFile(path) as archive:
        rows = list(read_abstracts(archive, f"{_EXTRA}/Summarization/abstractive", _act_files(archive)))
    return pd.DataFrame(rows, columns=["conversation", "annotator", "text"])


def _act_files(archive: ZipFile) -> dict[str, list[str]]:
    return members_by_meeting(archive, "ICSIplus/DialogueActs", ".dialogue-acts.xml")


def _meeting(archive: ZipFile, name: str, files: dict[str, list[str]]) -> pd.DataFrame:
    words, acts = Layer(archive, files["words"]), Layer(archive, files["acts"])
    places = [words.under(act) for act in acts.elements]
    topics = _corpus_topics(archive, name, Layer(archive, files["segments"]), words)
    table = pd.DataFrame(
        {
            "conversation": name,
            "text": [_text([words.elements[place] for place in act]) for act in places],
            "start": [float(act.get("starttime")) for act in acts.elements],
            "end": [float(act.get("endtime")) for act in acts.elements],
            "speaker": [act.get("participant") for act in acts.elements],
            "corpus_topic": [topics[act[0]] if act else np.nan for act in places],
            **summary_marks(archive, f"{_EXTRA}/Summarization/", name, acts),
        }
    )
    table = table.join(_galley_topics(archive, name, table["start"].to_numpy()))
    return table.join(_prosody(archive, files["prosody"], words, places))


def _text(tokens: list[etree._Element]) -> str:
    """The tokens as a person would write them, with clitics, hyphens and punctuation closed up."""
    pieces, joined = [], True
    for token in tokens:
        if token.tag == "w":
            kind, word = token.get("c"), token.text or ""
            clitic = word.lower() in _CLITICS
            pieces.append(word if joined or clitic or kind in _NO_SPACE_BEFORE else f" {word}")
            joined = kind in _NO_SPACE_AFTER
    return "".join(pieces).strip()


def _corpus_topics(archive: ZipFile, name: str, segments: Layer, words: Layer) -> np.ndarray:
    """For each word, its top-level topic in the corpus's own segmentation."""
    topics = np.full(len(words.elements), np.nan)
    for number, topic in enumerate(read_xml(archive, f"{_EXTRA}/TopicSegmentation/{name}.topic.xml")):
        held = [segments.elements[place] for place in segments.under(topic)]
        topics[[place for segment in held for place in words.under(segment)]] = number
    return topics


def _galley_topics(archive: ZipFile, name: str, starts: np.ndarray) -> pd.DataFrame:
    """The number and kind of the time span in which each act starts."""
    member = f"{_EXTRA}/GalleyTopics/{name}.tops.xml"
    if member not in archive.NameToInfo:
        return pd.DataFrame({"topic": pd.Series(dtype=float), "topic_kind": pd.Series(dtype="str")})
    spans = read_xml(archive, member).findall("top")
    kinds = np.array(
        [span.get("type") if span.get("type") in ("cut", "digits") else "talk" for span in spans]
    )
    numbers = np.searchsorted([float(span.get("starttime")) for span in spans[1:]], starts, side="right")
    return pd.DataFrame({"topic": numbers.astype(float), "topic_kind": kinds[numbers]})


def _prosody(archive: ZipFile, files: list[str], words: Layer, places: list[list[int]]) -> pd.DataFrame:
    """The least, greatest and mean pitch and intensity over each act's words."""
    values = np.full((len(words.elements) + 1, len(_PROSODY)), np.nan)  # the last row takes dangling links
    for member in files:
        root = read_xml(archive, member)
        links = root.xpath("prosody/nite:child[1]/@href", namespaces={"nite": NITE}, smart_strings=False)
        measured = [words.places.get(link.partition("#")[2], -1) for link in links]
        for column, attribute in enumerate(_PROSODY.values()):
            found = root.xpath(f"prosody[*]/@{attribute}", smart_strings=False)
            values[measured, column] = pd.to_numeric(found, errors="coerce")
    values[(values <= 0) | (values > _MOST_PROSODY)] = np.nan
    by_word = pd.DataFrame(values[[place for act in places for place in act]], columns=list(_PROSODY))
    by_act = by_word.groupby(np.repeat(np.arange(len(places)), [len(act) for act in places]))
    statistics = by_act.agg(["min", "max", "mean"])
    return statistics.set_axis(["_".join(column) for column in statistics.columns], axis="columns")
