"""Which meetings and utterances the SVM and the HMM are studied on."""

from pathlib import Path

import numpy as np
import pandas as pd

from convsum_lib.conversations import complete
from convsum_lib.errors import InputError
from convsum_lib.features.acoustic import PROSODY
from convsum_lib.features.audio import with_audio

_ASIDES = ["cut", "digits"]  # ICSI's chat outside the meeting, and its read-out numbers
_USABLE_PROSODY = 0.5  # the share of a meeting's utterances that must have been measured


def study_meetings(table: pd.DataFrame, audio_folder: str = "", skip_asides: bool = True) -> pd.DataFrame:
    """The meetings that have a summary, topics and prosody, each in order of time, with a fresh index.

    What no meeting has is not asked for: without topics each meeting is one segment, and without prosody
    there is no acoustic feature set. With ``audio_folder``, Praat measures the prosody.
    """
    table = complete(table, "meeting").reset_index(drop=True)
    for column in ("label", "start", "end"):
        if column not in table:
            raise InputError(f"the meeting table has no {column!r} column; it needs label, start and end")
    table = _meetings_with(table, table["label"] == 1)
    if not (table["label"] == 0).any():
        raise InputError("the meeting table needs label 1 on summary utterances and 0 on the others")
    untimed = table[~(table["end"] >= table["start"])]
    if len(untimed):
        raise InputError(f"utterance {untimed.index[0] + 1} needs a start and an end that is not before it")

    table = _with_topics(table)
    table = table.iloc[np.lexsort([table["start"], pd.factorize(table["conversation"])[0]])]
    if skip_asides and "topic_kind" in table:
        table = table[~table["topic_kind"].isin(_ASIDES)]
    table = with_audio(table, Path(audio_folder).expanduser()) if audio_folder else _with_prosody(table)
    return table.reset_index(drop=True)


def _with_topics(table: pd.DataFrame) -> pd.DataFrame:
    topics = table.reindex(columns=["topic"])["topic"]
    topics = topics.mask(topics == "").groupby(table["conversation"]).ffill()  # may be named only once
    if topics.isna().all():
        return table.assign(topic=0)
    return _meetings_with(table.assign(topic=topics), topics.notna())


def _with_prosody(table: pd.DataFrame) -> pd.DataFrame:
    measured = table.reindex(columns=PROSODY).notna().any(axis="columns")
    usable = measured.groupby(table["conversation"]).transform("mean") >= _USABLE_PROSODY
    return table[usable] if usable.any() else table.drop(columns=PROSODY, errors="ignore")


def _meetings_with(table: pd.DataFrame, wanted: pd.Series) -> pd.DataFrame:
    return table[table["conversation"].isin(table["conversation"][wanted])]
