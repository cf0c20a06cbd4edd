"""How systems are measured: one held-out loop, the metrics, one comparison, and what the papers printed."""

from convsum_lib.evaluation.baselines import BASELINES
from convsum_lib.evaluation.comparison import average, compare, in_words, per_fold
from convsum_lib.evaluation.held_out import cross_val_models, cross_val_predict
from convsum_lib.evaluation.measuring import evaluate, measure

__all__ = [
    "BASELINES",
    "average",
    "compare",
    "cross_val_models",
    "cross_val_predict",
    "evaluate",
    "in_words",
    "measure",
    "per_fold",
]
