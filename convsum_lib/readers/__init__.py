"""Users' files as the conversation table: mail, transcripts, chats, and the table itself."""

import warnings
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import pandas as pd

from convsum_lib.errors import InputError, Note


def read(
    path: str | Path,
    modality: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    subject: str | None = None,
    day_first: bool | None = None,
) -> pd.DataFrame:
    """Read mail, a transcript, a chat, a table or a folder of them, as a table with a row for each sentence.

    Parameters
    ----------
    path
        The file or folder.
    modality
        ``"email"`` or ``"meeting"``, to override what the file appears to be.
    since, until
        Keep only the threads with mail in these days, both included, such as ``"2024-01-31"``.
    subject
        Keep only the threads whose subject holds this text, in any case.
    day_first
        Whether 01/02/2024 is in February, for a chat or table whose own dates do not show it.

    Raises
    ------
    InputError
        With one line that names the file and the cause, if anything in it cannot be read.
    """
    return pd.concat(read_batches(path, modality, since, until, subject, day_first), ignore_index=True)


def read_batches(
    path: str | Path,
    modality: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    subject: str | None = None,
    day_first: bool | None = None,
) -> Iterator[pd.DataFrame]:
    """What `read` gives, in tables of whole conversations, so that a mailbox need not fit in memory."""
    # Imported here so that using one reader does not load them all.
    from convsum_lib.readers.parts import DistinctNames, find_parts, narrowing

    names, wanted = DistinctNames(), narrowing(since, until, subject)
    problems: list[str] = []

    def report(line: str) -> None:
        if isinstance(line, Note):
            warnings.warn(str(line), stacklevel=1)
        else:
            problems.append(line)

    for part in find_parts([Path(path).expanduser()], modality, wanted, report, day_first):
        table, unread = part.parse()
        for line in unread:
            report(line)
        if problems:
            break
        if len(table):
            yield names.apply(table, part.name)
    if problems or not names.taken:
        raise InputError(problems[0] if problems else f"{path}: {wanted.nothing_found()}")
