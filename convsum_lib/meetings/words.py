"""Lexical features for the SVM, which Waxmonsky and Levow left as future work."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from convsum_lib.evaluation.folds import folds
from convsum_lib.features.conversational import conversational_features
from convsum_lib.meetings.topic_training import phrase_matrix

_WORD_WEIGHTS = ["MXS", "MNS", "MXT", "MNT", "CENT1", "CENT2", "CWS"]


class WordFeatures:
    """Seven conversational features, and the score of a logistic regression on words and word pairs."""

    def fit_transform(self, meetings: pd.DataFrame) -> np.ndarray:
        """A training utterance is scored by a model that did not see its meeting, as a test utterance is."""
        phrases, labels = phrase_matrix(meetings["text"]), meetings["label"].to_numpy()
        self.models_, scores = [], np.zeros(len(meetings))
        for train, held_out in folds(meetings, 3):
            train = train[labels[train] >= 0]
            model = LogisticRegression(solver="liblinear", tol=1e-2, random_state=0)
            scores[held_out] = model.fit(phrases[train], labels[train]).decision_function(phrases[held_out])
            self.models_.append(model)
        return _beside_word_weights(meetings, scores)

    def transform(self, meetings: pd.DataFrame) -> np.ndarray:
        """The features of meetings that were not trained on."""
        phrases = phrase_matrix(meetings["text"])
        scores = np.mean([model.decision_function(phrases) for model in self.models_], axis=0)
        return _beside_word_weights(meetings, scores)


def _beside_word_weights(meetings: pd.DataFrame, scores: np.ndarray) -> np.ndarray:
    return np.column_stack([conversational_features(meetings)[_WORD_WEIGHTS], scores])
