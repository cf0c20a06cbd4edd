"""What Waxmonsky and Levow printed in "Topic Summarization for Multiparty Meetings", as shares of 1."""

import pandas as pd

TABLE_2 = pd.DataFrame(
    [[0.9801, 0.0197], [0.5534, 0.4461]],
    index=pd.Index(["other", "summary"], name="previous"),
    columns=pd.Index(["other", "summary"], name="next"),
)
"""The chance of the next utterance's label, given the previous one's."""

TABLE_3 = pd.DataFrame(
    [
        ("initial", "none", 0.482, 0.639, 0.565, 0.545, 0.089),
        ("longest", "none", 0.085, 0.346, 0.392, 0.532, 0.101),
        ("svm", "length+pos", 0.371, 0.643, 0.590, 0.575, 0.092),
        ("svm", "length+acoustic", 0.104, 0.479, 0.450, 0.443, 0.093),
        ("svm", "length+acoustic+pos", 0.335, 0.632, 0.582, 0.570, 0.093),
        ("svm+hmm", "length+pos", 0.500, 0.690, 0.623, 0.596, 0.096),
        ("svm+hmm", "length+acoustic", 0.218, 0.381, 0.446, 0.654, 0.062),
        ("svm+hmm", "length+acoustic+pos", 0.551, 0.731, 0.612, 0.556, 0.112),
    ],
    columns=[
        "system",
        "features",
        "strict_recall",
        "rouge1_recall",
        "rouge1_f",
        "rouge1_precision",
        "coverage",
    ],
).set_index(["system", "features"])
"""Means over the meetings, each held out in turn."""

LABEL_SHARE = 0.04
"""Fewer than this share of the utterances are in the reference summaries."""

REFERENCE_COVERAGE = 0.10
"""The share of each segment's duration that the labellers aimed for."""

HMM_COVERAGE = (0.03, 0.19)
"""The least and the most that the HMM covered of one meeting, over all feature sets."""
