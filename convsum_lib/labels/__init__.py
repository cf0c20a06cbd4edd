"""A user's labels: the file that holds them, and how a conversation is found in it again."""

from convsum_lib.labels.store import progress, reopen, save_labels
from convsum_lib.labels.table import finished, read_labels

__all__ = ["finished", "progress", "read_labels", "reopen", "save_labels"]
