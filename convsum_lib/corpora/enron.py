"""UC Berkeley's selection of Enron mail: unlabeled threads, each one message with the history it quotes."""

import tarfile
from pathlib import Path, PurePosixPath

import pandas as pd

from convsum_lib.corpora.parsing import check_counts
from convsum_lib.readers.mail.tables import split_messages

COUNTS = {"messages": 1_702}
MOST_SENTENCES = 200
"""What one thread may add. A few messages paste whole newspapers, and would outweigh a pool of threads."""


def read_enron(path: Path) -> pd.DataFrame:
    """A thread for each message that has text, cut off after ``MOST_SENTENCES``."""
    messages = {}
    with tarfile.open(path) as archive:
        for member in archive:
            name = PurePosixPath(member.name)
            if name.match("enron_with_categories/*/*.txt") and (file := archive.extractfile(member)):
                messages[f"{name.parent.name}/{name.stem}"] = file.read()
    check_counts(path, {"messages": len(messages)}, COUNTS)
    table = split_messages(dict(sorted(messages.items()))).groupby("conversation").head(MOST_SENTENCES)
    return table.assign(group=table["conversation"]).reset_index(drop=True)
