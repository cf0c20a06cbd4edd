"""Welsh and Canadian committee meetings, with the evidence of ExplainMeetSum (Kim, Cho and Na 2023)."""

import json
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZipFile

import pandas as pd

from convsum_lib.corpora.parsing import check_counts

COUNTS = {"meetings": 35, "sentences": 26_791, "evidence sentences": 3_052}


def read_committees(path: Path) -> pd.DataFrame:
    """A sentence is positive if people chose it as evidence for the answer to any query."""
    meetings = _meetings(path)
    table = pd.concat([_sentences(meeting).assign(conversation=name) for name, meeting in meetings.items()])
    check_counts(
        path, dict(zip(COUNTS, [len(meetings), len(table), table["label"].sum()], strict=True)), COUNTS
    )
    return table.assign(votes=table["label"] * 1.0, group=table["conversation"]).reset_index(drop=True)


def read_committees_abstracts(path: Path) -> pd.DataFrame:
    """The summary of each whole meeting."""
    rows = [
        (name, 1, meeting["explainable_qmsum"]["general_query_list"][0]["answer"])
        for name, meeting in _meetings(path).items()
    ]
    return pd.DataFrame(rows, columns=["conversation", "annotator", "text"])


def _meetings(path: Path) -> dict[str, Any]:
    with ZipFile(path) as archive:
        members = {PurePosixPath(name).stem: name for name in archive.namelist() if name.endswith(".json")}
        return {name: json.loads(archive.read(members[name])) for name in sorted(members)}


def _sentences(meeting: dict[str, Any]) -> pd.DataFrame:
    evidence = {
        (sentence["turn_index"], sentence["sent_index"])
        for queries in meeting["explainable_qmsum"].values()
        for query in queries
        for answer in query["explainable_answer"]
        for sentence in answer["evidence"]
    }
    rows = [
        (turn["speaker"].partition(" (")[0], number, said["dialogue_sentence"], int(place in evidence))
        for number, turn in enumerate(meeting["meeting_transcripts"])
        for said in turn["sentence_level_content"]
        for place in [(said["turn_index"], said["sent_index"])]
    ]
    return pd.DataFrame(rows, columns=["speaker", "turn", "text", "label"])
