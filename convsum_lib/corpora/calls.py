"""The Ethereum protocol calls: Zoom's speech recognition, with machine-written minutes and no extracts."""

import json
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pandas as pd

from convsum_lib.corpora.parsing import check_counts
from convsum_lib.readers import read

COUNTS = {"calls": 95}
_SECTIONS = {"decision": "decisions", "action": "action_items"}


def read_calls(path: Path) -> pd.DataFrame:
    """Every call, read as a user's captions are. Its ``group`` is its series."""
    with ZipFile(path) as archive, TemporaryDirectory() as folder:
        members = _members(archive, "transcript_corrected.vtt")
        check_counts({"calls": len(members)}, COUNTS)
        calls = [
            read(archive.extract(member, folder)).assign(conversation=name, group=name.partition("/")[0])
            for name, member in members.items()
        ]
    return pd.concat(calls, ignore_index=True)


def read_calls_outcomes(path: Path) -> pd.DataFrame:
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
