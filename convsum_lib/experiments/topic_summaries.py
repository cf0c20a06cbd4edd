"""Waxmonsky and Levow's two next steps: their summarizer on automatic topics, and with lexical features."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from convsum_lib.evaluation.folds import folds
from convsum_lib.experiments.meeting_data import study_meetings
from convsum_lib.experiments.meetings import meeting_summaries
from convsum_lib.features.conversational import conversational_features
from convsum_lib.meetings.topic_training import phrase_matrix
from convsum_lib.meetings.topics import segment
from convsum_lib.model_file import Model

PLAIN = "length+acoustic+pos"
LEXICAL = f"{PLAIN}+lexical"

WORD_FEATURES = ["MXS", "MNS", "MXT", "MNT", "CENT1", "CENT2", "CWS"]


def next_steps(icsi: pd.DataFrame, model: Model, seed: int = 0, scheduler: str = "") -> pd.DataFrame:
    """``meeting_summaries`` with the ``boundaries`` of the reference, of the segmenter, and with none.

    The segmenter sees whole meetings, before their asides are dropped. The summarizer is trained and tested
    on the same kind of boundaries, and always judged on the same utterances.
    """
    annotated = icsi.dropna(subset="topic")
    meetings = study_meetings(annotated.assign(automatic=segment(annotated, model)))
    meetings = meetings.join(conversational_features(meetings)[WORD_FEATURES])
    automatic = meetings.pop("automatic")
    results = []
    for name, topic in {"reference": meetings["topic"], "automatic": automatic, "none": 0}.items():
        scores = meeting_summaries(
            meetings.assign(topic=topic),
            seed=seed,
            scheduler=scheduler,
            feature_sets=[PLAIN, LEXICAL],
            extra=lexical_columns,
        )
        results.append(scores.assign(boundaries=name))
    return pd.concat(results, ignore_index=True)


def lexical_columns(train: pd.DataFrame, test: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Word weights and centrality, and the score of a model of words and word pairs.

    A training utterance is scored by a model that did not see its meeting, as a test utterance is.
    """
    phrases, labels = phrase_matrix(train["text"]), train["label"].to_numpy()
    unseen = phrase_matrix(test["text"])
    train_scores, test_scores = np.zeros(len(train)), []
    for fitted, held_out in folds(train, 3):
        model = LogisticRegression(solver="liblinear", tol=1e-2, random_state=0).fit(
            phrases[fitted], labels[fitted]
        )
        train_scores[held_out] = model.decision_function(phrases[held_out])
        test_scores.append(model.decision_function(unseen))
    return (
        np.column_stack([train[WORD_FEATURES], train_scores]),
        np.column_stack([test[WORD_FEATURES], np.mean(test_scores, axis=0)]),
    )
