"""``python -m convsum_lib.summarizer.rebuild [FOLDER]``: train the shipped models on the published corpora."""

import argparse
from pathlib import Path

import pandas as pd

from convsum_lib import corpora
from convsum_lib.model_file import SHIPPED
from convsum_lib.summarizer.model import SHIPPED_FILE, save
from convsum_lib.summarizer.training import train


def rebuild(folder: Path, collection: str = "published") -> None:
    """Write the summarizer and the segmenter into a folder."""
    meetings = pd.concat([corpora.load(name, collection) for name in ("ami", "icsi")], ignore_index=True)
    save(
        {"email": train(corpora.load("bc3", collection)), "meeting": train(meetings)},
        folder / SHIPPED_FILE.name,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the shipped models on the published corpora.")
    parser.add_argument("folder", nargs="?", type=Path, default=SHIPPED, help="default: the package's own")
    rebuild(parser.parse_args().folder)
