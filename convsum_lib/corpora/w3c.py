"""ConvoSumm's W3C threads (Fabbri et al. 2021): people's abstracts, and no extracts."""

import re
from pathlib import Path
from zipfile import ZipFile

import pandas as pd

from convsum_lib.corpora.parsing import check_counts
from convsum_lib.readers.mail.tables import Batch, RawThread, parse_batch

COUNTS = {"threads": 515}
IN_BC3 = {"train/40", "train/81", "train/165", "val/4", "test/4", "test/11", "test/23", "test/166"}
"""Threads that BC3 has too. They are left out, so that no model meets BC3's threads here."""

_FILES = {"train": "train.{}", "val": "val.{}", "test": "email.test.{}.remove_markers_simple_separator.txt"}
_HEADER = re.compile(r'\s*Name: "(?P<name>.*?)"\s+Email: "(?P<address>.*?)".*?Subject: "(?P<subject>.*?)"   ')
_COPIED = re.compile(r"\A\s*CC:.*", re.IGNORECASE)


def read_w3c(path: Path) -> pd.DataFrame:
    """Every thread, read as a user's mail is."""
    threads = []
    for name, line in _lines(path, "source").items():
        headers = [header for message in line.split("</s>") if (header := _HEADER.match(message))]
        if headers:
            threads.append(RawThread(headers[0]["subject"], name, [(name, _raw(one)) for one in headers]))
    table = parse_batch(Batch(threads))[0]
    return table.assign(group=table["conversation"])


def read_w3c_abstracts(path: Path) -> pd.DataFrame:
    """One abstract for each thread."""
    rows = [(name, 1, line.strip()) for name, line in _lines(path, "target").items()]
    return pd.DataFrame(rows, columns=["conversation", "annotator", "text"])


def _lines(path: Path, side: str) -> dict[str, str]:
    with ZipFile(path) as archive:
        lines = {
            f"{part}/{number}": line
            for part, file in _FILES.items()
            for number, line in enumerate(archive.read(f"vanilla/{file.format(side)}").decode().split("\n"))
            if line
        }
    check_counts(path, {"threads": len(lines)}, COUNTS)
    return {name: line for name, line in lines.items() if name not in IN_BC3}


def _raw(header: re.Match[str]) -> bytes:
    """The message as it was sent. The corpus turned each line break into three spaces."""
    body = _COPIED.sub("", header.string[header.end() :].replace("   ", "\n"))
    sender = f'From: "{header["name"]}" <{header["address"]}>'
    return (
        f"{sender}\nSubject: {header['subject']}\nContent-Type: text/plain; charset=utf-8\n\n{body}".encode()
    )
