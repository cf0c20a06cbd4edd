"""The NITE XML Toolkit's stand-off format, which AMI and ICSI share.

Each layer (words, dialogue acts, topics, summaries) is a file of elements that point at a lower layer.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from zipfile import ZipFile

import numpy as np
import pandas as pd
from lxml import etree

from convsum_lib.corpora.parsing import read_xml

NITE = "http://nite.sourceforge.net/"
ID, CHILD, POINTER = (f"{{{NITE}}}{name}" for name in ("id", "child", "pointer"))

_LINK = re.compile(r"#(?:id\()?([^)]+)\)?(?:\.\.id\(([^)]+)\))?")
_ENDS = ("extractive", "abstractive")
_IDS = etree.XPath("*/@nite:id", namespaces={"nite": NITE}, smart_strings=False)


class Layer:
    """The elements of one meeting's files of one kind, a speaker's after another's."""

    def __init__(self, archive: ZipFile, members: Iterable[str]) -> None:
        self.elements: list[etree._Element] = []
        self.agents: list[str] = []
        self.ids: list[str] = []
        for member in members:
            root = read_xml(archive, member)
            self.elements += root
            self.agents += [member.split(".")[-3]] * len(root)
            self.ids += _IDS(root)
        self.places = dict(zip(self.ids, range(len(self.elements)), strict=True))

    def span(self, link: etree._Element) -> range:
        """The places that ``file#id(a)..id(b)``, ``file#id(a)`` or ``file#a`` covers; none if it dangles."""
        match = _LINK.search(link.get("href"))
        first = self.places.get(match[1]) if match else None
        last = self.places.get(match[2]) if match and match[2] else first
        return range(0) if first is None or last is None else range(first, last + 1)

    def under(self, element: etree._Element) -> list[int]:
        """The places of all that an element, or any element nested in it, has as children."""
        return [place for link in element.iter(CHILD) for place in self.span(link)]


def members_by_meeting(archive: ZipFile, folder: str, ending: str) -> dict[str, list[str]]:
    """The members directly in a folder whose names end so, such as ``words/ES2002a.A.words.xml``."""
    found = defaultdict(list)
    for member in sorted(archive.namelist()):
        home, _, name = member.rpartition("/")
        if home == folder and name.endswith(ending):
            found[name.partition(".")[0]].append(member)
    return dict(found)


def summary_marks(archive: ZipFile, home: str, meeting: str, acts: Layer) -> dict[str, np.ndarray]:
    """For each act, whether it was ``extracted`` and ``linked`` to the abstract; -1 without a summary.

    ``outcomes`` names the abstract's decisions and actions that it is linked to, as in "decision2 action0".
    """
    extract, links = (f"{home}extractive/{meeting}.{kind}.xml" for kind in ("extsumm", "summlink"))
    marks = {name: np.full(len(acts.elements), -1, dtype=np.int8) for name in ("extracted", "linked")}
    outcomes = np.full(len(acts.elements), "", dtype=object)
    if extract in archive.NameToInfo:
        marks["extracted"][:] = marks["linked"][:] = 0
        marks["extracted"][acts.under(read_xml(archive, extract))] = 1
        items = _items(archive, f"{home}abstractive/{meeting}.abssumm.xml")
        for link in read_xml(archive, links):
            ends = [[end for end in link.iter(POINTER) if end.get("role") == role] for role in _ENDS]
            places = [place for pointer in ends[0] for place in acts.span(pointer)]
            marks["linked"][places] = 1
            for pointer in ends[1]:
                outcomes[places] += items.get(pointer.get("href").partition("(")[2].rstrip(")"), "")
    return marks | {"outcomes": np.array([items.strip() for items in outcomes], dtype=object)}


def _items(archive: ZipFile, abstract: str) -> dict[str, str]:
    """A name for each sentence under an abstract's decisions and actions, by its id."""
    if abstract not in archive.NameToInfo:
        return {}
    root = read_xml(archive, abstract)
    return {
        sentence.get(ID): f"{role}{number} "
        for role in ("decision", "action")
        for number, sentence in enumerate(root.iterfind(f".//{role}s/sentence"))
    }


def summary_counts(acts: pd.DataFrame) -> dict[str, int]:
    """The counts by which a meeting archive is recognised."""
    return {
        "meetings": acts["conversation"].nunique(),
        "dialogue acts": len(acts),
        "acts in summarized meetings": (acts["extracted"] >= 0).sum(),
        "extracted acts": (acts["extracted"] == 1).sum(),
        "linked acts": (acts["linked"] == 1).sum(),
    }


def spoken(acts: pd.DataFrame, label: str) -> pd.DataFrame:
    """The acts that hold a word, in the order of their starts, with one of their marks as the label."""
    acts = acts[acts["text"] != ""].sort_values(["conversation", "start", "end"], kind="stable")
    acts = acts.assign(label=acts[label], votes=acts[label].where(acts[label] >= 0).astype(float))
    return acts.drop(columns=["extracted", "linked"]).reset_index(drop=True)


def unbroken(topics: pd.Series) -> pd.Series:
    """One meeting's topics as unbroken runs numbered from 0.

    Speakers overlap at a change of topic, so in the order of time the annotated topics interleave there.
    Each keeps its size, and they follow each other in the order of their middle acts.
    """
    if topics.isna().all():
        return topics
    filled = topics.ffill().bfill().to_numpy()
    middles = pd.Series(np.arange(len(filled))).groupby(filled).transform("median")
    return pd.Series(pd.factorize(np.sort(middles))[0], topics.index, dtype=float)


def read_abstracts(archive: ZipFile, folder: str, meetings: Iterable[str]) -> Iterator[tuple[str, int, str]]:
    """Each meeting's abstract with its lists of decisions and problems, which extracts also link to."""
    for meeting in meetings:
        if f"{folder}/{meeting}.abssumm.xml" in archive.NameToInfo:
            sentences = read_xml(archive, f"{folder}/{meeting}.abssumm.xml").iter("sentence")
            texts = [" ".join((sentence.text or "").split()) for sentence in sentences]
            yield meeting, 1, " ".join(text for text in texts if text.strip("*.").upper() not in ("", "NA"))
