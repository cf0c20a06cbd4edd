"""``python -m convsum_lib.summarizer.rebuild [FOLDER]``: train the shipped models on the corpora."""

import argparse
from pathlib import Path

from convsum_lib.errors import InputError
from convsum_lib.meetings.topic_data import rebuild_segmenter
from convsum_lib.model_file import SHIPPED
from convsum_lib.summarizer.held_out import unread
from convsum_lib.summarizer.model import ENCODER_FILE, SHIPPED_FILE, save, save_encoder
from convsum_lib.summarizer.system import training_table
from convsum_lib.summarizer.training import train


def rebuild_summarizer(folder: Path) -> Path:
    """Train the first stage on all the corpora, and return the file's path."""
    path = folder / SHIPPED_FILE.name
    save(train(training_table()), path)
    return path


def rebuild_encoder(folder: Path) -> Path:
    """Fine-tune on all that is not held out, and return the file's path."""
    try:
        from convsum_lib.summarizer.fine_tuning import fine_tune
    except ImportError:
        raise InputError('fine-tuning needs PyTorch: install convsum with its "fine-tune" extra') from None
    path, table = folder / ENCODER_FILE.name, training_table()
    save_encoder(fine_tune(table[~unread(table)]), path)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the shipped models on the published corpora.")
    parser.add_argument("folder", nargs="?", type=Path, default=SHIPPED, help="default: the package's own")
    parser.add_argument("--encoder", action="store_true", help="fine-tune the encoder instead")
    arguments = parser.parse_args()
    try:
        for rebuild in [rebuild_encoder] if arguments.encoder else [rebuild_summarizer, rebuild_segmenter]:
            print(rebuild(arguments.folder))
    except InputError as error:
        parser.exit(2, f"convsum: {error}\n")
