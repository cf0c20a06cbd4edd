"""The conversations that the encoder never learns from.

Fine-tuning takes too long to repeat for every fold, so the one shipped encoder is tested on these.
"""

import zlib

import pandas as pd

from convsum_lib import corpora

DEVELOPMENT_SERIES = ("glamsterdamrepricings", "sszengineapi", "bal")
"""The calls on which the encoder's settings are chosen."""
TEST_SERIES = ("pqinterop", "p2pnetworking", "encryptthemempool")
"""The calls on which nothing is chosen but the headings' thresholds."""


def unread(table: pd.DataFrame) -> pd.Series:
    """Which rows of a ``training_table`` are held out.

    They are BC3, the committees, six series of calls, the test meetings of AMI and ICSI, and a quarter of the
    other meetings' series and of the W3C and Enron threads.
    """
    corpus, groups = table["corpus"], table["group"]
    drawn = [group for group in groups.unique() if not zlib.crc32(group.partition("/")[2].encode()) % 4]
    tests = [f"{name}/{meeting}" for name in ("ami", "icsi") for meeting in corpora.test_set(name)]
    return (
        corpus.isin(["bc3", "committees"])
        | groups.isin([f"calls/{series}" for series in DEVELOPMENT_SERIES + TEST_SERIES])
        | table["conversation"].isin(tests)
        | (corpus.isin(["ami", "icsi", "w3c", "enron"]) & groups.isin(drawn))
    )
