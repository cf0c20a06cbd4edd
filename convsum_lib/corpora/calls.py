"""The Ethereum protocol calls: Zoom's speech recognition, with machine-written minutes and no extracts."""

import json
import math
import re
from collections import Counter
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np
import pandas as pd

from convsum_lib.corpora.parsing import check_counts
from convsum_lib.readers import read

COUNTS = {"calls": 95}
_SECONDS_BEFORE, _SECONDS_AFTER = 20, 90
_NEAR_BEST = 0.7
_SECTIONS = {"decision": "decisions", "action": "action_items"}


def read_calls(path: Path) -> pd.DataFrame:
    """Every call, read as a user's captions are. Its ``group`` is its series."""
    with ZipFile(path) as archive, TemporaryDirectory() as folder:
        members = _members(archive, "transcript_corrected.vtt")
        check_counts(path, {"calls": len(members)}, COUNTS)
        calls = [
            read(archive.extract(member, folder)).assign(conversation=name, group=name.partition("/")[0])
            for name, member in members.items()
        ]
    table, minutes = pd.concat(calls, ignore_index=True), read_calls_minutes(path)
    sources = [
        find_sources(call, minutes[minutes["conversation"] == name])
        for name, call in table.groupby("conversation")
    ]
    return table.assign(outcomes=pd.concat(sources))


def find_sources(call: pd.DataFrame, items: pd.DataFrame) -> pd.Series:
    """For each sentence, the items of the minutes that it is a source of, as in "decision2 action0".

    A candidate starts near the item's time and shares two stems with it. It is a source if its shared stems,
    weighed by inverse document frequency in the call, come near the best candidate's.
    """
    stems = [_stems(text) for text in call["text"]]
    uses = Counter(stem for sentence in stems for stem in sentence)
    outcomes = np.full(len(call), "", dtype=object)
    for item, number in zip(items.itertuples(), items.groupby("role").cumcount(), strict=True):
        near = np.flatnonzero((call["start"] - item.start).between(-_SECONDS_BEFORE, _SECONDS_AFTER))
        shared = [stems[row] & _stems(item.text) for row in near]
        weight = np.array(
            [math.fsum(math.log(len(call) / uses[s]) for s in both) * (len(both) > 1) for both in shared]
        )
        outcomes[near[(weight > 0) & (weight >= _NEAR_BEST * weight.max(initial=0))]] += (
            f"{item.role}{number} "
        )
    return pd.Series(outcomes, call.index).str.strip()


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{3,}|\d+", text.lower())}


def read_calls_minutes(path: Path) -> pd.DataFrame:
    """The minutes' decisions and action items, each with the second at which it was noted."""
    with ZipFile(path) as archive:
        rows = [
            (name, role, item[role], item.get("owner", ""), item["timestamp"])
            for name, member in _members(archive, "tldr.json").items()
            for role, section in _SECTIONS.items()
            for item in json.loads(archive.read(member)).get(section, [])
        ]
    items = pd.DataFrame(rows, columns=["conversation", "role", "text", "owner", "start"])
    return items.assign(start=pd.to_timedelta(items["start"], errors="coerce").dt.total_seconds())


def _members(archive: ZipFile, file: str) -> dict[str, str]:
    """Each call's member of that name, under ``series/date_number``."""
    paths = sorted(PurePosixPath(member) for member in archive.namelist())
    return {"/".join(path.parts[-3:-1]): str(path) for path in paths if path.name == file}
