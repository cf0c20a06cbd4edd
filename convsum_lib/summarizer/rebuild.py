"""``python -m convsum_lib.summarizer.rebuild [FOLDER]``: train the shipped models on the corpora."""

import argparse
from pathlib import Path

from convsum_lib.errors import InputError
from convsum_lib.meetings.topic_data import rebuild_segmenter
from convsum_lib.model_file import SHIPPED
from convsum_lib.summarizer.model import SHIPPED_FILE, save
from convsum_lib.summarizer.system import training_table
from convsum_lib.summarizer.training import train


def rebuild_summarizer(folder: Path) -> Path:
    """Train on all the corpora, and return the file's path."""
    path = folder / SHIPPED_FILE.name
    save(train(training_table()), path)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the shipped models on the published corpora.")
    parser.add_argument("folder", nargs="?", type=Path, default=SHIPPED, help="default: the package's own")
    try:
        for rebuild in (rebuild_summarizer, rebuild_segmenter):
            print(rebuild(parser.parse_args().folder))
    except InputError as error:
        parser.exit(2, f"convsum: {error}\n")
