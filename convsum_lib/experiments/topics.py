"""The topic segmenter against its baselines, on meetings that it has not seen."""

import numpy as np
import pandas as pd

from convsum_lib.cache import cached
from convsum_lib.conversations import run_ids
from convsum_lib.evaluation.segmentation import pk, windowdiff
from convsum_lib.meetings.topic_baselines import even_spacing, texttiling
from convsum_lib.meetings.topic_training import FORMS
from convsum_lib.meetings.topics import sections, segment
from convsum_lib.model_file import Model
from convsum_lib.parallel import run_tasks

BASELINES = ("none", "even", "texttiling", "texttiling-count")
"""``even`` and ``texttiling-count`` are told the reference's number of topics; no other system is."""

_WIDE_BLOCK = 25  # pseudo-sentences: 500 words, since a meeting's topics are longer than an article's


def all_boundaries(meetings: pd.DataFrame, model: Model, scheduler: str = "") -> pd.DataFrame:
    """Each row's topic, with a column for each baseline and for each way to run the segmenter."""
    names = meetings["corpus"] + " " + meetings["conversation"]  # the sample's meetings stand in both corpora
    unseen = meetings.drop(columns="topic").assign(conversation=names)
    topics = baseline_boundaries(meetings, scheduler).assign(convsum=segment(unseen, model))
    for form in ("no times", "no speakers", "text only"):
        topics[f"convsum-{form.replace(' ', '-')}"] = segment(FORMS[form](unseen), model)
    return topics.assign(**{"convsum-sections": sections(unseen, model)})


def score_boundaries(meetings: pd.DataFrame, topics: pd.DataFrame) -> pd.DataFrame:
    """Pk, WindowDiff and the number of ``segments``, for each meeting and each column of ``topics``."""
    rows = [
        (
            corpus,
            system,
            name,
            pk(meeting["topic"], guess),
            windowdiff(meeting["topic"], guess),
            _count(guess),
        )
        for (corpus, name), meeting in meetings.groupby(["corpus", "conversation"], sort=False)
        for system, guess in topics.loc[meeting.index].items()
    ]
    return pd.DataFrame(rows, columns=["corpus", "system", "meeting", "pk", "windowdiff", "segments"])


@cached
def baseline_boundaries(meetings: pd.DataFrame, scheduler: str = "") -> pd.DataFrame:
    """Each row's topic by each of ``BASELINES``."""
    tasks = [
        (meeting["text"], _count(meeting["topic"]))
        for _, meeting in meetings.groupby(["corpus", "conversation"])
    ]
    return pd.concat(run_tasks(_baselines, tasks, "TextTiling", scheduler)).loc[meetings.index]


def _baselines(texts: pd.Series, count: int) -> pd.DataFrame:
    topics = [
        np.zeros(len(texts), dtype=np.int64),
        even_spacing(len(texts), count),
        texttiling(texts),
        texttiling(texts, _WIDE_BLOCK, count),
    ]
    return pd.DataFrame(dict(zip(BASELINES, topics, strict=True)), index=texts.index)


def _count(topics: pd.Series) -> int:
    return int(run_ids(topics)[-1]) + 1
